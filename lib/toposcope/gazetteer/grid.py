"""The grid of cells. Cells are numbered row by row from the South Pole and 180 degrees west."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from toposcope.core.arrays import Floats, Indices
from toposcope.core.errors import InputError

SMALLEST_CELL_DEGREES = 0.1


@dataclass(frozen=True)
class Grid:
    """Square cells. Each holds its south and west edges; the top row also holds the North Pole."""

    degrees: float = 3.0

    def __post_init__(self) -> None:
        if not SMALLEST_CELL_DEGREES <= self.degrees <= 90 or (
            abs(self.rows * self.degrees - 180) > 1e-9
        ):
            raise InputError(
                f"a cell's size must divide 180 degrees and lie between {SMALLEST_CELL_DEGREES} "
                f"and 90, as 0.5, 1, 3 and 5 do; {self.degrees} does not"
            )

    @property
    def rows(self) -> int:
        return round(180 / self.degrees)

    @property
    def columns(self) -> int:
        return 2 * self.rows

    def cell(self, lat: ArrayLike, lon: ArrayLike) -> Indices:
        """The cell of each point. 180 degrees east and west are the same meridian."""
        row = np.minimum(self._steps(np.add(lat, 90)), self.rows - 1)
        return np.asarray(row * self.columns + self._steps(np.add(lon, 180)) % self.columns)

    def centre(self, cells: ArrayLike) -> tuple[Floats, Floats]:
        """The latitude and longitude of each cell's middle."""
        row, column = np.divmod(cells, self.columns)
        return (row + 0.5) * self.degrees - 90, (column + 0.5) * self.degrees - 180

    def boxes(self, cells: ArrayLike) -> Any:
        """Each cell as a shapely polygon."""
        import shapely

        (lat, lon), half = self.centre(cells), self.degrees / 2
        return shapely.box(lon - half, lat - half, lon + half, lat + half)

    def neighbours(self, cells: Indices) -> Indices:
        """The eight cells around each cell, across the antimeridian too; -1 beyond a pole."""
        row, column = np.divmod(cells[:, None], self.columns)
        rows = row + np.array([-1, -1, -1, 0, 0, 1, 1, 1])
        columns = (column + np.array([-1, 0, 1, -1, 1, -1, 0, 1])) % self.columns
        return np.where((rows >= 0) & (rows < self.rows), rows * self.columns + columns, -1)

    def cover(self, outline: Any) -> Indices:
        """The cells that a shapely geometry touches. It must be cut at the antimeridian."""
        import shapely

        west, south, east, north = outline.bounds
        rows = np.arange(self._steps(south + 90), min(self._steps(north + 90) + 1, self.rows))
        last_column = min(self._steps(east + 180) + 1, self.columns)
        columns = np.arange(max(self._steps(west + 180), 0), last_column)
        cells = (rows[:, None] * self.columns + columns).ravel()
        shapely.prepare(outline)
        return np.asarray(cells[shapely.intersects(outline, self.boxes(cells))])

    def _steps(self, degrees: ArrayLike) -> Any:
        return np.floor(np.divide(degrees, self.degrees)).astype(np.int64)


def positions_in(known: Indices, cells: Indices) -> Indices:
    """Each cell's position in a sorted array of cells, or -1."""
    positions = np.searchsorted(known, cells)
    return np.where(np.append(known, -2)[positions] == cells, positions, -1)
