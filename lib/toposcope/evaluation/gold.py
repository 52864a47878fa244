"""Gold data: documents whose place names people have marked, and perhaps located."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from toposcope.core.errors import InputError
from toposcope.corpus.documents import DOCUMENT, Document, Reject, read_batch
from toposcope.corpus.files import list_files
from toposcope.corpus.formats import read_stream
from toposcope.corpus.settings import CorpusSettings
from toposcope.gazetteer import embedded
from toposcope.resolver.shards import HOME

SPAN = ["doc_id", "start_char", "end_char"]
PEER = "peer "  # Before a peer's name, as the column of its errors in km.

_NUMBER = r"\d{1,3}(?:\.\d+)?"
_COORDINATE = re.compile(
    rf"{_NUMBER} ?°(?: ?{_NUMBER} ?[′'])?(?: ?{_NUMBER} ?[″\"])? ?[NSEW]\b"
    r"|[-−]?\d{1,3}\.\d{2,}[;,] ?[-−]?\d{1,3}\.\d{2,}"
)


@dataclass(frozen=True)
class Gold:
    """`mentions` has `SPAN`, `lat`, `lon`, `place_id` and a column for each peer.

    `locations` has `doc_id`, `lat` and `lon` for the documents that have a place of their own.
    """

    documents: pa.Table  # As `DOCUMENT` rows, without the answers.
    mentions: pd.DataFrame
    locations: pd.DataFrame
    rejects: list[Reject]

    @property
    def peers(self) -> list[str]:
        return [column for column in self.mentions if column.startswith(PEER)]


def read_gold(arguments: Sequence[str], settings: CorpusSettings) -> Gold:
    files = list_files(arguments)
    read = partial(read_stream, settings=settings, companions={f.name: f.open for f in files})
    items = [item for file in files for item in read(file.open, file.name)]
    documents = [item for item in items if isinstance(item, Document)]
    rejects = [item for item in items if isinstance(item, Reject) and not item.skipped]
    ids = pd.Series([document.doc_id for document in documents], dtype=object)
    if ids.duplicated().any():
        raise InputError(f"two gold documents have the doc_id {ids[ids.duplicated()].iloc[0]!r}")
    mentions, locations = _mentions(documents), _locations(documents)
    if mentions.empty and locations.empty:
        reasons = "".join(f"\n  {reject.source}: {reject.reason}" for reject in rejects[:5])
        raise InputError(f"the gold data marks no toponyms and locates no documents{reasons}")
    masked = (replace(d, text=mask_coordinates(d.text), metadata=_home(d)) for d in documents)
    rows = read_batch((document.doc_id, document) for document in masked)
    return Gold(pa.table(rows).select(DOCUMENT.names), mentions, locations, rejects)


def mask_coordinates(text: str) -> str:
    """Blank out printed coordinates, which would give the answer away. Offsets stay.

    >>> mask_coordinates("Ely (52°24′N 0.26°E) is")
    'Ely (              ) is'
    """
    return _COORDINATE.sub(lambda found: " " * len(found[0]), text)


def _home(document: Document) -> dict[str, Any]:
    """The one column that the model reads. The others may hold the answers."""
    return {
        name: value for name, value in document.metadata.items() if name.strip().lower() == HOME
    }


def _mentions(documents: list[Document]) -> pd.DataFrame:
    rows = [
        {"doc_id": document.doc_id, "start_char": span.start, "end_char": span.end}
        | {"lat": span.lat, "lon": span.lon, "place_id": span.place_id}
        | {PEER + peer: km for peer, km in dict(span.peer_error_km or {}).items()}
        for document in documents
        for span in document.spans or ()
    ]
    frame = pd.DataFrame(rows) if rows else pd.DataFrame(columns=[*SPAN, "lat", "lon", "place_id"])
    for column in frame.columns[1:]:
        frame[column] = pd.to_numeric(frame[column], errors="coerce")
    # A document may give references alone, as TEI does.
    referring = frame["place_id"].notna() & (frame.groupby("doc_id")["lat"].transform("count") == 0)
    if referring.any():
        known = embedded.entries().select(["place_id", "lat", "lon"]).to_pandas()
        points = known.set_index("place_id").reindex(frame["place_id"][referring])
        frame.loc[referring, ["lat", "lon"]] = points.to_numpy()
    return frame.drop_duplicates(SPAN, ignore_index=True)


def _locations(documents: list[Document]) -> pd.DataFrame:
    def degrees(axis: str) -> Any:
        values = [document.metadata.get(axis, np.nan) for document in documents]
        return pd.to_numeric(pd.Series(values, dtype=object), errors="coerce")

    ids = [document.doc_id for document in documents]
    return pd.DataFrame({"doc_id": ids, "lat": degrees("lat"), "lon": degrees("lon")}).dropna()
