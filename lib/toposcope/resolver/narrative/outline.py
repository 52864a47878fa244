"""How documents are divided: their chapters, and the parts that are not the narrative."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Counts, Flags, Indices, Mask
from toposcope.core.ragged import bounds_of
from toposcope.resolver.narrative.vocabulary import Word, look_up
from toposcope.tagging.tokens import Shape, Tokens

_HEADING_WORDS = 14
_TITLE_CHARACTERS = 90
_ENTRY_TOKENS = 400  # A chapter that is shorter may be a line of the contents.
_BOOK_TOKENS = 3000
_FEWEST_UNNAMED = 3  # Headings that do not say "chapter" count from this many on.
_LARGEST_APPARATUS = 0.2  # Of its document.
_NUMERAL = re.compile(r"(?:No\. )?(?=[IVXL])(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?:\.|\s*$)", re.M)
_NUMBER = re.compile(r"\w+\W+(?:the )?([\w-]*\w)")
_NOTE = re.compile(r"[\[{]\s*\d+\s*[\]}]|\*+ ?\w")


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


class _Paragraphs(NamedTuple):
    bounds: Indices  # Their tokens.
    words: Counts
    small: Counts  # Words in lower case.
    is_capitals: Mask
    opening: Flags  # The `Word` bits of the first token that is no sign.


def read_outline(tokens: Tokens, languages: pa.Array, marked: pa.Array) -> Outline:
    """`marked` has each document's `chapters`, where its file marks them."""
    paragraphs = _paragraphs(tokens, languages)
    first = paragraphs.bounds[:-1]
    is_short = (paragraphs.words <= _HEADING_WORDS) & (2 * paragraphs.small <= paragraphs.words)
    part = np.where(is_short, Part.HEADING, Part.NARRATIVE).astype(np.int8)
    part[_notes(tokens, paragraphs)] = Part.NOTE
    chapter, titles, breaks = np.full(len(first), -1), list[str](), list[int]()
    documents = np.searchsorted(first, tokens.bounds)
    is_named = (paragraphs.opening & Word.CHAPTER > 0) & (tokens.shape[first] != Shape.LOWER)
    has_named = np.diff(bounds_of(is_named)[documents]) > 0
    has_marked = pc.list_value_length(marked).fill_null(0).to_numpy() > 1  # One alone is a title.
    for doc in np.flatnonzero(has_named | has_marked | (np.diff(tokens.bounds) >= _BOOK_TOKENS)):
        own = np.arange(documents[doc], documents[doc + 1])
        headings = _chapters(tokens, paragraphs, own, is_named, part)
        labels = _marked(tokens, first, own, int(doc), marked[doc]) if has_marked[doc] else {}
        if labels:  # Some books mark their parts, and set each "Chapter" as plain text.
            named = (at for at in headings if is_named[at] and not {at - 1, at + 1} & labels.keys())
            headings = sorted({*labels, *named})
        for heading, end in zip(headings, [*headings[1:], own[-1] + 1], strict=False):
            chapter[heading:end] = len(titles)
            title = labels.get(heading, "")[:_TITLE_CHARACTERS]
            titles.append(title or _title(tokens, paragraphs, heading, part[heading + 1 : end]))
            for at in range(heading, min(heading + 3, end)):
                if len(re.findall("--|—", _text(tokens, paragraphs, at))) * 12 > max(
                    paragraphs.words[at], 24
                ):
                    part[at] = Part.SUMMARY
        for start, end, kind in _apparatus(paragraphs, own, headings, part):
            part[start:end] = kind
            chapter[start:end] = -1 if kind == Part.MATTER else chapter[start:end]
            breaks.append(start)
        breaks += headings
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


def _paragraphs(tokens: Tokens, languages: pa.Array) -> _Paragraphs:
    first = np.flatnonzero(tokens.breaks == 2)
    doc = np.searchsorted(tokens.bounds, first, "right") - 1
    words, small, title = (
        np.add.reduceat(mask, first, dtype=np.int32)
        for mask in (tokens.shape != Shape.SIGN, *(tokens.shape == s for s in (0, 1)))
    )
    opening = look_up(tokens, languages, doc, first + (tokens.shape[first] == Shape.SIGN))
    bounds = np.append(first, len(tokens.shape))
    return _Paragraphs(bounds, words, small, (small + title == 0) & (words > 0), opening)


def _text(tokens: Tokens, paragraphs: _Paragraphs, at: int) -> str:
    first, end = paragraphs.bounds[at : at + 2]
    return tokens.text[tokens.start[first] : tokens.end[end - 1]]


def _notes(tokens: Tokens, paragraphs: _Paragraphs) -> list[int]:
    """Paragraphs that open as "[Footnote", "[12]" or with an asterisk."""
    starts = tokens.start[paragraphs.bounds[:-1]]
    marked = np.flatnonzero(np.isin(tokens.codes[starts], [ord(sign) for sign in "[{*"]))
    return [
        at
        for at in marked.tolist()
        if paragraphs.opening[at] & Word.NOTES or _NOTE.match(tokens.text, starts[at])
    ]


