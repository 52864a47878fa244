"""CSV, TSV and xlsx: one document in each row."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, islice, zip_longest
from typing import Any

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Reject
from toposcope.corpus.rows import HEADINGS, PROSE_WORDS, check_is_text, find_columns, row_document
from toposcope.corpus.source import BLANK, Items, Source
from toposcope.files.spreadsheets.numbers import decimal_marks, is_number, parse_number
from toposcope.files.spreadsheets.records import Record, cell_text
from toposcope.files.spreadsheets.sheets import Sheet, find_sheets, heading_key

MAX_COLUMNS = 2000

_SAMPLE = 1000  # So many rows decide whether a column holds numbers, or the text.
_NAMED = 1000  # The score of a header that names its main column.
_WHOLE = re.compile(r"-?(?:0|[1-9]\d{0,14})", re.ASCII)
_NUMERAL = re.compile(r"[-−]?(?!0\d|\d{16})\d(?:[\s.,']?\d){0,30}(?:[eE][+-]\d\d)?")
_DECIMALS = re.compile(r"[.,](\d+)$")
_NO_MARK = "whole"


class Table:
    """A sheet whose columns have distinct names."""

    def __init__(self, sheet: Sheet) -> None:
        if len(sheet.header) > MAX_COLUMNS:
            raise InputError(f"it has more columns than the limit of {MAX_COLUMNS:,}")
        self.sheet = sheet
        self._sample = list(islice(sheet.records, _SAMPLE))
        self.has_rows = bool(self._sample)
        self.headings: list[str] = []
        for position, heading in enumerate(sheet.header, start=1):
            name = heading or f"column_{position}"
            self.headings.append(name if name not in self.headings else f"{name} ({position})")

    def sample(self, heading: str) -> list[str]:
        at = self.headings.index(heading)
        cells = (cell_text(record.cells[at]) for record in self._sample if at < len(record.cells))
        return [cell for cell in cells if cell]

    def rows(self, verbatim: Collection[str]) -> Iterator[tuple[Record, dict[str, Any]]]:
        """Each record's values. A column of plain numerals gives numbers, unless it is verbatim."""
        columns = [
            (name, _as_it_is if name in verbatim else self._converter(name), bool(written))
            for name, written in zip(self.headings, self.sheet.header, strict=True)
        ]
        for record in chain(self._sample, self.sheet.records):
            row = {}
            for at, (column, cell) in enumerate(zip_longest(columns, record.cells)):
                name, convert, is_named = column or (f"column_{at + 1}", _trimmed, False)
                if is_named or cell_text(cell):
                    row[name] = convert(cell)
            yield record, row

    def _converter(self, heading: str) -> Callable[[Any], Any]:
        cells = self.sample(heading)
        mark = self.sheet.separator and _decimal_mark(heading, cells, self.sheet)
        decimals = set() if _is_degrees(heading) else set(map(_decimals, cells))
        if not mark or _are_codes(decimals):
            return _trimmed

        def number(cell: Any) -> Any:
            text = cell_text(cell)
            if _WHOLE.fullmatch(text):
                return int(text)
            with suppress(ValueError):
                if (
                    mark != _NO_MARK
                    and _NUMERAL.fullmatch(text)
                    and not (decimals and _are_codes(decimals | {_decimals(text)}))
                ):
                    return parse_number(text, mark)
            return _trimmed(cell)

        return number


def _decimal_mark(heading: str, cells: list[str], sheet: Sheet) -> str | None:
    """How a column writes its numbers. None leaves it as it was typed: codes, or a lone 1,234."""
    if all(map(_WHOLE.fullmatch, cells)):
        return "." if sheet.separator == "," else _NO_MARK
    if not all(_NUMERAL.fullmatch(cell) and is_number(cell) for cell in cells):
        return None
    used = {mark for mark in ".," if any(mark in cell for cell in cells)}
    marks = decimal_marks(cells)
    if not marks and (_is_degrees(heading) or (used == {"."} and sheet.separator != ";")):
        marks = used
    return min(marks) if len(marks) == 1 and marks <= used else None


def _is_degrees(heading: str) -> bool:
    return heading_key(heading) in ("lat", "lon", "lng", "long", "latitude", "longitude")


def _decimals(cell: str) -> tuple[int, bool]:
    """How many digits follow the last sign in a numeral, and whether a needless 0 ends them."""
    digits = found[1] if (found := _DECIMALS.search(cell)) else ""
    return len(digits), len(digits) == 2 and digits.endswith("0")


def _are_codes(decimals: Collection[tuple[int, bool]]) -> bool:
    """Prices all have two decimals. Sections run from 1.9 to 1.10, which is not 1.1."""
    return (2, True) in decimals and any(digits == 1 for digits, _ in decimals)


