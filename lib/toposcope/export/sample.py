"""As much of a run as a map can hold: all of it, or else a random sample of its documents."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Indices
from toposcope.export.places import read_places
from toposcope.export.scanning import columns_in, gather, positions, scan
from toposcope.store.reading import Run

MAX_DOCUMENTS = 50_000
MAX_MENTIONS = 2_000_000
MAX_PLACES = 50_000
MAX_ROUGH_PLACES = 50_000

_MENTION = ["start_char", "end_char", "text", "confidence", "demonym", "listed", "page"]
_ROUGH = ["cell", "lat", "lon", "radius_km"]


@dataclass(frozen=True)
class Sample:
    """Documents, places and the mentions that join them, which refer to both by row.

    The first `drawn` documents were drawn at random and have all their mentions here. Each of the
    others is here for one mention, of a place that would otherwise have no passage to read.
    `places` ends with the names that the model could place only roughly. They have no `place_id`.
    `placeless` are the mentions that have no point, or whose place is beyond the limits.
    """

    doc_ids: pa.Array
    drawn: int
    all_documents: int
    places: pa.Table
    all_places: int
    all_rough_places: int
    mentions: pa.Table
    placeless: pa.Table


def take_sample(run: Run, document: str | None = None, every_place: bool = False) -> Sample:
    """A sample of the corpus, or the whole of one document.

    With `every_place`, it also has the places that only demonyms and indexes name.
    """
    places = read_places(run, document, every_place)
    doc_ids, total = _draw(run) if document is None else (pa.array([document]), 1)
    drawn, listed = len(doc_ids), places[:MAX_PLACES]
    found = gather(_mentions(run, document, doc_ids, listed["place_id"]))
    doc, place = found["doc"].to_numpy().copy(), found["place"].to_numpy().copy()

    guests = (doc < 0) & ~np.isin(place, place[doc >= 0])
    guest_ids = pc.dictionary_encode(found["doc_id"].filter(guests).combine_chunks())
    doc[guests] = drawn + guest_ids.indices.to_numpy()
    rough = found["rough"].to_numpy()
    rough_places, rows, all_rough_places = _rough_places(found.filter(rough))
    place[rough] = np.where(rows < 0, -1, len(listed) + rows)

    mentions = found.select(_MENTION).append_column("doc", [doc]).append_column("place", [place])
    return Sample(
        doc_ids=pa.concat_arrays([doc_ids, guest_ids.dictionary]),
        drawn=drawn,
        all_documents=total,
        places=gather(iter([listed, rough_places])),
        all_places=len(places),
        all_rough_places=all_rough_places,
        mentions=mentions.filter((doc >= 0) & (place >= 0)),
        placeless=mentions.filter((doc >= 0) & (place < 0)),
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
    """The drawn documents' mentions, and the first mention of every place."""
    unseen = np.append(np.ones(len(place_ids), bool), False)
    kept = columns_in(run, "mentions", [*_MENTION, *_ROUGH])
    for rows in scan(run, "mentions", ["doc_id", "place_id", "resolved_to", *kept], document):
        doc = positions(rows["doc_id"], doc_ids).to_numpy()
        place = positions(rows["place_id"], place_ids).to_numpy()
        wanted = doc >= 0
        present, first = np.unique(place, return_index=True)
        wanted[first[unseen[present]]] = True
        unseen[present] = False
        own = {
            "doc": doc,
            "place": place,
            "rough": pc.equal(rows["resolved_to"], "region"),
            "doc_id": pc.if_else(doc < 0, rows["doc_id"], None),  # Few rows need this long string.
        }
        yield pa.table(own | {name: rows[name] for name in kept}).filter(wanted)


def _rough_places(mentions: pa.Table) -> tuple[pa.Table, Indices, int]:
    """One place for each name in each cell, each mention's row among them or -1, and their number.

    A place has the point of its likeliest mention.
    """
    name = on_one_line(mentions["text"])
    key = pc.binary_join_element_wise(pc.utf8_lower(name), mentions["cell"].cast("string"), "@")
    groups = mentions.append_column("name", name).append_column("key", key)
    order = [("confidence", "descending"), ("doc", "ascending"), ("start_char", "ascending")]
    described = [name for name in ("name", *_ROUGH[1:]) if name in groups.column_names]
    totals = [*((name, "first") for name in described), ("doc", "count"), ("doc", "count_distinct")]
    counted = groups.sort_by(order).group_by("key", use_threads=False).aggregate(totals)
    kept = counted.sort_by([("doc_count", "descending"), ("key", "ascending")])[:MAX_ROUGH_PLACES]
    places = {name: kept[f"{name}_first"] for name in described}
    places |= {"key": kept["key"], "mentions": kept["doc_count"]}
    places |= {"documents": kept["doc_count_distinct"], "is_area": np.zeros(len(kept), bool)}
    return pa.table(places), positions(key, kept["key"]).to_numpy(), len(counted)


def on_one_line(names: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Names as they are written, without line breaks and the marks of italics."""
    return pc.replace_substring_regex(names, r"[\s_]+", " ")