def _marked(tokens: Tokens, first: Indices, own: Indices, doc: int, marks: Any) -> dict[int, str]:
    """A document's marked headings by paragraph. Those that follow each other are one heading."""
    starts, labels = tokens.start[first[own]] - tokens.text_bounds[doc], dict[int, str]()
    heading = last = -2
    for mark in marks.as_py():
        at = int(own[max(int(np.searchsorted(starts, mark["start"], "right")) - 1, 0)])
        heading, last = (heading if at == last + 1 else at), at
        labels[heading] = f"{labels.get(heading, '')} {mark['label']}".strip()
    return labels


def _chapters(
    tokens: Tokens, paragraphs: _Paragraphs, own: Indices, is_named: Mask, part: Flags
) -> list[int]:
    """A document's headings: those that say "chapter", or else numerals, or else capitals."""
    first, end = paragraphs.bounds[:-1], paragraphs.bounds[own[-1] + 1]

    def in_the_text(headings: list[int]) -> list[int]:
        return _without_contents(tokens, paragraphs, headings, (first[own[0]], end))

    def opens_briefly(at: int) -> bool:
        line = _text(tokens, paragraphs, at).partition("\n")[0]
        return bool(re.match(r"\w+\.? +(?:[A-Z\d]|\w+\W*$)", line)) and (
            paragraphs.words[at] <= _HEADING_WORDS or not re.match(r"\w+\.? +\w+,? +[a-z]", line)
        )

    named = [at for at in own[is_named[own]].tolist() if opens_briefly(at)]
    if end - first[own[0]] < _BOOK_TOKENS or len(named) >= _FEWEST_UNNAMED:
        return in_the_text(named)
    short = own[(part[own] == Part.HEADING) & (first[own] + 1 < end)]
    numbered = [at for at in short.tolist() if _NUMERAL.match(_text(tokens, paragraphs, at))]
    is_apparatus = paragraphs.opening[short] & (Word.MATTER | Word.NOTES) > 0
    capitals = short[paragraphs.is_capitals[short] & ~is_apparatus]
    for headings in (np.array(numbered, np.int64), capitals):
        lasting = headings[np.diff(first[headings], append=end) >= _ENTRY_TOKENS]
        if len(lasting) >= _FEWEST_UNNAMED:
            return list(lasting.tolist())
    return in_the_text(named)


def _without_contents(
    tokens: Tokens, paragraphs: _Paragraphs, headings: list[int], span: tuple[int, int]
) -> list[int]:
    """Leave out a run of close headings at the start, up to where their numbering starts again."""
    starts = paragraphs.bounds[headings]
    numbers = [_NUMBER.match(_text(tokens, paragraphs, at).lower()) for at in headings]
    labels = [number[1] if number else "" for number in numbers]
    is_entry = np.diff(starts, append=span[1]) < _ENTRY_TOKENS
    early = int(np.searchsorted(starts, span[0] + _LARGEST_APPARATUS * (span[1] - span[0])))
    again = (at for at in range(2, min(early + 1, len(labels))) if labels[at] in labels[:2])
    first = max((at for at in again if is_entry[:at].mean() > 0.6 and labels[at] != labels[at - 1]
                 and labels[at - 1] not in labels[:2]), default=0)  # fmt: skip
    repeats = np.append(np.equal(labels[1:], labels[:-1]), False) if labels else is_entry
    return [
        at
        for at, skip in zip(headings, is_entry & repeats, strict=True)
        if not skip and at >= headings[first]
    ]


def _title(tokens: Tokens, paragraphs: _Paragraphs, heading: int, following: Flags) -> str:
    """The heading, with the next line if the heading is a mere number."""
    text = _text(tokens, paragraphs, heading)
    if paragraphs.words[heading] <= 3 and following[:1].tolist() == [Part.HEADING]:
        text += " " + _text(tokens, paragraphs, heading + 1)
    text = " ".join(text.replace("_", "").split())
    return text if len(text) <= _TITLE_CHARACTERS else text[:_TITLE_CHARACTERS].rpartition(" ")[0]


def _apparatus(
    paragraphs: _Paragraphs, own: Indices, headings: list[int], part: Flags
) -> Iterator[tuple[int, int, Part]]:
    """What precedes the first chapter, and runs from a heading such as "Index" to the next one."""
    bounds, ends = paragraphs.bounds, np.append(headings, own[-1] + 1).astype(np.int64)
    size = bounds[own[-1] + 1] - bounds[own[0]]
    is_titled = (part[own] == Part.HEADING) & (paragraphs.words[own] <= 5)
    titled = own[is_titled & (paragraphs.opening[own] & (Word.MATTER | Word.NOTES) > 0)]
    for start in [*titled.tolist(), own[0]] if size >= _BOOK_TOKENS else []:
        end = ends[np.searchsorted(ends, start)]
        is_note = start != own[0] and paragraphs.opening[start] & Word.NOTES
        if 0 < bounds[end] - bounds[start] < _LARGEST_APPARATUS * size * (1 + bool(is_note)):
            yield start, end, Part.NOTE if is_note else Part.MATTER
