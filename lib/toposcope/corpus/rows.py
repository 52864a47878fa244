"""A row of a JSON Lines file or a table as a document."""

import re
from collections.abc import Mapping
from typing import Any

from toposcope.corpus.documents import Document, Reject, Span
from toposcope.errors import InputError

_OURS = ("doc_id", "text", "title", "lang", "toponyms")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def row_document(row: Mapping[str, Any], file_name: str, number: int) -> Document | Reject:
    """The document in a file's `number`th row, counting from 1, or why there is none."""
    source = f"{file_name}#{number}"
    columns = {name.strip().lower(): name for name in row} | {name: name for name in row}
    ours = {name: row[columns[name]] for name in _OURS if name in columns}
    try:
        text = _text(ours, row)
        spans = None if ours.get("toponyms") is None else _spans(ours["toponyms"], len(text))
    except InputError as error:
        return Reject(source, str(error))
    used = {columns[name] for name in ours}
    return Document(
        doc_id=_label(ours.get("doc_id")) or source,
        text=text,
        title=_label(ours.get("title")),
        lang=_label(ours.get("lang")),
        spans=spans,
        metadata={name: value for name, value in row.items() if name not in used},
    )


def _text(ours: Mapping[str, Any], row: Mapping[str, Any]) -> str:
    if "text" not in ours:
        raise InputError(f"it has no text field, only: {', '.join(list(row)[:20])}")
    if not isinstance(ours["text"], str):
        found = "null" if ours["text"] is None else f"of type {type(ours['text']).__name__}"
        raise InputError(f"its text is {found}, not a string")
    # Half an emoji cannot be stored as UTF-8. Its stand-in keeps the offsets as they were.
    return _LONE_SURROGATE.sub("\ufffd", ours["text"])


def _label(value: Any) -> str | None:
    if isinstance(value, float) and (value != value or value.is_integer()):
        return None if value != value else str(int(value))
    return None if value is None else _LONE_SURROGATE.sub("\ufffd", str(value))


def _spans(toponyms: Any, length: int) -> tuple[Span, ...]:
    try:
        spans = tuple(
            Span(
                int(toponym["start"]),
                int(toponym["end"]),
                toponym.get("lat"),
                toponym.get("lon"),
                toponym.get("geonames_id"),
                toponym.get("peer_error_km"),
            )
            for toponym in toponyms
        )
    except (TypeError, KeyError, ValueError, OverflowError) as error:
        raise InputError('its toponyms are not a list of {"start": N, "end": N}') from error
    for span in spans:
        if not 0 <= span.start < span.end <= length:
            raise InputError(
                f"its toponym at {span.start}-{span.end} is not within its {length} characters"
            )
    return spans
