"""Small tables that people keep by hand: gazetteers, corrections and city lists."""

import io
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from toposcope.core.errors import InputError
from toposcope.files.spreadsheets.numbers import decimal_marks, parse_degrees, parse_number
from toposcope.files.spreadsheets.records import Record, cell_text
from toposcope.files.spreadsheets.sheets import Sheet, find_sheets, heading_key

POINT_COLUMNS = {
    "lat": ("latitude", "decimal latitude", "lat deg", "breite", "breitengrad", "y"),
    "lon": ("longitude", "lng", "long", "decimal longitude", "lon deg", "länge", "längengrad", "x"),
}

_LONGEST_LINE = 1 << 24
_NO_NUMBER = frozenset(("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"))
_PLAIN_DECIMAL = re.compile(r"-?(?:0|\d+(?!\.\d{3}$))(?:\.\d+)?", re.ASCII)


@dataclass(frozen=True)
class Row:
    """One row's cells, without surrounding spaces. `where` names the file and line for messages.

    `decimal_mark` gives a column's decimal mark, or None where the file leaves it open.
    """

    where: str
    cells: Mapping[str, str]
    decimal_mark: Callable[[str], str | None] = lambda column: "."

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def number(self, column: str) -> float | None:
        """A cell's number, or None if the cell is empty or says so, as `n/a` does."""
        text = self.text(column)
        if len(text) < 30 and _PLAIN_DECIMAL.fullmatch(text):
            return float(text)
        return self._parsed(column, lambda text: parse_number(text, self.decimal_mark(column)))

    def count(self, column: str) -> int | None:
        """A cell's whole number, such as a population or an id, or None if the cell is empty."""
        text = self.text(column)
        if re.fullmatch(r"-?\d{1,18}", text):
            return int(text)
        # With nothing else to go by, the sign in a whole number groups its thousands.
        mark = self.decimal_mark(column) or ("." if "," in text else ",")
        number = self._parsed(column, lambda text: parse_number(text, mark))
        if number is not None and not (number.is_integer() and abs(number) < 2**53):
            raise InputError(f"{self.where}: {column} {text!r} is not a whole number")
        return None if number is None else int(number)

    def point(self) -> tuple[float, float] | None:
        """The `lat` and `lon` cells, or None if both are empty."""
        lat = self._parsed("lat", lambda text: parse_degrees(text, "lat"))
        lon = self._parsed("lon", lambda text: parse_degrees(text, "lon"))
        if lat is None and lon is None:
            return None
        if lat is None or lon is None or not (abs(lat) <= 90 and abs(lon) <= 180):
            cells = f"lat {self.text('lat')!r}, lon {self.text('lon')!r}"
            raise InputError(f"{self.where}: {cells} is not a point on the Earth")
        return lat, lon

    def _parsed(self, column: str, parse: Callable[[str], float]) -> float | None:
        text = self.text(column)
        try:
            return None if text.lower() in _NO_NUMBER else parse(text)
        except ValueError as error:
            raise InputError(f"{self.where}: {column} {text[:80]!r} {error}") from None


def read_rows(
    data: bytes, name: str, columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> list[Row]:
    """The rows of a CSV, TSV or xlsx file. `columns` lists each column's other possible headings.

    Those columns come under their own names, and any others under their headings.
    """
    spellings = {
        column: [heading_key(heading) for heading in (column, *columns.get(column, ()))]
        for column in (*columns, *required)
    }

    headings = {key for known in spellings.values() for key in known}

    def judge(records: Sequence[Record]) -> float:
        keys = {heading_key(cell) for cell in records[0].cells}
        found = {column for column, known in spellings.items() if keys.intersection(known)}
        return len(found) + len(spellings) * found.issuperset(required)

    try:
        sheets = find_sheets(io.BytesIO(data), judge, _LONGEST_LINE, headings)
        sheet = _only(
            [sheet for sheet in sheets if sheet.score >= len(spellings)], sheets, required
        )
        header, records = _named(sheet.header, spellings), list(sheet.records)
        for record in records:
            if record.problem:
                raise InputError(f"{sheet.where(record)}: {record.problem}")
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    table = [dict(zip(header, map(_cell, record.cells), strict=False)) for record in records]
    mark = _decimal_mark(table, sheet.separator)
    places = (f"{name}, {sheet.where(record)}" for record in records)
    return [Row(where, cells, mark) for where, cells in zip(places, table, strict=True)]


def _cell(cell: object) -> str:
    return unicodedata.normalize("NFC", cell_text(cell))


def _only(fitting: list[Sheet], sheets: list[Sheet], required: Sequence[str]) -> Sheet:
    if len(fitting) > 1:
        names = " and ".join(sheet.name for sheet in fitting)
        raise InputError(f"the sheets {names} each hold such a table; keep one, or hide the others")
    if not fitting:
        nearest = max(sheets, key=lambda sheet: sheet.score).header if sheets else []
        found = f"the nearest has {', '.join(nearest)[:200]}" if nearest else "it is empty"
        raise InputError(f"it has no header row with the columns {', '.join(required)}; {found}")
    return fitting[0]


def _named(headings: list[str], spellings: Mapping[str, list[str]]) -> list[str]:
    """The header, with each known column's name in place of its most exact spelling."""
    header, keys = list(headings), [heading_key(heading) for heading in headings]
    for column, known in spellings.items():
        if key := next((key for key in known if key in keys), None):
            exact = [at for at, heading in enumerate(headings) if heading.lower() == column]
            places = exact or [at for at, other in enumerate(keys) if other == key]
            if len(places) > 1:
                twins = " and ".join(repr(headings[at]) for at in places)
                raise InputError(f"the columns {twins} could each be its {column}; rename one")
            header[places[0]], keys[places[0]] = column, ""
    return header


def _decimal_mark(table: list[dict[str, str]], separator: str) -> Callable[[str], str | None]:
    """A column's own numbers decide, then its neighbours', then the file's kind."""

    @cache
    def in_file() -> set[str]:
        degrees = "".join(cells.get(axis, "") for cells in table for axis in POINT_COLUMNS)
        proven = {mark for mark in ".," if mark in degrees}
        return proven or decimal_marks(cell for cells in table for cell in cells.values())

    @cache
    def of_column(column: str) -> str | None:
        marks = decimal_marks(cells.get(column, "") for cells in table)
        marks = marks or (in_file() if separator else {"."})
        if len(marks) == 1:
            return min(marks)
        has_commas = any("," in cells.get(column, "") for cells in table)
        return "." if separator == "," and not has_commas else None

    return of_column
