"""The records of CSV and TSV files."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from toposcope.core.errors import InputError
from toposcope.files.decoding import find_encoding, text_lines
from toposcope.files.spreadsheets.records import Record

_HEAD_CHARACTERS, _HEAD_LINES = 4 << 20, 1000
_QUOTED = re.compile(r'"[^"]*"')


class DelimitedFile:
    """A seekable stream of text, which can be read with any separator."""

    def __init__(self, stream: BinaryIO, encoding: str, longest: int) -> None:
        csv.field_size_limit(max(longest, csv.field_size_limit()))
        encoding = encoding or find_encoding(stream.read(longest))
        self._lines = lambda: text_lines(stream, encoding, longest)
        self._head, size = list[str](), 0
        for line in self._lines():
            self._head.append(line if isinstance(line, str) else "\n")
            size += len(self._head[-1])
            if size > _HEAD_CHARACTERS or len(self._head) > _HEAD_LINES:
                break
        if self._head and "\0" in self._head[0]:
            raise InputError("it holds NUL bytes, so it is not text")

    def first_records(self, separator: str) -> Iterator[Record]:
        return _records(self._head, separator, skipinitialspace=True)

    def records(self, separator: str) -> Iterator[Record]:
        options: dict[str, Any] = {"strict": True, "skipinitialspace": self._is_spaced(separator)}
        # Spreadsheets quote in TSV, and scripts do not.
        if separator == "\t" and any(map(_misquoted, _records(self._lines(), "\t", **options))):
            options["quoting"] = csv.QUOTE_NONE
        return _records(self._lines(), separator, **options)

    def _is_spaced(self, separator: str) -> bool:
        """Whether a space was typed after each separator, which is then no part of a cell."""
        text = _QUOTED.sub('"', "".join(self._head))
        return separator + " " in text and not re.search(rf'[{separator}][^\s"{separator}]', text)


def _misquoted(record: Record) -> bool:
    """Whether a TSV's quotation marks do not pair up, or pair up across whole rows."""
    lines = [line for line in re.split("[\r\n]", "\t".join(record.cells)) if line]
    tabs = max(len(record.cells) - 1, 1)
    are_rows = len(lines) > 1 and min(lines[0].count("\t"), lines[-1].count("\t")) >= tabs
    return are_rows or "quotation marks" in record.problem


def _joins_rows(cells: list[str], separator: str, width: int) -> bool:
    """Whether ditto marks, or stray marks in two columns, made one record of several rows."""
    lines = separator.join(cells).splitlines()
    are_rows = width > 1 and all(line.count(separator) >= width - 1 for line in lines if line)
    has_dittos = any(cell[:1] == cell[-1:] == separator for cell in cells)
    return are_rows and (has_dittos or len(cells) != width)


def _records(lines: Iterable[str | InputError], separator: str, **options: Any) -> Iterator[Record]:
    """A quotation mark that is left open costs one row: the lines that it took are read again."""
    numbered = enumerate(lines, start=1)
    again: deque[tuple[int, str | InputError]] = deque()
    taken: list[tuple[int, str | InputError]] = []

    def feed() -> Iterator[str]:
        while entry := again.popleft() if again else next(numbered, None):
            taken.append(entry)
            yield entry[1] if isinstance(entry[1], str) else "\n"

    reader, width, doubtful_to = csv.reader(feed(), delimiter=separator, **options), 0, 0
    while True:
        taken.clear()
        try:
            cells, problem = next(reader), ""
            if len(taken) > 1 and _joins_rows(cells, separator, width):
                raise csv.Error("they would join several rows")
        except StopIteration:
            return
        except csv.Error as error:
            cells = []
            problem = f"its quotation marks do not pair up by line {taken[-1][0]} ({error})"
            if taken[0][0] >= doubtful_to:  # No line is read over and over.
                again.extend(taken[1:])
                doubtful_to = taken[-1][0]
            reader = csv.reader(feed(), delimiter=separator, **options)
        line = taken[0][0]
        for _, text in taken:
            problem = problem or ("" if isinstance(text, str) else str(text))
        if line <= doubtful_to and cells and len(cells) != width:
            problem = "it may be part of the cell above, whose quotation marks do not pair up"
        if problem:
            yield Record(line, (), problem)
        elif not (line == 1 and cells and cells[0].startswith("sep=")):
            width = len(cells) or width
            yield Record(line, cells)
