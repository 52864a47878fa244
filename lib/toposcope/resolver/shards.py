"""A shard: some documents as the flat arrays that the model works on. It holds no full text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Counts, Indices, Mask
from toposcope.core.compilation import compiled
from toposcope.core.ragged import bounds_by_owner, bounds_of, ranges
from toposcope.gazetteer.keys import name_of
from toposcope.resolver.cues import Spans, read_cues
from toposcope.resolver.narrative.outline import Outline, describe_passages, read_outline
from toposcope.resolver.narrative.travel_cues import read_travel_cues
from toposcope.tagging.passages import cut_passages
from toposcope.tagging.tokens import Tokens, tokenize
from toposcope.tagging.vocabulary import is_content_word, number_words

SHARD_COLUMNS = ("doc_id", "text", "language", "toponyms", "pages", "chapters", "given")
# A column that documents may have: for each toponym, the id of the place that the last run gave it.
PREVIOUS, NO_PLACE, NEW = "previous", 0, np.iinfo(np.int64).min
HOME = "home"  # Another: where the document is from, as a person would write it.

_BATCH_BYTES = 2 << 20


class TokenIndex(NamedTuple):
    """A shard's tokens, ordered by word and then by position."""

    word_bounds: Indices
    owner: Indices  # The token's passage, or for a toponym the complement (~) of its number.
    toponym_passage: Indices
    passage_bounds: Indices  # Where each passage's tokens would be, were they ordered by position.


@dataclass(frozen=True)
class Shard:
    """Documents are in order of id, and passages and mentions in order of position.

    Both tables have `doc`, `start_char` and `end_char`. `passages` also has `chapter` and `part`,
    and `mentions` has `passage`, `word`, `text`, `name`, `demonym`, `page`, `previous` and the
    columns of `read_cues` and `read_travel_cues`. A mention is one token.
    """

    number: int
    doc_ids: pa.Array
    languages: pa.Array
    passages: pa.Table
    mentions: pa.Table
    words: pa.Array
    tokens: TokenIndex
    homes: pa.Array  # Where each document is from, or null.

    def column(self, name: str) -> Any:
        """A copy of a column of `mentions`."""
        return np.array(self.mentions[name])

    def mention_doc_ids(self) -> pa.Array:
        return self.doc_ids.take(self.column("doc"))

    def passage_numbers(self) -> Indices:
        """Each passage's number in its document, from 1."""
        doc = self.passages["doc"].to_numpy()
        return np.asarray(np.arange(len(doc)) - np.searchsorted(doc, doc) + 1)


class _Part(NamedTuple):
    passages: pa.Table
    mentions: pa.Table
    words: pa.Array
    token_word: Indices  # The ordinary words' tokens, and then the mentions.
    token_passage: Indices


def build_shard(number: int, documents: pa.Table, passage_words: int) -> Shard:
    """A shard of tagged documents. The order in which they arrive makes no difference."""
    order = pc.sort_indices(documents["doc_id"]).to_numpy()
    parts: list[_Part] = []
    passages = 0
    for first, rows in _batches(pc.binary_length(documents["text"]).to_numpy()[order]):
        batch = documents.take(order[first : first + rows]).combine_chunks()
        parts.append(_part(batch, first, passages, passage_words))
        passages += len(parts[-1].passages)
    homes = documents[HOME] if HOME in documents.column_names else pa.nulls(len(order), pa.string())
    return _join(
        number,
        documents.select(["doc_id", "language"]).append_column(HOME, homes).take(order),
        parts,
    )


def _batches(sizes: Counts) -> Iterator[tuple[int, int]]:
    _, firsts, counts = np.unique(
        bounds_of(sizes)[:-1] // _BATCH_BYTES, return_index=True, return_counts=True
    )
    return zip(firsts.tolist(), counts.tolist(), strict=True)


def _part(batch: pa.Table, first_doc: int, first_passage: int, passage_words: int) -> _Part:
    tokens = tokenize(batch["text"].to_pylist())
    toponyms, doc = pc.list_flatten(batch["toponyms"]), pc.list_parent_indices(batch["toponyms"])
    spans, doc = pa.Table.from_struct_array(toponyms), doc.to_numpy()
    starts, ends = (spans[side].to_numpy() + tokens.text_bounds[doc] for side in ("start", "end"))
    first = np.searchsorted(tokens.end, starts, "right")
    after = np.maximum(np.searchsorted(tokens.start, ends), first)
    in_name = np.zeros(len(tokens.start) + 1, bool)
    in_name[ranges(first + 1, np.maximum(after - first - 1, 0))] = True
    languages = batch["language"].combine_chunks()
    has_chapters = "chapters" in batch.column_names
    chapters = batch["chapters"] if has_chapters else pa.nulls(len(batch), batch["pages"].type)
    outline = read_outline(tokens, languages, chapters)
    breaks = outline.breaks[~in_name[outline.breaks]]
    divided = tokens._replace(bounds=np.union1d(tokens.bounds, breaks))
    cuts = cut_passages(divided, in_name[:-1], passage_words)
    in_name[first[after > first]] = True

    passages, passage_starts = _passages(tokens, cuts, outline)
    names = [name_of(text) for text in spans["text"].to_pylist()]
    kept = np.flatnonzero(is_content_word(tokens, batch["language"]) & ~in_name[:-1])
    numbers, spelt = number_words(tokens, kept, names)
    token_word, words = numbers.astype(np.int32), pa.array(spelt, pa.string())
    passage = np.searchsorted(passage_starts, np.append(tokens.start[kept], starts), "right") - 1
    passage = (passage + first_passage).astype(np.int32)
    mentions = {
        "doc": doc + first_doc,
        "passage": passage[len(kept) :],
        "start_char": spans["start"],
        "end_char": spans["end"],
        "text": spans["text"],
        "name": pa.array(names, pa.string()),
        "demonym": spans["demonym"],
        "marked": _is_marked(batch)[doc],
        PREVIOUS: _previous(batch, doc),
        "page": _pages(batch["pages"], tokens.text_bounds, doc, starts),
    } | read_cues(
        tokens, Spans(doc, first, after), np.asarray(spans["demonym"]), languages.to_pylist()
    )
    mentions |= read_travel_cues(tokens, languages, outline, doc, (first, after))
    passages = passages.set_column(0, "doc", pc.add(passages["doc"], first_doc))
    return _Part(passages, pa.table(mentions), words, token_word, passage)


