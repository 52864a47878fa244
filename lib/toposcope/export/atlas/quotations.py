"""The passages that the atlas quotes, with their mentions and their regions."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Counts, Indices, Mask
from toposcope.core.quoting import excerpt
from toposcope.core.ragged import bounds_by_owner
from toposcope.export.atlas.columns import Chunk, columns_of
from toposcope.export.atlas.settings import Extent
from toposcope.export.excerpts import CONTEXT_CHARS, read_texts, take_turns
from toposcope.export.scanning import columns_in, gather, positions, scan
from toposcope.store.reading import Run
from toposcope.words.distributions import NEGLIGIBLE_SHARE, main_shares

MAX_CHARS = 64_000_000
WITHHELD = "\uffff"  # Stands for each character that is left out, so that offsets still hold.

_CHARS_IN_A_CHUNK = 150_000
_PASSAGE = ["start_char", "end_char", "chapter", "place", "lat", "lon", "confidence"]
_MARK = ["passage", "start_char", "end_char", "name", "place", "percent", "demonym", "page"]


@dataclass(frozen=True)
class Quotations:
    """The quoted `passages` and all the `mentions` in them, both in reading order.

    A mention's `passage` is a row of `passages`. `lengths` and `counts` are the characters and the
    passages of each document, quoted or not. `complete` says that the limit left nothing out.
    """

    extent: Extent
    passages: pa.Table
    mentions: pa.Table
    lengths: Counts
    counts: Counts
    complete: bool

    @cached_property
    def _firsts(self) -> Indices:
        """The first passage of each chunk."""
        sizes = _sizes(self.passages)
        return np.unique((np.cumsum(sizes) - sizes) // _CHARS_IN_A_CHUNK, return_index=True)[1]

    def describe(self) -> dict[str, Any]:
        """How much is quoted, and where each chunk starts."""
        return {
            "extent": self.extent,
            "complete": self.complete,
            "share": int(_sizes(self.passages).sum()) / max(int(self.lengths.sum()), 1),
            "contextChars": CONTEXT_CHARS,
            "firsts": columns_of(self.passages.select(["doc", "start_char"]).take(self._firsts)),
        }

    def chunks(self, texts: list[str]) -> Iterator[Chunk]:
        """The passages with their `texts`, and their mentions as `marks`."""
        bounds = bounds_by_owner(self.mentions["passage"].to_numpy(), len(self.passages))
        marks = self.mentions.select(_MARK[1:])
        for number, (low, high) in enumerate(pairwise([*self._firsts, len(self.passages)])):
            own = {"text": texts[low:high], "marked": np.diff(bounds[low : high + 1])}
            content = {"passages": columns_of(self.passages[low:high]) | own}
            yield (
                f"text-{number}",
                content | {"marks": columns_of(marks[bounds[low] : bounds[high]])},
            )


def choose_quotations(
    run: Run, doc_ids: pa.Array, mentions: pa.Table, stops: pa.Table, extent: Extent
) -> Quotations:
    """The passages that name a place or show a stop, or with the extent `whole`, every passage."""
    passages = _read_passages(run, doc_ids)
    doc, home = passages["doc"].to_numpy(), _holding(passages, mentions)
    ranks = np.full(len(passages) + 1, np.inf)  # The last takes the mentions that are in none.
    if extent == "whole":
        ranks[:] = 0
    else:
        named = ~mentions["listed"].to_numpy(zero_copy_only=False)
        np.minimum.at(ranks, home[named], _turns(mentions.filter(named)))
        np.minimum.at(ranks, _holding(passages, stops), 1)
    quoted = _within_limit(ranks[:-1], _sizes(passages))
    lengths = np.zeros(len(doc_ids), int)
    np.maximum.at(lengths, doc, passages["end_char"].to_numpy())
    row = np.append(np.where(quoted, np.cumsum(quoted) - 1, -1), -1)[home]
    return Quotations(
        extent=extent,
        passages=passages.filter(quoted),
        mentions=mentions.append_column("passage", [row]).filter(row >= 0),
        lengths=lengths,
        counts=np.bincount(doc, minlength=len(doc_ids)),
        complete=bool(quoted[np.isfinite(ranks[:-1])].all()),
    )


def _read_passages(run: Run, doc_ids: pa.Array) -> pa.Table:
    run = Run(run.folder, run.manifest)  # An export's filters must not shorten a document.
    batches = (
        rows.set_column(0, "doc", positions(rows["doc_id"], doc_ids)).filter(pc.field("doc") >= 0)
        for rows in scan(run, "passages", ["doc_id", *columns_in(run, "passages", _PASSAGE)])
    )
    passages = gather(batches).sort_by([("doc", "ascending"), ("start_char", "ascending")])
    doc = passages["doc"].to_numpy()
    return passages.append_column("number", [np.arange(len(doc)) - np.searchsorted(doc, doc) + 1])


def _turns(mentions: pa.Table) -> Indices:
    """Each mention's rank among those of its place, or of its name if it has no place."""
    place, name = mentions["place"].to_numpy(), mentions["name"].to_numpy()
    owner = np.where(place >= 0, place, place.max(initial=0) + 1 + name)
    demonym = mentions["demonym"].to_numpy(zero_copy_only=False)
    return take_turns(2 * owner + demonym, mentions["doc"].to_numpy())