def find_tables(source: Source, main: Collection[str]) -> list[Table]:
    """A file's tables. Those with a heading among the keys in `main` come first."""
    known = {key for keys in (main, *HEADINGS.values()) for key in keys}

    def judge(records: Sequence[Record]) -> float:
        """Without a known heading, the header is the first of the widest rows."""
        cells = [cell for cell in map(cell_text, records[0].cells) if cell]
        if any(len(cell) > 100 for cell in cells):
            return 0
        keys = {heading_key(cell) for cell in cells}
        if keys.intersection(main):
            return _NAMED + len(keys & known) + len(cells) / _NAMED
        widths = [len(record.cells) for record in records[1:]]
        fits = not widths or 2 * sum(width <= len(records[0].cells) for width in widths) > len(
            widths
        )
        return min(len(cells), _NAMED - 1) * fits

    sheets = find_sheets(source.stream, judge, source.longest, known, source.encoding)
    return [Table(sheet) for sheet in sorted(sheets, key=lambda sheet: sheet.score < _NAMED)]


def read_table(source: Source) -> Items:
    """Each row is a document, a reject or a counted blank, or else its whole sheet is a reject."""
    named, numbers = source.settings.text_column, count(1)
    tables = find_tables(source, [heading_key(named)] if named else HEADINGS["text"])
    if not any(table.has_rows for table in tables):
        raise InputError("it has a header but no rows" if tables else "it is empty")
    for table in tables:
        name = f"{source.name}#{table.sheet.name}" if len(tables) > 1 else source.name
        if table.sheet.hidden:
            yield Reject(name, "the sheet is hidden", skipped=True)
        elif not table.has_rows:
            source.tally[BLANK] += table.sheet.blanks + 1
        else:
            try:
                yield from _documents(table, source, numbers)
            except InputError as error:
                yield Reject(name, str(error))


def _documents(table: Table, source: Source, numbers: Iterator[int]) -> Items:
    text_column, id_column = _text_and_id(table, source)
    for record, row in table.rows((text_column, id_column)):
        number, text = next(numbers), row.get(text_column)
        if record.problem or not cell_text(text):
            reason = f"{table.sheet.where(record)}: {record.problem or 'it has no text'}"
            doc_id = cell_text(row.get(id_column)) or None
            yield Reject(f"{source.name}#{number}", reason, doc_id=doc_id)
            continue
        row[text_column] = str(text)
        if id_column:
            row[id_column] = _as_id(row.get(id_column))
        yield row_document(row, source, number, text_column)
    source.tally[BLANK] += table.sheet.blanks


def _text_and_id(table: Table, source: Source) -> tuple[str, str]:
    settings = source.settings
    if sum(heading.lower() == "text" for heading in table.sheet.header) > 1:
        raise InputError("it has two columns called text; rename one")
    columns = find_columns(tuple(table.headings), settings.text_column, settings.id_column)
    if "text" in columns and not settings.text_column:
        typical = {name: sorted(table.sample(name), key=len) or [""] for name in table.headings}
        check_is_text(columns["text"], {name: c[len(c) // 2] for name, c in typical.items()})
    return columns.get("text") or _prose_column(table), columns.get("doc_id", "")


def _prose_column(table: Table) -> str:
    """The one column whose cells are sentences, and far longer than any other's."""

    def words(heading: str) -> float:
        cells = table.sample(heading)
        if heading_key(heading) in HEADINGS["title"]:
            return 0
        return sum(len(cell[:10_000].split()) for cell in cells) / (len(cells) or 1)

    lengths = {heading: words(heading) for heading in table.headings}
    best, *others = sorted(lengths, key=lambda heading: -lengths[heading])
    if not table.sheet.score or (len(best.split()) > 4 and not best.endswith("?")):
        raise InputError("it has no header row; add one that names the text column")
    if lengths[best] < PROSE_WORDS or any(2 * lengths[other] > lengths[best] for other in others):
        listed = ", ".join(table.headings)[:300]
        raise InputError(f"it is not clear which of {listed} is the text; set corpus.text_column")
    return best


def _as_it_is(cell: Any) -> Any:
    return cell


def _as_id(cell: Any) -> Any:
    """A whole number if it is written as one, so that `007` stays as it is."""
    cell = _trimmed(cell)
    return (
        int(cell) if isinstance(cell, str) and re.fullmatch(r"0|-?[1-9][0-9]{0,18}", cell) else cell
    )


def _trimmed(cell: Any) -> Any:
    return (cell.strip() or None) if isinstance(cell, str) else cell
