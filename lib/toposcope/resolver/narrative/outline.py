"""How documents are divided: their chapters, and the parts that are not the narrative."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Flags, Indices
from toposcope.core.ragged import bounds_of
from toposcope.resolver.narrative.chapters import find_chapters, says_chapter
from toposcope.resolver.narrative.paragraphs import BOOK_TOKENS, Paragraphs, read_paragraphs
from toposcope.resolver.narrative.vocabulary import Word
from toposcope.tagging.tokens import Tokens

_LARGEST_MATTER, _LARGEST_NOTES = 0.2, 0.4  # Of their document.
_NOTE = re.compile(r"[\[{]\s*(?:FN#)?\d+\s*[\]}]|\*+ ?\w")
_DASH = re.compile("--|—")


class Part(IntEnum):
    NARRATIVE = 0
    HEADING = 1  # A short line of its own: a title or a dateline.
    SUMMARY = 2  # What a chapter will tell, between dashes.
    NOTE = 3  # Footnotes, captions and appendices.
    MATTER = 4  # Title page, preface, contents and index.


class Outline(NamedTuple):
    """The paragraphs of a batch of documents."""

    first: Indices  # Each one's first token.
    part: Flags
    chapter: Indices  # A position in `titles`, or -1.
    titles: list[str]
    breaks: Indices  # The tokens at which a chapter or an apparatus starts.

    def paragraph_of(self, positions: Indices) -> Indices:
        return np.maximum(np.searchsorted(self.first, positions, "right") - 1, 0)


def read_outline(tokens: Tokens, languages: pa.Array, marked: pa.Array) -> Outline:
    """`marked` has each document's `chapters`, where its file marks them."""
    paragraphs = read_paragraphs(tokens, languages)
    first, is_named = paragraphs.bounds[:-1], says_chapter(paragraphs)
    part = np.where(paragraphs.is_short, Part.HEADING, Part.NARRATIVE).astype(np.int8)
    part[_notes(paragraphs)] = Part.NOTE
    chapter, titles, breaks = np.full(len(first), -1), list[str](), list[int]()
    documents = np.searchsorted(first, tokens.bounds)
    has_named = np.diff(bounds_of(is_named)[documents]) > 0
    has_marked = pc.list_value_length(marked).fill_null(0).to_numpy() > 1  # One alone is a title.
    has_marked &= np.diff(documents) > 0
    for doc in np.flatnonzero(has_named | has_marked | (np.diff(tokens.bounds) >= BOOK_TOKENS)):
        own = np.arange(documents[doc], documents[doc + 1])
        marks = marked[doc].as_py() if has_marked[doc] else []
        chapters = find_chapters(paragraphs, own, own[is_named[own]], marks)
        headings = np.array(list(chapters), np.int64)
        number = np.searchsorted(headings, own, "right") - 1
        chapter[own] = np.where(number < 0, -1, len(titles) + number)
        titles += chapters.values()
        part[_summaries(paragraphs, own, headings)] = Part.SUMMARY
        for start, end, kind in _apparatus(paragraphs, own, headings):
            part[start:end] = kind
            breaks.append(start)
        breaks += chapters
    chapter[part == Part.MATTER] = -1
    return Outline(first, part, chapter, titles, first[breaks])


def describe_passages(
    tokens: Tokens, outline: Outline, starts: Indices, ends: Indices
) -> dict[str, pa.Array]:
    """The `chapter` and the `Part` of the middle of each of these stretches of the batch's text."""
    middle = np.searchsorted(tokens.start[outline.first], (starts + ends) // 2, "right") - 1
    middle[np.searchsorted(tokens.start, starts) == np.searchsorted(tokens.start, ends)] = -1
    chapter = np.append(outline.chapter, -1)[middle]
    return {
        "chapter": pa.array(outline.titles, pa.string()).take(pa.array(chapter, mask=chapter < 0)),
        "part": pa.array(np.append(outline.part, Part.NARRATIVE)[middle], pa.int8()),
    }


def _notes(paragraphs: Paragraphs) -> list[int]:
    """Paragraphs that open as "[Footnote", "[12]" or with an asterisk."""
    tokens = paragraphs.tokens
    starts = tokens.start[paragraphs.bounds[:-1]]
    marked = np.flatnonzero(np.isin(tokens.codes[starts], [ord(sign) for sign in "[{*"]))
    return [
        at
        for at in marked.tolist()
        if paragraphs.opening[at] & Word.NOTES or _NOTE.match(tokens.text, starts[at])
    ]


def _summaries(paragraphs: Paragraphs, own: Indices, headings: Indices) -> list[int]:
    """Paragraphs at the head of a chapter that have a dash every few words."""
    opening = np.intersect1d(headings[:, None] + np.arange(3), own).tolist()
    dashes = (len(_DASH.findall(paragraphs.text(at))) for at in opening)
    pairs = zip(opening, dashes, strict=True)
    return [at for at, count in pairs if count > max(paragraphs.words[at] / 12, 2)]


def _apparatus(
    paragraphs: Paragraphs, own: Indices, headings: Indices
) -> Iterator[tuple[int, int, Part]]:
    """Front matter, and what runs from a heading such as "Index" to the next one."""
    size, ends = paragraphs.size(own), np.append(headings, own[-1] + 1)
    if size < BOOK_TOKENS:
        return
    is_titled = paragraphs.is_short[own] & (paragraphs.words[own] <= 5)
    is_titled &= paragraphs.tokens.codes[paragraphs.tokens.start[paragraphs.bounds[own]]] != ord(
        "["
    )
    titled = own[is_titled & (paragraphs.opening[own] & (Word.MATTER | Word.NOTES) > 0)]
    # With no preface or contents, what precedes the first heading may be the story or its lead.
    front = own[:1] if (titled < ends[0]).any() else own[:0]
    for start in np.append(titled, front).tolist():
        end = ends[np.searchsorted(ends, start)]
        is_note = start != own[0] and paragraphs.opening[start] & Word.NOTES
        kind, most = (Part.NOTE, _LARGEST_NOTES) if is_note else (Part.MATTER, _LARGEST_MATTER)
        if 0 < paragraphs.bounds[end] - paragraphs.bounds[start] < most * size:
            yield start, end, kind
