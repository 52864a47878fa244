"""The sampler's checkpoints: they cut Spark's lineage, and a killed run resumes from the last."""

import pickle
import time
from collections.abc import Callable
from typing import Any

from toposcope.files.locations import Location
from toposcope.store.cache import StageCache

_LONGEST_LINEAGE = 25  # In rounds.
_WORK_PER_SAVE = 10  # Saving takes at most about a tenth of the sampler's time.


class Checkpoints:
    """A checkpoint is a folder that the executors wrote, what was noted of it, and the driver's
    state beside it."""

    def __init__(self, cache: StageCache, key: str, seconds: float) -> None:
        self._cache, self._key, self._seconds = cache, key, seconds
        self._since, self._rounds, self._cost = time.monotonic(), 0, 0.0

    def last(self) -> tuple[Location, Any, Any] | None:
        result = self._cache.find("sample", self._key)
        if not result:
            return None
        driver = pickle.loads((result.folder / "driver").read())
        return result.folder / "executors", result.facts["note"], driver

    def due(self) -> bool:
        """Called after each round."""
        self._rounds += 1
        wait = max(self._seconds, _WORK_PER_SAVE * self._cost)
        overdue = not self._seconds or self._rounds >= _LONGEST_LINEAGE
        return overdue or time.monotonic() - self._since >= wait

    def save(self, write: Callable[[Location], Any], driver: Any) -> tuple[Location, Any]:
        """The folder that `write` has filled, and the note that it returned."""

        def write_both(folder: Location) -> dict[str, Any]:
            note = write(folder / "executors")
            (folder / "driver").write(pickle.dumps(driver))
            return {"note": note}

        started = time.monotonic()
        result = self._cache.save("sample", self._key, write_both)
        self._since, self._rounds = time.monotonic(), 0
        self._cost = self._since - started
        return result.folder / "executors", result.facts["note"]
