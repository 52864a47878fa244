"""A collection remembers its settings until the user changes or resets them.

Settings are values by dotted key here. A run's own are laid over those of the last run.
"""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from toposcope.core.errors import InputError
from toposcope.files.locations import Location

DROP = "none"

_GAZETTEERS = "gazetteer.paths"
# The collection keeps a copy of these small files, each under its name in the state.
_COPIED = {"gazetteer.corrections": "corrections", "corpus.metadata": "metadata"}
_FOR_ONE_RUN = ("spark.", "store.sync", "store.fresh", "store.reset")

Values = Mapping[str, Any]
Copy = Mapping[str, str]  # A file's `path` and `content`, or nothing.


@dataclass(frozen=True)
class Recalled:
    values: Values  # For this run. A file that is gone is replaced by its copy.
    remembered: Values  # Those that the user did not give this time.
    state: Mapping[str, Any]  # For the next run.
    notes: list[str]


def recall_settings(given: Values, state: Mapping[str, Any], scratch: Path) -> Recalled:
    """The settings of a run that is `given` some, after the run that left `state`."""
    files = (_GAZETTEERS, *_COPIED)
    given = {key: value for key, value in given.items() if value or key not in files}
    last = {} if given.get("store.reset") else dict(state.get("settings", {}))
    if given.get(_GAZETTEERS) == (DROP,):
        last.pop("gazetteer.replace", None)
    remembered = {key: value for key, value in last.items() if key not in given}
    values = {
        k: v for k, v in (remembered | given).items() if k not in files or v not in (DROP, (DROP,))
    }
    if _GAZETTEERS in values:
        values[_GAZETTEERS] = [str(Location.of(path)) for path in values[_GAZETTEERS]]
    values |= {key: str(Location.of(values[key])) for key in _COPIED if key in values}
    kept: dict[str, Any] = {"settings": lasting(values)}
    notes = []
    for key, name in _COPIED.items():
        file = Path(values.get(key, ""))
        if file.is_file():
            kept[name] = {
                "path": str(file),
                "content": base64.b64encode(file.read_bytes()).decode(),
            }
        elif key in remembered and state.get(name):
            kept[name], values[key] = state[name], str(_restore(state[name], scratch / name))
            notes.append(
                f"{file} is gone, so the collection's copy is used; --{name} {DROP} drops it"
            )
        elif key in remembered:
            _require(values[key], name)
    for path in remembered.get(_GAZETTEERS, ()):
        _require(path, "gazetteer")
    return Recalled(values, remembered, kept, notes)


def lasting(values: Values) -> dict[str, Any]:
    """The settings that hold for later runs too."""
    return {key: value for key, value in values.items() if not key.startswith(_FOR_ONE_RUN)}


def _restore(copy: Copy, folder: Path) -> Path:
    folder.mkdir(exist_ok=True)
    file = folder / Path(copy["path"]).name
    file.write_bytes(base64.b64decode(copy["content"]))
    return file


def _require(path: str, option: str) -> None:
    if (file := Location.of(path)).is_local and not file.exists():
        raise InputError(
            f"the collection remembers --{option} {path}, which is gone. "
            f"Give its new path, or drop it with --{option} {DROP}"
        )
