"""The sheets of an xlsx workbook."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any, BinaryIO

from toposcope.core.errors import InputError
from toposcope.files.limits import check_expansion
from toposcope.files.spreadsheets.records import Record

_SMALL_WORKBOOK = 64_000_000


def read_workbook(stream: BinaryIO) -> list[tuple[str, bool, Iterator[Record]]]:
    """Each sheet's name, whether it is hidden, and its records."""
    import openpyxl

    characters = 0

    def counted(records: Iterator[Record]) -> Iterator[Record]:
        """A text that is stored once may be in every cell."""
        nonlocal characters
        for record in records:
            characters += sum(len(cell) for cell in record.cells if isinstance(cell, str))
            check_expansion(characters, compressed, _SMALL_WORKBOOK)
            yield record

    try:
        members = zipfile.ZipFile(stream).infolist()
        compressed = sum(member.compress_size for member in members)
        check_expansion(sum(member.file_size for member in members), compressed, _SMALL_WORKBOOK)
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error of its own.
        raise InputError(f"it is not a readable xlsx workbook: {error}") from error
    return [
        (sheet.title, sheet.sheet_state != "visible", counted(_worksheet(sheet)))
        for sheet in book.worksheets
    ]


def _worksheet(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    try:
        for line, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
            if line > 1 << 20:
                raise ValueError("it has more rows than a workbook can hold")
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
