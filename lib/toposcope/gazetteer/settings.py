"""The `[gazetteer]` settings."""

from dataclasses import dataclass

from toposcope.core.errors import InputError
from toposcope.gazetteer.grid import Grid


@dataclass(frozen=True)
class GazetteerSettings:
    paths: tuple[str, ...] = ()
    replace: bool = False
    corrections: str = ""
    cell_degrees: float = 3.0

    def __post_init__(self) -> None:
        Grid(self.cell_degrees)
        if self.replace and not self.paths:
            raise InputError("gazetteer.replace needs a gazetteer: give one with --gazetteer")

    @property
    def grid(self) -> Grid:
        return Grid(self.cell_degrees)
