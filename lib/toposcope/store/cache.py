"""What the stages leave in DIR, so that a run can go on from the last one, or from a killed one.

A result is a folder. It is finished once a small JSON file, named for the stage and a key made of
all its inputs, points to it. No two attempts share a folder, so the tasks of a killed run cannot
spoil the next one's.
"""

import pickle
import secrets
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from toposcope.files.locations import Location


@dataclass(frozen=True)
class Result:
    name: str  # `STAGE-KEY`
    folder: Location
    facts: Mapping[str, Any]


class StageCache:
    def __init__(self, folder: Location, published: Mapping[str, str]) -> None:
        """`published` names each stage's result that the collection consists of now."""
        self._folder, self._published, self._latest = folder, published, dict(published)
        self.reused: list[str] = []

    def named(self, name: str) -> Result | None:
        found = (self._folder / f"{name}.json").read_json()
        return found and Result(name, self._folder / found["folder"], found["facts"])

    def published(self, stage: str) -> Result | None:
        return self.named(self._published[stage]) if stage in self._published else None

    def latest(self, stages: Collection[str]) -> dict[str, str]:
        """The name of each stage's result in this run, or else of its published one."""
        return {stage: self._latest[stage] for stage in stages}

    def find(self, stage: str, key: str) -> Result | None:
        result = self.named(f"{stage}-{key}")
        if result:
            self._latest[stage] = result.name
            self.reused += [stage] * (stage not in self.reused)
        return result

    def save(self, stage: str, key: str, write: Callable[[Location], Any]) -> Result:
        """Have `write` fill a folder and return its facts. This replaces the stage's last try."""
        name = f"{stage}-{key}"
        folder = f"{name}.{secrets.token_hex(4)}"
        try:
            facts = write(self._folder / folder) or {}
            if self._folder.is_local:
                for file in (self._folder / folder).files():
                    (self._folder / folder / file).flush()
        except Exception:
            (self._folder / folder).delete()  # The disk may be full.
            raise
        (self._folder / f"{name}.json").write_json({"folder": folder, "facts": facts})
        self._latest[stage] = name
        self.delete_except({name, *self._published.values()}, f"{stage}-")
        return Result(name, self._folder / folder, facts)

    def once(self, stage: str, key: str, write: Callable[[Location], Any]) -> Result:
        return self.find(stage, key) or self.save(stage, key, write)

    def value[Value](self, stage: str, key: str, compute: Callable[[], Value]) -> Value:
        """A value of the driver's. It is pickled, so its key must cover the program's code."""
        if result := self.find(stage, key):
            return pickle.loads((result.folder / "value").read())
        value = compute()
        self.save(stage, key, lambda folder: (folder / "value").write(pickle.dumps(value)))
        return value

    def delete_except(self, names: Collection[str], prefix: str = "") -> None:
        """Delete every result but the named ones."""
        results = [result for name in names if (result := self.named(name))]
        kept = {f"{result.name}.json" for result in results}
        kept |= {result.folder.path.rpartition("/")[2] for result in results}
        doomed = [e for e in self._folder.entries() if e.startswith(prefix) and e not in kept]
        for entry in sorted(doomed, key=lambda entry: not entry.endswith(".json")):
            (self._folder / entry).delete()
