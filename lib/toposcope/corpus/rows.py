"""A row of a JSON Lines file or a table as a document."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Reject, Span
from toposcope.corpus.own_files import OWN_FILE, is_own_table
from toposcope.corpus.source import Source
from toposcope.files.limits import check_depth
from toposcope.files.spreadsheets.sheets import heading_key

NUMBER_ROWS = "#"  # As `corpus.id_column`: no column holds the ids.
# Headings as `heading_key` gives them. The first is ours, and wins over the others.
HEADINGS = {
    "text": """text fulltext body content bodytext articletext rawtext plaintext ocrtext transcript
        transcription texto inhalt volltext""".split(),
    "doc_id": "docid documentid id identifier".split(),
    "title": "title headline titel titulo título".split(),
    "lang": "lang language".split(),
    "toponyms": ["toponyms"],
}

PROSE_WORDS = 8

_LABEL = re.compile(r"(?:\S{1,40} ){0,5}\S{1,40}(?<![.!?])")
_ID = re.compile(r"-?\d{1,18}(\.0)?")


def row_document(
    row: Mapping[str, Any], source: Source, number: int, text_column: str = ""
) -> Document | Reject:
    """The document in a file's `number`th row, counting from 1, or why there is none."""
    numbered, settings = f"{source.name}#{number}", source.settings
    if is_own_table(tuple(row)):
        return Reject(numbered, OWN_FILE, skipped=True)
    ours: dict[str, Any] = {}
    try:
        columns = find_columns(tuple(row), settings.text_column or text_column, settings.id_column)
        ours = {role: row[column] for role, column in columns.items()}
        text = _text(ours, row)
        source.check_length(len(text))
        if not (settings.text_column or text_column):
            check_is_text(columns["text"], row)
        spans = _spans(ours.get("toponyms"), len(text))
        # A `headline`, a `language`, or toponyms that are no spans stay among the user's columns.
        used = {c for role, c in columns.items() if role in ("text", "doc_id") or c.lower() == role}
        if spans is None and ours.get("toponyms") is not None:
            used.discard(columns["toponyms"])
        metadata = {name: value for name, value in row.items() if name not in used}
        _check_nesting(metadata.values())
    except InputError as error:
        return Reject(numbered, str(error), doc_id=label(ours.get("doc_id")))
    doc_id, title, lang = (label(ours.get(role)) for role in ("doc_id", "title", "lang"))
    given = (columns["doc_id"], ours["doc_id"]) if doc_id else None
    return Document(doc_id or numbered, text, title, lang, spans, (), metadata, id_column=given)


@lru_cache(256)
def find_columns(headings: tuple[str, ...], text_column: str, id_column: str) -> dict[str, str]:
    """The heading of each of our columns that is there. The text and the id may be named."""
    columns: dict[str, str] = {}
    for role, known in HEADINGS.items():
        named = {"text": text_column, "doc_id": id_column}.get(role)
        if named == NUMBER_ROWS:
            continue
        free = [heading for heading in headings if heading not in columns.values()]
        found = _matching(free, named or role) or (
            [] if named else [heading for heading in free if heading_key(heading) in known]
        )
        setting = f"corpus.{role.removeprefix('doc_')}_column"
        if named and not found:
            raise InputError(f"it has no column {named!r} ({setting}), only {_listed(headings)}")
        if len(found) > 1 and role in ("text", "doc_id"):
            raise InputError(f"its {role} could be any of {_listed(found)}; name one in {setting}")
        if found:
            columns[role] = found[0]
    return columns


def check_is_text(column: str, row: Mapping[str, Any]) -> None:
    """A column that is merely called `body` or the like may hold a label, such as "Senate"."""
    text = row[column]
    if heading_key(column) == "text" or not isinstance(text, str) or not _LABEL.fullmatch(text):
        return
    for other, value in row.items():
        is_prose = isinstance(value, str) and len(value[:1000].split()) >= PROSE_WORDS
        if is_prose and heading_key(other) not in HEADINGS["title"]:
            raise InputError(f"its text could be {column} or {other}; set corpus.text_column")


def label(value: Any) -> str | None:
    """An id or a title as text. A whole number that was stored as a float loses its `.0`."""
    if isinstance(value, float) and (value != value or value.is_integer()):
        return None if value != value else str(int(value))
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if value is None or value == "" else str(value)


def gold_span(
    start: Any, end: Any, lat: Any = None, lon: Any = None, place_id: Any = None, peers: Any = None
) -> Span:
    """A span from values that may still be text."""
    try:
        offsets = [float(start), float(end)]
        point = [float(value) for value in (lat, lon) if value not in (None, "")]
    except TypeError, ValueError, OverflowError:
        found = f"{start!r}-{end!r} at {lat!r}, {lon!r}"[:120]
        raise InputError(f"its toponym {found} has a value that is not a number") from None
    if not all(offset.is_integer() for offset in offsets):
        raise InputError(f"its toponym at {start}-{end} has an offset that is not whole")
    point = [value for value in point if value == value]
    if point and not (len(point) == 2 and abs(point[0]) <= 90 and abs(point[1]) <= 180):
        raise InputError(f"its toponym at {start}-{end} has no point on the Earth: {lat}, {lon}")
    known = int(str(place_id).removesuffix(".0")) if _ID.fullmatch(str(place_id)) else None
    lat, lon = point or (None, None)
    return Span(int(offsets[0]), int(offsets[1]), lat, lon, known, peers)


def _matching(headings: list[str], name: str) -> list[str]:
    key = heading_key(name)
    return [name] if name in headings else [h for h in headings if heading_key(h) == key]


def _listed(headings: Iterable[str]) -> str:
    return ", ".join(headings)[:300]


def _text(ours: Mapping[str, Any], row: Mapping[str, Any]) -> str:
    if "text" not in ours:
        raise InputError(f"it has no text, only {_listed(row)}; name one in corpus.text_column")
    text = ours["text"]
    if isinstance(text, bytes):  # Old Parquet writers do not mark strings as such.
        with suppress(UnicodeError):
            text = text.decode()
    if not isinstance(text, str):
        found = "null" if text is None else f"of type {type(text).__name__}"
        raise InputError(f"its text is {found}, not a string")
    return text


def _spans(toponyms: Any, length: int) -> tuple[Span, ...] | None:
    if isinstance(toponyms, str) and re.match(r"\s*\[\s*[{\]]", toponyms):
        try:
            toponyms = json.loads(toponyms)
        except ValueError, RecursionError:
            raise InputError("its toponyms are not valid JSON") from None
    if toponyms is None or isinstance(toponyms, str):
        return None
    if not isinstance(toponyms, list) or not all(isinstance(t, dict) for t in toponyms):
        raise InputError('its toponyms are not a list of {"start": N, "end": N}')
    keys = "start", "end", "lat", "lon", "geonames_id", "peer_error_km"
    spans = tuple(gold_span(*map(toponym.get, keys)) for toponym in toponyms)
    for span in spans:
        if not 0 <= span.start < span.end <= length:
            raise InputError(
                f"its toponym at {span.start}-{span.end} is not within its {length} characters"
            )
    return spans


def _check_nesting(values: Iterable[Any]) -> None:
    depth = 0
    while containers := [value for value in values if isinstance(value, list | dict)]:
        check_depth(depth := depth + 1)
        values = [v for c in containers for v in (c.values() if isinstance(c, dict) else c)]
