"""CSV, TSV and xlsx: one document in each row."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import chain, count, islice, zip_longest
from typing import Any

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Reject
from toposcope.corpus.rows import HEADINGS, find_columns, row_document
from toposcope.corpus.source import Items, Source
from toposcope.files.spreadsheets.numbers import decimal_marks, is_number, parse_number
from toposcope.files.spreadsheets.sheets import Record, Sheet, cell_text, find_sheets, heading_key

MAX_COLUMNS = 2000

_SAMPLE = 1000  # So many rows decide whether a column holds numbers, or the text.
_PROSE_WORDS = 8
_NAMED = 1000  # The score of a header that names its main column.
_WHOLE = re.compile(r"-?(?:0|[1-9]\d{0,14})", re.ASCII)
_NUMERAL = re.compile(r"[-−]?(?!0\d|\d{16})\d(?:[\s.,']?\d){0,30}(?:[eE][+-]\d\d)?")
_NO_MARK = "whole"


class Table:
    """A sheet whose columns have distinct names."""

    def __init__(self, sheet: Sheet) -> None:
        if len(sheet.header) > MAX_COLUMNS:
            raise InputError(f"it has more columns than the limit of {MAX_COLUMNS:,}")
        self.sheet = sheet
        self._sample = list(islice(sheet.records, _SAMPLE))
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
        mark = self.sheet.separator and _decimal_mark(heading, self.sample(heading), self.sheet)
        if not mark:
            return _trimmed

        def number(cell: Any) -> Any:
            text = cell_text(cell)
            if _WHOLE.fullmatch(text):
                return int(text)
            with suppress(ValueError):
                if mark != _NO_MARK and _NUMERAL.fullmatch(text):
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
    is_degrees = heading_key(heading) in ("lat", "lon", "latitude", "longitude")
    marks = decimal_marks(cells)
    if not marks and (is_degrees or (used == {"."} and sheet.separator != ";")):
        marks = used
    return min(marks) if len(marks) == 1 and marks <= used else None


def find_tables(source: Source, main: Collection[str]) -> list[Table]:
    """A file's tables. Those with a heading among the keys in `main` leave out the others."""
    known = {key for keys in HEADINGS.values() for key in keys}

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

    sheets = find_sheets(source.stream, judge, source.longest)
    named = [sheet for sheet in sheets if sheet.score >= _NAMED]
    return [Table(sheet) for sheet in named or sheets]


def read_table(source: Source) -> Items:
    named, numbers = source.settings.text_column, count(1)
    tables = find_tables(source, [heading_key(named)] if named else HEADINGS["text"])
    texts, errors = [], []
    for table in tables:
        try:
            texts.append((table, *_text_and_id(table, source)))
        except InputError as error:
            errors.append(error)
    if not texts:
        raise errors[0] if errors else InputError("it is empty")
    for table, text_column, id_column in texts:
        for record, row in table.rows((text_column, id_column)):
            number, text = next(numbers), row.get(text_column)
            if record.problem or not cell_text(text):
                reason = f"{table.sheet.where(record)}: {record.problem or 'it has no text'}"
                doc_id = cell_text(row.get(id_column)) or None
                yield Reject(f"{source.name}#{number}", reason, doc_id=doc_id)
                continue
            row[text_column] = str(text)
            if id_column:
                row[id_column] = _trimmed(row.get(id_column))
            yield row_document(row, source, number, text_column)
    if next(numbers) == 1:
        raise InputError("it has a header but no rows")


def _text_and_id(table: Table, source: Source) -> tuple[str, str]:
    settings = source.settings
    if sum(heading.lower() == "text" for heading in table.sheet.header) > 1:
        raise InputError("it has two columns called text; rename one")
    columns = find_columns(tuple(table.headings), settings.text_column, settings.id_column)
    return columns.get("text") or _prose_column(table), columns.get("doc_id", "")


def _prose_column(table: Table) -> str:
    """The one column whose cells are sentences, and far longer than any other's."""

    def words(heading: str) -> float:
        cells = table.sample(heading)
        if heading_key(heading) in HEADINGS["title"]:
            return 0
        return sum(cell[:10_000].count(" ") + 1 for cell in cells) / (len(cells) or 1)

    lengths = {heading: words(heading) for heading in table.headings}
    best, *others = sorted(lengths, key=lambda heading: -lengths[heading])
    if not table.sheet.score or (len(best.split()) > 4 and not best.endswith("?")):
        raise InputError("it has no header row; add one that names the text column")
    if lengths[best] < _PROSE_WORDS or any(2 * lengths[other] > lengths[best] for other in others):
        listed = ", ".join(table.headings)[:300]
        raise InputError(f"it is not clear which of {listed} is the text; set corpus.text_column")
    return best


def _as_it_is(cell: Any) -> Any:
    return cell


def _trimmed(cell: Any) -> Any:
    return (cell.strip() or None) if isinstance(cell, str) else cell
