"""A file's tables: the header that was found in each, and the records under it."""

import csv
import datetime
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, BinaryIO, NamedTuple

from toposcope.core.errors import InputError
from toposcope.files.decoding import text_lines

HEAD_RECORDS = 100  # The header must be among so many records at the top.

_HEAD_CHARACTERS = 4 << 20
_SEPARATORS = ",;\t|"
_WORKBOOK_EXPANSION, _SMALL_WORKBOOK = 200, 64_000_000
_QUOTED = re.compile(r'"[^"]*"')
_TOTAL = re.compile(r"(grand |sub)?totals?:?|summe:?|gesamt:?", re.IGNORECASE)


class Record(NamedTuple):
    """A row that is not empty, or the `problem` that kept it from being read."""

    line: int
    cells: Sequence[Any]
    problem: str = ""


# How sure the caller is that the first of these records is the header. 0 means that it is not.
Judge = Callable[[Sequence[Record]], float]


@dataclass(frozen=True)
class Sheet:
    """`separator` is empty in a workbook, and `name` outside one."""

    name: str
    separator: str
    score: float
    header: list[str]
    records: Iterator[Record]

    def where(self, record: Record) -> str:
        return f"sheet {self.name}, row {record.line}" if self.name else f"line {record.line}"


def find_sheets(stream: BinaryIO, judge: Judge, longest: int) -> list[Sheet]:
    """Each visible sheet of a workbook, or the one table of a text file, under its best header.

    The stream must be seekable. No cell may have more than `longest` characters.
    """
    start = stream.read(8)
    stream.seek(0)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("it is an old or encrypted Excel file; save it as xlsx or CSV")
    if start.startswith(b"PK\x03\x04"):
        sheets = [_sheet(name, "", records, judge) for name, records in _workbook(stream)]
    else:
        sheets = [_text_sheet(stream, judge, longest)]
    return [sheet for sheet in sheets if sheet.header]


def heading_key(heading: object) -> str:
    """What the spellings of a heading have in common.

    >>> {heading_key(text) for text in ("Place name", "placeName", " PLACE_NAME (old)")}
    {'placename'}
    """
    text = unicodedata.normalize("NFKC", str(heading)[:200]).casefold()
    return re.sub(r"(?<=\w)\s*(\(.*\)|\[.*\])\s*$|[\W_]", "", text)


