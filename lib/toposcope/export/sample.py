"""As much of a run as a map can hold: all of it, or else a random sample of its documents."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Indices
from toposcope.export.places import read_places
from toposcope.export.scanning import gather, positions, scan
from toposcope.store.reading import Run

MAX_DOCUMENTS = 50_000
MAX_MENTIONS = 2_000_000
MAX_PLACES = 50_000
MAX_ROUGH_PLACES = 10_000

_MENTION = ["start_char", "end_char", "confidence", "demonym", "page"]
_ROUGH = ["text", "cell", "lat", "lon"]


@dataclass(frozen=True)
class Sample:
    """Documents, places and the mentions that join them, which refer to both by row.

    The first `drawn` documents were drawn at random and have all their mentions here. Each of the
    others is here for one mention, of a place that would otherwise have no passage to read.
    `places` ends with the names that the model could place only roughly. They have no `place_id`.
    """

    doc_ids: pa.Array
    drawn: int
    all_documents: int
    places: pa.Table
    all_places: int
    mentions: pa.Table


def take_sample(run: Run, document: str | None = None) -> Sample:
    """A sample of the corpus, or the whole of one document."""
    places = read_places(run, document)
    doc_ids, total = _draw(run) if document is None else (pa.array([document]), 1)
    drawn, listed = len(doc_ids), places[:MAX_PLACES]
    found = gather(_mentions(run, document, doc_ids, listed["place_id"]))
    doc, place = found["doc"].to_numpy().copy(), found["place"].to_numpy().copy()

    guests = (doc < 0) & ~np.isin(place, place[doc >= 0])
    guest_ids = pc.dictionary_encode(found["doc_id"].filter(guests).combine_chunks())
    doc[guests] = drawn + guest_ids.indices.to_numpy()
    rough_places, rows = _rough_places(found.filter(place < 0))
    place[place < 0] = np.where(rows < 0, -1, len(listed) + rows)

    mentions = found.select(_MENTION).append_column("doc", [doc]).append_column("place", [place])
    return Sample(
        doc_ids=pa.concat_arrays([doc_ids, guest_ids.dictionary]),
        drawn=drawn,
        all_documents=total,
        places=gather(iter([listed, rough_places])),
        all_places=len(places),
        mentions=mentions.filter((doc >= 0) & (place >= 0)),
    )


def _draw(run: Run) -> tuple[pa.Array, int]:
    """The sorted ids of the documents that fit, and how many documents there are."""
    total, mentions = (run.dataset(name).count_rows() for name in ("documents", "mentions"))
    size = min(total, MAX_DOCUMENTS, max(1, MAX_MENTIONS * total // max(mentions, 1)))
    chosen = np.sort(np.random.default_rng(0).choice(total, size, replace=False))
    batches, first = [], 0
    for rows in scan(run, "documents", ["doc_id"]):
        low, high = np.searchsorted(chosen, [first, first + len(rows)])
        batches.append(rows.take(chosen[low:high] - first))
        first += len(rows)
    return gather(iter(batches))["doc_id"].combine_chunks().sort(), total


def _mentions(
    run: Run, document: str | None, doc_ids: pa.Array, place_ids: pa.ChunkedArray
) -> Iterator[pa.Table]:
    """The drawn documents' mentions that have a point, and the first mention of every place."""
    unseen = np.append(np.ones(len(place_ids), bool), False)
    columns = ["doc_id", "place_id", "resolved_to", *_MENTION, *_ROUGH]
    for rows in scan(run, "mentions", columns, document):
        doc = positions(rows["doc_id"], doc_ids).to_numpy()
        place = positions(rows["place_id"], place_ids).to_numpy()
        rough = pc.equal(rows["resolved_to"], "region").to_numpy()
        wanted = (doc >= 0) & ((place >= 0) | rough)
        present, first = np.unique(place, return_index=True)
        wanted[first[unseen[present]]] = True
        unseen[present] = False
        # Strings are most of a mention's size, and only a few rows need theirs.
        strings = {
            "doc_id": pc.if_else(doc < 0, rows["doc_id"], None),
            "text": pc.if_else(rough, rows["text"], None),
        }
        plain = {name: rows[name] for name in (*_MENTION, *_ROUGH[1:])}
        yield pa.table({"doc": doc, "place": place, **strings, **plain}).filter(wanted)


def _rough_places(mentions: pa.Table) -> tuple[pa.Table, Indices]:
    """One place for each name in each cell, and each mention's row among them or -1."""
    name = pc.replace_substring_regex(mentions["text"], r"[\s_]+", " ")
    key = pc.binary_join_element_wise(pc.utf8_lower(name), mentions["cell"].cast("string"), "@")
    groups = mentions.append_column("name", name).append_column("key", key)
    firsts = [(column, "first") for column in ("name", "lat", "lon")]
    counted = groups.group_by("key", use_threads=False).aggregate(
        [*firsts, ("doc", "count"), ("doc", "count_distinct")]
    )
    kept = counted.sort_by([("doc_count", "descending"), ("key", "ascending")])[:MAX_ROUGH_PLACES]
    places = {column: kept[f"{column}_first"] for column, _ in firsts}
    places |= {"key": kept["key"], "mentions": kept["doc_count"]}
    places |= {"documents": kept["doc_count_distinct"], "is_area": np.zeros(len(kept), bool)}
    return pa.table(places), positions(key, kept["key"]).to_numpy()
