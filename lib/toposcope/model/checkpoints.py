"""The sampler's checkpoints: they cut Spark's lineage, and a killed run resumes from the last."""

import pickle
import time
from collections.abc import Callable
from typing import Any

from toposcope.store.locations import Location
from toposcope.store.stages import Stages

_LONGEST_LINEAGE = 25  # In rounds.
_WORK_PER_SAVE = 10  # Saving takes at most about a tenth of the sampler's time.


class Checkpoints:
    """A checkpoint is a folder of `chains`, and the driver's state beside it."""

    def __init__(self, stages: Stages, key: str, seconds: float) -> None:
        self._stages, self._key, self._seconds = stages, key, seconds
        self._since, self._rounds, self._cost = time.monotonic(), 0, 0.0

    def last(self) -> tuple[Location, Any] | None:
        result = self._stages.find("sample", self._key)
        if not result:
            return None
        return result.folder / "chains", pickle.loads((result.folder / "driver").read())

    def due(self, is_final: bool) -> bool:
        """Called after each round. The final state is saved sooner than one in between."""
        self._rounds += 1
        wait = max(self._seconds / (10 if is_final else 1), _WORK_PER_SAVE * self._cost)
        overdue = not self._seconds or self._rounds >= _LONGEST_LINEAGE
        return overdue or time.monotonic() - self._since >= wait

    def save(self, write_chains: Callable[[Location], None], driver: Any) -> Location:
        def write(folder: Location) -> None:
            write_chains(folder / "chains")
            (folder / "driver").write(pickle.dumps(driver))

        started = time.monotonic()
        result = self._stages.save("sample", self._key, write)
        self._since, self._rounds = time.monotonic(), 0
        self._cost = self._since - started
        return result.folder / "chains"
