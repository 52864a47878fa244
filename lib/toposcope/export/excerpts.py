"""The text around mentions."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from toposcope.core.arrays import Indices, Mask
from toposcope.core.quoting import Excerpt, excerpt
from toposcope.core.ragged import bounds_by_owner
from toposcope.export.sample import Sample
from toposcope.export.scanning import positions, scan
from toposcope.store.reading import Run

CONTEXT_CHARS = 220


def choose_mentions(sample: Sample, per_place: int, in_all: int) -> pa.Table:
    """The mentions to quote, by place and then in reading order.

    Over the limits, the most mentioned places give way first. A place's documents take turns.
    """
    place, doc = sample.mentions["place"].to_numpy(), sample.mentions["doc"].to_numpy()
    counts = np.bincount(place)
    # The number of mentions that each limit from 1 up would keep.
    kept = np.cumsum(len(counts) - np.cumsum(np.bincount(counts, minlength=per_place))[:per_place])
    limit = max(1, int(np.searchsorted(kept, in_all, "right")))
    chosen = counts[place] <= limit
    chosen[~chosen] = take_turns(place[~chosen], doc[~chosen]) < limit
    order = [(column, "ascending") for column in ("place", "doc", "start_char")]
    return sample.mentions.filter(chosen).sort_by(order)


def take_turns(place: Indices, doc: Indices) -> Indices:
    """Each mention's rank among its place's, in a random order in which documents take turns."""
    order = np.random.default_rng(0).permutation(len(place))
    pairs = place.astype(int) * (doc.max(initial=0) + 1) + doc
    order = order[_stable_order(_turns(pairs[order]))]
    ranks = np.empty_like(order)
    ranks[order] = _turns(place[order])
    return ranks


def _turns(owners: Indices) -> Indices:
    """How many values of the same owner come before each."""
    order = _stable_order(owners)
    turns, ordered = np.empty_like(order), owners[order]
    turns[order] = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    return turns


def _stable_order(keys: Indices) -> Indices:
    """A stable `argsort`. NumPy sorts values several times faster than it sorts positions."""
    return np.sort(keys.astype(int) * len(keys) + np.arange(len(keys))) % max(len(keys), 1)


def read_excerpts(run: Run, doc_ids: pa.Array, mentions: pa.Table) -> list[Excerpt]:
    """Each mention in its context. An ellipsis marks where the document goes on."""
    doc = mentions["doc"].to_numpy()
    rows, bounds = np.argsort(doc, kind="stable").tolist(), bounds_by_owner(doc, len(doc_ids))
    starts, ends = mentions["start_char"].to_pylist(), mentions["end_char"].to_pylist()
    excerpts = [("", "", "")] * len(mentions)
    for index, text in read_texts(run, doc_ids, np.diff(bounds) > 0):
        for row in rows[bounds[index] : bounds[index + 1]]:
            excerpts[row] = excerpt(text, starts[row], ends[row], CONTEXT_CHARS)
    return excerpts


def read_texts(run: Run, doc_ids: pa.Array, wanted: Mask) -> Iterator[tuple[int, str]]:
    """The position in `doc_ids` and the text of each wanted document, in no fixed order."""
    if not wanted.any():
        return
    for rows in scan(run, "documents", ["doc_id", "text"]):
        index = positions(rows["doc_id"], doc_ids).to_numpy()
        needed = (index >= 0) & wanted[index]
        for doc, text in zip(index[needed].tolist(), rows["text"].filter(needed), strict=True):
            yield doc, text.as_py()
