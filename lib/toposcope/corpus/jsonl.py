"""JSON Lines, with one document on each line, and JSON that holds a list of documents."""

import json
import re
from typing import Any

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.rows import row_document
from toposcope.corpus.source import BLANK, Items, Source
from toposcope.files.decoding import text_lines
from toposcope.files.limits import MAX_DEPTH

_DECODER = json.JSONDecoder(strict=False)  # People leave tabs in strings.
_SPANS_LINES = re.compile(rb"\[\s*\{|\{[ \t]*[\r\n]")
_BETWEEN = re.compile(r"[\s,]*")
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_DEPTH} levels"


def read_jsonl(source: Source) -> Items:
    start = source.head(256).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff \t\r\n")
    if not source.size():
        yield Reject(source.name, "it is empty", skipped=True)
    elif not _SPANS_LINES.match(start):
        yield from _lines(source)
    elif source.part.index == 0:
        yield from _whole(source)


def _lines(source: Source) -> Items:
    own = source.part.of(source.size() if source.part.count > 1 else 1 << 62)
    number = offset = 0
    lines = text_lines(source.stream, source.encoding(), source.longest)
    for line_number, line in enumerate(lines, start=1):
        if offset >= own.stop:
            return
        is_own = offset >= own.start
        offset += len(line) if isinstance(line, str) else 0
        if isinstance(line, str) and not line.strip():
            source.tally[BLANK] += is_own
            continue
        number += 1
        if is_own:
            try:
                yield _item(_parsed(line), source, number)
            except InputError as error:
                yield Reject(f"{source.name}#{number}", f"line {line_number}: {error}")


def _parsed(line: str | InputError) -> Any:
    if isinstance(line, InputError):
        raise line
    try:
        # Files that were joined together have a byte-order mark at each seam.
        return _DECODER.decode(line.lstrip("\ufeff").rstrip(", \t\r\n"))
    except json.JSONDecodeError as error:
        raise InputError(f"it is not valid JSON: {error.msg}, column {error.colno}") from None
    except ValueError as error:
        raise InputError(f"it is not valid JSON: {error}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None


def _whole(source: Source) -> Items:
    """A list of objects, or objects that each take several lines."""
    text, rows, at = source.read_text(), [], 0
    try:
        while (at := _BETWEEN.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = _DECODER.raw_decode(text, at)
            rows += value if isinstance(value, list) else [value]
    except ValueError as error:
        raise InputError(f"it is not valid JSON: {error}") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    for number, row in enumerate(rows, start=1):
        yield _item(row, source, number)


def _item(row: Any, source: Source, number: int) -> Document | Reject:
    if isinstance(row, dict):
        return row_document(row, source, number)
    return Reject(f"{source.name}#{number}", "it is not a JSON object")
