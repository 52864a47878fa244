"""Small tables that people keep by hand: gazetteers, corrections, city lists, metadata."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from toposcope.decoding import decode_text
from toposcope.errors import InputError


@dataclass(frozen=True)
class Row:
    """One row's cells, without surrounding spaces. `where` names the file and line for messages."""

    where: str
    cells: Mapping[str, str]

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str) -> float | None:
        """A cell's number, or None if the cell is empty."""
        try:
            return float(self.text(column).replace(",", ".")) if self.text(column) else None
        except ValueError:
            raise InputError(
                f"{self.where}: {column} is {self.text(column)!r}, no number"
            ) from None

    def count(self, column: str) -> int | None:
        """A cell's whole number, such as a population or an id, or None if the cell is empty."""
        number = self.number(column)
        return None if number is None else int(number)

    def point(self) -> tuple[float, float] | None:
        """The `lat` and `lon` cells, or None if both are empty."""
        lat, lon = self.number("lat"), self.number("lon")
        if lat is None and lon is None:
            return None
        if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180):
            raise InputError(f"{self.where}: lat {lat}, lon {lon} is not a point on the Earth")
        return lat, lon


POINT_COLUMNS = {"lat": ("latitude", "y"), "lon": ("longitude", "lng", "long", "x")}


def read_rows(
    data: bytes, name: str, columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> list[Row]:
    """The rows under the header. `columns` lists the other headings that each column may have.

    Those columns come under their own names, and any others under their headings.
    """
    meanings = {other: column for column, others in columns.items() for other in (column, *others)}
    text = decode_text(data)
    for separator in ",;\t":
        lines = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
        for cells in lines:
            header = [meanings.get(cell.strip().lower(), cell.strip()) for cell in cells]
            if set(required) <= set(header):
                return [
                    Row(
                        f"{name}, line {lines.line_num}",
                        dict(zip(header, map(str.strip, row), strict=False)),
                    )
                    for row in lines
                    if any(map(str.strip, row))
                ]
    raise InputError(f"{name} has no header row with the columns {', '.join(required)}")