def cell_text(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def _sheet(name: str, separator: str, records: Iterator[Record], judge: Judge) -> Sheet:
    head = list(islice(records, HEAD_RECORDS))
    scores = [0 if record.problem else judge(head[at:]) for at, record in enumerate(head)]
    if not head:
        return Sheet(name, separator, 0, [], records)
    top = scores.index(max(scores))
    if head[top].problem:
        raise InputError(f"line {head[top].line}: {head[top].problem}")
    header = [cell_text(cell) for cell in head[top].cells]
    body = _body(chain(head[top + 1 :], records), header, separator)
    return Sheet(name, separator, scores[top], header, body)


def _body(records: Iterable[Record], header: list[str], separator: str) -> Iterator[Record]:
    """The records, without a repeated header or a last row of totals."""
    last = None
    for record in records:
        if record.cells and record.cells[0] == header[0] and list(record.cells) == header:
            continue
        if last:
            yield last
        last = record
        if separator and any(map(cell_text, record.cells[len(header) :])):
            problem = f"it has {len(record.cells)} cells but the header has {len(header)}"
            last = Record(record.line, (), f"{problem}; quote each cell that holds {separator!r}")
    if last and not _is_total(last):
        yield last


def _is_total(record: Record) -> bool:
    label, *rest = [text for text in map(cell_text, record.cells) if text] or [""]
    return bool(_TOTAL.fullmatch(label)) and not any(re.search(r"[^\W\d]", text) for text in rest)


def _text_sheet(stream: BinaryIO, judge: Judge, longest: int) -> Sheet:
    csv.field_size_limit(max(longest, csv.field_size_limit()))
    head = _head(stream, longest)
    if any("\0" in line for line in head[:1] if isinstance(line, str)):
        raise InputError("it holds NUL bytes, as UTF-16 without a byte-order mark does")

    def merit(separator: str) -> tuple[float, int]:
        try:
            records = _records(head, separator, skipinitialspace=True)
            sheet = _sheet("", separator, records, judge)
        except InputError:
            return 0, 0
        return sheet.score, len(sheet.header)

    separator = max(_SEPARATORS, key=merit)
    options: dict[str, Any] = {"strict": True, "skipinitialspace": _is_spaced(head, separator)}
    if separator == "\t":  # Spreadsheets quote in TSV, and scripts do not.
        stream.seek(0)
        if any(r.problem for r in _records(text_lines(stream, longest), separator, **options)):
            options["quoting"] = csv.QUOTE_NONE
    stream.seek(0)
    return _sheet("", separator, _records(text_lines(stream, longest), separator, **options), judge)


def _is_spaced(head: list[str | InputError], separator: str) -> bool:
    """Whether the file was typed with a space after each separator, which is no part of a cell."""
    text = _QUOTED.sub('"', "".join(line for line in head if isinstance(line, str)))
    return separator + " " in text and not re.search(rf'[{separator}][^\s"{separator}]', text)


def _head(stream: BinaryIO, longest: int) -> list[str | InputError]:
    head, size = [], 0
    for line in text_lines(stream, longest):
        head.append(line)
        size += len(line) if isinstance(line, str) else 0
        if size > _HEAD_CHARACTERS or len(head) > 10 * HEAD_RECORDS:
            break
    return head


def _records(lines: Iterable[str | InputError], separator: str, **options: Any) -> Iterator[Record]:
    def checked() -> Iterator[str]:
        for number, line in enumerate(lines, start=1):
            if isinstance(line, InputError):
                raise InputError(f"line {number}: {line}")
            yield line

    reader = csv.reader(checked(), delimiter=separator, **options)
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            problem = f"its quotation marks do not pair up by line {reader.line_num} ({error})"
            yield Record(line, (), problem)
        else:
            if any(map(str.strip, cells)) and not (line == 1 and cells[0].startswith("sep=")):
                yield Record(line, cells)


def _workbook(stream: BinaryIO) -> list[tuple[str, Iterator[Record]]]:
    import openpyxl

    characters = 0

    def check(expanded: int) -> None:
        if expanded > max(_WORKBOOK_EXPANSION * compressed, _SMALL_WORKBOOK):
            raise InputError(f"it expands more than the limit of {_WORKBOOK_EXPANSION} times")

    def counted(records: Iterator[Record]) -> Iterator[Record]:
        """A text that is stored once may be in every cell."""
        nonlocal characters
        for record in records:
            characters += sum(len(cell) for cell in record.cells if isinstance(cell, str))
            check(characters)
            yield record

    try:
        members = zipfile.ZipFile(stream).infolist()
        compressed = sum(member.compress_size for member in members)
        check(sum(member.file_size for member in members))
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own.
        raise InputError(f"it is not a readable xlsx workbook: {error}") from error
    visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [(sheet.title, counted(_worksheet(sheet))) for sheet in visible]


def _worksheet(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    try:
        for line, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
            if line > 1 << 20:
                raise ValueError("it has more rows than a workbook can hold")
            if any(map(cell_text, cells)):
                yield Record(line, [_value(cell) for cell in cells])
    except Exception as error:
        raise InputError(f"the sheet {sheet.title} is damaged: {error}") from error


def _value(cell: Any) -> Any:
    """A workbook's cell as its owner sees it."""
    if isinstance(cell, str):
        return re.sub(r"_x(00[01][0-9A-F])_", lambda code: chr(int(code[1], 16)), cell)
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return cell.date()
    return cell
