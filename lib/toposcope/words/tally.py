"""Counting where words are used, from texts and their passages' regions. No Spark.

A passage that uses a word gives it one use, shared among the passage's regions. The sampler's own
counts would lose the tokens that a background topic took, and would let one page that repeats a
word outweigh ten that have it once.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from toposcope.core.arrays import Counts, Indices
from toposcope.core.ragged import bounds_of, owners_of, ranges
from toposcope.gazetteer.keys import name_of
from toposcope.tagging.tokens import Shape, Tokens, tokenize
from toposcope.tagging.vocabulary import is_content_word, number_words
from toposcope.words.distributions import main_shares

ONE = 64  # Shares are counted in fixed point, so that the order of adding makes no difference.

_LONG_PASSAGES, _BACKGROUND = 12, 0.6

TOTALS = ("count", "passages", "documents", "capitals", "smalls", "toponyms")


class Tally(NamedTuple):
    """Counts for each of `words`. The matrices have a column for each region, in units of `ONE`."""

    words: pa.Array
    totals: Counts  # A column for each of `TOTALS`.
    uses: sparse.csr_array
    damped_uses: sparse.csr_array  # As `uses`, with each document's part `_damped`.

    def total(self, name: str) -> Counts:
        """`capitals` and `smalls` count the spellings inside sentences, outside place names."""
        return self.totals[:, TOTALS.index(name)]


def tally_documents(documents: pa.RecordBatch, cells: Indices) -> Tally:
    """Count some documents, whose regions are among the sorted `cells`.

    The columns are `text`, `language`, `mentions`, `passages` (a list of `start_char`) and `shares`
    (a list of `start_char`, `cell` and `share`).
    """
    tokens = tokenize(documents["text"].to_pylist())
    _, (starts,) = _flat(documents["passages"], tokens, "start_char")
    starts = np.union1d(starts, tokens.text_bounds[:-1])
    doc = np.searchsorted(tokens.text_bounds, starts, "right") - 1
    words, word, position, kinds = _occurrences(tokens, documents)
    passage = np.searchsorted(starts, position, "right") - 1

    used = sparse.csr_array((np.ones(len(word), bool), (word, passage)), (len(words), len(starts)))
    owner = owners_of(used.indptr)
    # Passages are in order of document, so a word's uses in one document are a run of its row.
    runs = np.flatnonzero(np.diff(owner * np.int64(len(doc)) + doc[used.indices], prepend=-1))
    shares = _shares(documents["shares"], tokens, starts, cells)
    by_document = (
        sparse.csr_array(
            (np.ones(used.nnz, np.int64), used.indices, np.append(runs, used.nnz)),
            (len(runs), len(starts)),
        )
        @ shares
    )
    of_word = _summing(owner[runs], len(words))
    uses = of_word @ by_document
    by_document.data = _damped(by_document, doc[used.indices[runs]], shares, doc)
    counted = word, owner, owner[runs], *(word[kind] for kind in kinds)
    totals = np.stack([np.bincount(each, minlength=len(words)) for each in counted], axis=1)
    return Tally(words, totals, uses, of_word @ by_document)


def _damped(
    uses: sparse.csr_array, row_doc: Indices, shares: sparse.csr_array, doc: Indices
) -> Counts:
    """What each entry of `uses`, which has a row for each word and document, says of its region.

    Repeating a word adds little, so that authors who agree outrank one who insists. A long document
    also has a background of its own: what it uses wherever it is set is mostly its author's.
    """
    row, count = owners_of(uses.indptr), uses.data / ONE
    if not uses.nnz:
        return uses.data
    setting = _summing(doc, int(doc[-1]) + 1) @ shares
    share = setting[row_doc[row], uses.indices] / setting.sum(axis=1)[row_doc[row]]
    usual = np.minimum(np.bincount(row, count)[row] * share / count, 1)
    usual *= (np.bincount(doc) >= _LONG_PASSAGES)[row_doc[row]]
    damped = np.minimum(count, np.sqrt(np.log2(1 + count))) * (1 - _BACKGROUND * usual)
    return np.ceil(2 * ONE * damped).astype(np.int64)


def merge_tallies(tallies: Iterable[Tally], regions: int) -> Tally:
    """The sum of the tallies, with its words in order. Few are held at a time."""
    nothing = sparse.csr_array((0, regions), dtype=np.int64)
    empty = Tally(pa.array([], pa.string()), np.zeros((0, len(TOTALS)), int), nothing, nothing)
    sums = [empty]
    for tally in tallies:  # Only sums of like sizes meet, or each would copy the largest.
        sums.append(tally)
        while len(sums) > 1 and sums[-2].uses.nnz <= 2 * sums[-1].uses.nnz:
            sums[-2:] = [_add(*sums[-2:])]
    merged = reduce(_add, reversed(sums))
    order = pc.sort_indices(merged.words).to_numpy()
    order = order[merged.total("count")[order] != 0]
    uses, damped_uses = (
        matrix[order].sorted_indices() for matrix in (merged.uses, merged.damped_uses)
    )
    return Tally(merged.words.take(order), merged.totals[order], uses, damped_uses)


def negated(tally: Tally) -> Tally:
    """What takes a tally out of a sum again."""
    return Tally(tally.words, -tally.totals, -tally.uses, -tally.damped_uses)


def regrouped(tally: Tally, cells: Indices, wanted: Indices) -> Tally:
    """A tally over `cells` as one over the `wanted` cells, which include all that it uses."""
    if np.array_equal(cells, wanted):
        return tally
    column, shape = np.searchsorted(wanted, cells).astype(np.int32), (len(tally.words), len(wanted))
    uses, damped_uses = (
        sparse.csr_array((counts.data, column[counts.indices], counts.indptr), shape)
        for counts in (tally.uses, tally.damped_uses)
    )
    return tally._replace(uses=uses, damped_uses=damped_uses)


def pruned(counts: sparse.csr_array) -> sparse.csr_array:
    """Without the entries that are less than half a use and also a small part of their word."""
    largest = np.maximum.reduceat(np.append(counts.data, 0), counts.indptr[:-1])
    least = np.minimum(ONE // 2, largest // 3).astype(np.int8)
    kept = np.flatnonzero(counts.data >= np.repeat(least, np.diff(counts.indptr)))
    parts = counts.data[kept], counts.indices[kept], np.searchsorted(kept, counts.indptr)
    return sparse.csr_array(parts, counts.shape)


def _add(first: Tally, second: Tally) -> Tally:
    numbered = pa.concat_arrays([first.words, second.words]).dictionary_encode()
    summing = _summing(numbered.indices.to_numpy(), len(numbered.dictionary))
    return Tally(
        numbered.dictionary,
        summing @ np.vstack([first.totals, second.totals]),
        summing @ sparse.vstack([first.uses, second.uses], format="csr"),
        summing @ sparse.vstack([first.damped_uses, second.damped_uses], format="csr"),
    )


def _summing(groups: Indices, count: int) -> sparse.csr_array:
    """The matrix that adds up rows by their group."""
    ones = np.ones(len(groups), np.int64), (groups, np.arange(len(groups), dtype=np.int32))
    return sparse.csr_array(ones, (count, len(groups)))


def _flat(lists: pa.Array, tokens: Tokens, *offsets: str) -> tuple[pa.StructArray, list[Indices]]:
    """The items of all documents' lists, and their given offsets as positions in the batch."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    items, shift = lists.flatten(), tokens.text_bounds[owners_of(bounds_of(lengths))]
    return items, [items.field(name).to_numpy() + shift for name in offsets]


