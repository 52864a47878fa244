"""The one document type, which every reader yields."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from toposcope.corpus.metadata import KINDS, METADATA, encode_metadata, storable, value_kinds
from toposcope.languages import language_code

type Marks = tuple[tuple[int, str | None], ...]


@dataclass(frozen=True)
class Span:
    """A place name that the source marks. Gold data also says which place it is."""

    start: int
    end: int
    lat: float | None = None
    lon: float | None = None
    place_id: int | None = None
    peer_error_km: Mapping[str, float] | None = None


@dataclass(frozen=True)
class Document:
    """`spans` is None where the source marks no names, and `Marks` pair offsets with labels.

    A gold location is the metadata's `lat` and `lon`.
    """

    doc_id: str
    text: str
    title: str | None = None
    lang: str | None = None
    spans: tuple[Span, ...] | None = None
    pages: Marks = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    chapters: Marks = ()
    id_column: tuple[str, Any] | None = field(default=None, compare=False)  # Its name and value.

    def __post_init__(self) -> None:
        object.__setattr__(self, "lang", language_code(self.lang) or None)


@dataclass(frozen=True)
class Reject:
    """A file or a row that could not be read. A `skipped` file was never meant as a text."""

    source: str
    reason: str
    skipped: bool = False
    doc_id: str | None = None  # Of a row, if it states one.


_MARKS = pa.list_(pa.struct([("start", pa.int32()), ("label", pa.string())]))
DOCUMENT = pa.schema(
    [
        ("doc_id", pa.string()),
        ("source", pa.string()),  # The name of the file that it came from.
        ("title", pa.string()),
        ("text", pa.string()),
        ("lang", pa.string()),
        ("given", pa.list_(pa.struct([("start", pa.int32()), ("end", pa.int32())]))),
        ("pages", _MARKS),
        ("chapters", _MARKS),  # Null where the source marks none.
        ("metadata", METADATA),
        ("fingerprint", pa.string()),  # Of all that a tagger sees: the text, `lang` and `given`.
    ]
)
# What reading yields: a row with a `reason` is a reject, with its `source` and any `doc_id`.
READ = pa.schema(
    [
        *DOCUMENT,
        ("columns", KINDS),  # Of its metadata and its id.
        ("id_column", pa.string()),
        ("reason", pa.string()),
        ("skipped", pa.bool_()),
    ]
)


def read_batch(items: Iterable[tuple[str, Document | Reject]]) -> pa.RecordBatch:
    """Documents and rejects, each with the name of its file, as `READ` rows."""
    return pa.RecordBatch.from_pylist([_row(*item) for item in items], READ)


def _row(source: str, item: Document | Reject) -> dict[str, Any]:
    if isinstance(item, Reject):
        return {
            "doc_id": item.doc_id and storable(item.doc_id),
            "source": storable(item.source),
            "reason": storable(item.reason),
            "skipped": item.skipped,
        }
    given = None if item.spans is None else sorted({(s.start, s.end) for s in item.spans})
    text, metadata = storable(item.text).encode(), encode_metadata(item.metadata)
    id_kind = [_id_kind(*item.id_column)] if item.id_column else []
    return {
        "doc_id": storable(item.doc_id),
        "source": source,
        "skipped": False,
        "title": item.title and storable(item.title),
        "text": text,
        "lang": item.lang and storable(item.lang),
        "given": given,
        "pages": item.pages,
        "chapters": item.chapters or None,
        "metadata": metadata,
        "columns": value_kinds(metadata) + id_kind,
        "id_column": id_kind[0][0] if id_kind else None,
        "fingerprint": hashlib.sha256(f"{item.lang!a}{given}".encode() + text).hexdigest()[:32],
    }


def _id_kind(name: str, value: Any) -> tuple[str, str]:
    is_whole = type(value) in (int, float) and abs(value) < 2**63 and value == int(value)
    return storable(name), "long" if is_whole else "string"