def _within_limit(ranks: Any, sizes: Counts) -> Mask:
    """The passages of rank 0, and as many more as fit, the lowest ranks first."""
    order = np.argsort(ranks, kind="stable")
    fits = np.empty(len(ranks), bool)
    fits[order] = np.cumsum(sizes[order]) <= MAX_CHARS
    return np.asarray((ranks == 0) | (fits & np.isfinite(ranks)))


def _sizes(passages: pa.Table) -> Counts:
    return np.asarray(pc.subtract(passages["end_char"], passages["start_char"]), int)


def _holding(passages: pa.Table, spans: pa.Table) -> Indices:
    """The row of the passage in which each span starts, or -1."""

    def offsets(rows: pa.Table, column: str) -> Indices:
        return np.asarray(rows["doc"].to_numpy().astype(int) << 32 | rows[column].to_numpy())

    starts = offsets(spans, "start_char")
    row = np.searchsorted(offsets(passages, "start_char"), starts, "right") - 1
    return np.where(starts < np.append(offsets(passages, "end_char"), 0)[row], row, -1)


def read_quotations(run: Run, doc_ids: pa.Array, quotations: Quotations) -> list[str]:
    """The text of each quoted passage."""
    passages, mentions = quotations.passages, quotations.mentions
    bounds = bounds_by_owner(passages["doc"].to_numpy(), len(doc_ids))
    named = bounds_by_owner(mentions["doc"].to_numpy(), len(doc_ids))
    starts, ends = passages["start_char"].to_pylist(), passages["end_char"].to_pylist()
    texts = [""] * len(passages)
    for doc, text in read_texts(run, doc_ids, np.diff(bounds) > 0):
        if quotations.extent == "excerpts":
            own = mentions[named[doc] : named[doc + 1]]
            text = only_around(text, own["start_char"].to_pylist(), own["end_char"].to_pylist())
        for row in range(bounds[doc], bounds[doc + 1]):
            texts[row] = text[starts[row] : ends[row]]
    return texts


def only_around(text: str, starts: list[int], ends: list[int], reach: int = CONTEXT_CHARS) -> str:
    """A text with all but the words near some spans withheld.

    >>> only_around("We sailed up to Luxor in a week.", [16], [21], 7).replace(WITHHELD, "#")
    '##########up to Luxor in a######'
    """
    parts, done = [], 0
    for start, end in zip(starts, ends, strict=True):
        before, _, after = excerpt(text, start, end, reach)
        low = max(start - len(before.removeprefix("…")), done)
        high = max(end + len(after.removesuffix("…")), low)
        parts += [WITHHELD * (low - done), text[low:high]]
        done = high
    return "".join(parts).ljust(len(text), WITHHELD)


def passage_regions(run: Run, doc_ids: pa.Array, passages: pa.Table) -> dict[str, Any]:
    """The regions among which each of the passages shares its words, as `word_regions` has it."""

    def of_passages(rows: pa.Table) -> pa.Table:
        rows = rows.filter(pc.field("share") > NEGLIGIBLE_SHARE)
        rows = rows.set_column(0, "doc", positions(rows["doc_id"], doc_ids))
        return rows.append_column("row", [_holding(passages, rows)]).filter(pc.field("row") >= 0)

    batches = scan(run, "passage_regions", ["doc_id", "start_char", "cell", "share"])
    rows = gather(map(of_passages, batches)).sort_by([("row", "ascending"), ("cell", "ascending")])
    bounds = bounds_by_owner(rows["row"].to_numpy(), len(passages))
    shares = main_shares(bounds, rows["share"].to_numpy())
    rows = rows.select(["doc", "start_char", "cell"]).append_column("share", [shares.round(2)])
    return columns_of(rows.filter(shares > 0))