def _shares(lists: pa.Array, tokens: Tokens, starts: Indices, cells: Indices) -> sparse.csr_array:
    """Passages by regions: each passage's few main regions, which share `ONE`."""
    items, (position,) = _flat(lists, tokens, "start_char")
    region = np.searchsorted(cells, items.field("cell").to_numpy())
    shares = sparse.csr_array(
        (items.field("share").to_numpy(), (np.searchsorted(starts, position), region)),
        (len(starts), len(cells)),
    )
    shares.data = np.rint(ONE * main_shares(shares.indptr, shares.data)).astype(np.int64)
    shares.eliminate_zeros()
    return shares


def _occurrences(
    tokens: Tokens, documents: pa.RecordBatch
) -> tuple[pa.Array, Indices, Indices, Sequence[Indices]]:
    """The words; and each occurrence's word, position, and whether capital, small or a toponym.

    A name of several words counts as a word, and so does each of its parts.
    """
    toponyms, (starts, ends) = _flat(documents["mentions"], tokens, "start_char", "end_char")
    first = np.searchsorted(tokens.end, starts, "right")
    lengths = np.maximum(np.searchsorted(tokens.start, ends) - first, 0)
    in_name = np.zeros(len(tokens.start), bool)
    in_name[ranges(first, lengths)] = True
    kept = np.flatnonzero(is_content_word(tokens, documents["language"]))
    names = [name_of(text) for text in toponyms.field("text").filter(lengths > 1).to_pylist()]

    word, words = number_words(tokens, kept, names)

    inside = (tokens.shape[kept - 1] <= Shape.TITLE) & (tokens.breaks[kept] < 2) & ~in_name[kept]
    inside |= (tokens.codes[tokens.start[kept - 1]] == ord(",")) & ~in_name[kept]
    no = np.zeros(len(names), bool)
    kinds = [np.append(inside & (tokens.shape[kept] == s), no) for s in (Shape.TITLE, Shape.LOWER)]
    position = np.append(tokens.start[kept], starts[lengths > 1])
    return pa.array(words, pa.string()), word, position, [*kinds, np.append(in_name[kept], ~no)]