def _is_marked(batch: pa.Table) -> Mask:
    """Whether each document came with its place names marked."""
    if "given" not in batch.column_names:
        return np.zeros(len(batch), bool)
    return np.asarray(pc.list_value_length(batch["given"]).fill_null(0).to_numpy() > 0)


def _passages(tokens: Tokens, cuts: Indices, outline: Outline) -> tuple[pa.Table, Indices]:
    """Passages that tile each text, and where they start in the batch. A blank text has one."""
    later = np.setdiff1d(cuts, tokens.bounds)
    starts = np.sort(np.append(tokens.text_bounds[:-1], tokens.start[later]))
    doc = np.searchsorted(tokens.text_bounds, starts, "right") - 1
    ends = np.minimum(
        np.append(starts[1:], tokens.text_bounds[-1]), tokens.text_bounds[doc + 1] - 1
    )
    offset = tokens.text_bounds[doc]
    columns = {"doc": doc, "start_char": starts - offset, "end_char": ends - offset}
    return pa.table(columns | describe_passages(tokens, outline, starts, ends)), starts


def _previous(batch: pa.Table, doc: Indices) -> Indices:
    previous = np.full(len(doc), NEW)
    if PREVIOUS in batch.column_names:
        is_old = np.asarray(batch[PREVIOUS].is_valid())[doc]
        previous[is_old] = pc.list_flatten(batch[PREVIOUS]).fill_null(NO_PLACE).to_numpy()
    return previous


def _pages(pages: pa.ChunkedArray, text_bounds: Indices, doc: Indices, starts: Indices) -> pa.Array:
    """The label of the page that each mention starts on."""
    marks = pa.Table.from_struct_array(pc.list_flatten(pages).combine_chunks())
    mark_doc = pc.list_parent_indices(pages).to_numpy()
    mark = np.searchsorted(marks["start"].to_numpy() + text_bounds[mark_doc], starts, "right") - 1
    unpaged = np.append(mark_doc, -1)[mark] != doc
    return marks["label"].take(pa.array(mark, mask=unpaged))


def _join(number: int, documents: pa.Table, parts: list[_Part]) -> Shard:
    encoded = pa.concat_arrays([part.words for part in parts]).dictionary_encode()
    renumbering = np.split(encoded.indices.to_numpy(), bounds_of([len(p.words) for p in parts])[1:])
    plain_words, plain_passages, mention_words = [], [], []
    for part, numbers in zip(parts, renumbering, strict=False):
        plain = len(part.token_word) - len(part.mentions)
        plain_words.append(numbers[part.token_word[:plain]])
        mention_words.append(numbers[part.token_word[plain:]])
        plain_passages.append(part.token_passage[:plain])
    passages = pa.concat_tables(part.passages for part in parts).combine_chunks()
    mentions = pa.concat_tables(part.mentions for part in parts).combine_chunks()
    mentions = mentions.append_column("word", [np.concatenate(mention_words)])
    tokens = index_tokens(
        np.concatenate(plain_words + mention_words),
        np.concatenate([*plain_passages, mentions["passage"].to_numpy()]),
        len(mentions),
        (len(passages), len(encoded.dictionary)),
    )
    doc_ids, languages, homes = (column.combine_chunks() for column in documents.columns)
    return Shard(number, doc_ids, languages, passages, mentions, encoded.dictionary, tokens, homes)


def index_tokens(
    word: Indices, passage: Indices, toponyms: int, shape: tuple[int, int]
) -> TokenIndex:
    """Order tokens for the kernel. The last `toponyms` are toponyms. `shape`: passages, words."""
    plain = len(word) - toponyms
    owner = np.append(passage[:plain], ~np.arange(toponyms)).astype(np.int32)
    word_bounds = bounds_by_owner(word, shape[1])
    return TokenIndex(
        word_bounds,
        owner[stable_order(word, word_bounds)],
        passage[plain:].astype(np.int32),
        bounds_by_owner(passage, shape[0]),
    )


@compiled
def stable_order(owners: Indices, bounds: Indices) -> Indices:
    """The positions of `owners` in sorted order, given the bounds that they have once sorted."""
    order, filled = np.empty(len(owners), np.int32), bounds[:-1].copy()
    for at, owner in enumerate(owners):
        order[filled[owner]] = at
        filled[owner] += 1
    return order
