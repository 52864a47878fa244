"""Finding a document's chapters. `own` is its paragraphs, and a heading is one of them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from toposcope.core.arrays import Indices, Mask
from toposcope.resolver.narrative.paragraphs import BOOK_TOKENS, HEADING_WORDS, Paragraphs
from toposcope.resolver.narrative.vocabulary import Word
from toposcope.tagging.tokens import Shape

_TITLE_CHARACTERS = 90
_ENTRY_TOKENS = 400  # A chapter that is shorter may be a line of the contents.
_CONTENTS_SHARE = 0.2  # The contents end within this much of the document.
_FEWEST_UNNAMED = 3  # Headings that do not say "chapter" count from this many on.
_NUMERAL = re.compile(r"(?:No\. )?(?=[IVXL])(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?:\.|\s*$)", re.M)
_NUMBERED = re.compile(r"\w+\.? +(?:[A-Z\d]|\w+\W*$)")
_RUNS_ON = re.compile(r"\w+\.? +\w+,? +[a-z]")  # "Chapter 28, where ..." in a note.
_NUMBER = re.compile(r"\w+\W+(?:the )?([\w-]*\w)")


def says_chapter(paragraphs: Paragraphs) -> Mask:
    """Which paragraphs open with "Chapter" or "Letter"."""
    is_capital = paragraphs.tokens.shape[paragraphs.bounds[:-1]] != Shape.LOWER
    return (paragraphs.opening & Word.CHAPTER > 0) & is_capital


def find_chapters(
    paragraphs: Paragraphs, own: Indices, named: Indices, marks: Sequence[Mapping[str, Any]]
) -> dict[int, str]:
    """Each heading's title, in order. `named` say "chapter", and `marks` are the file's own.

    Without marks, headings are those that say so, or else numerals, or else capitals.
    """
    found = _without_contents(paragraphs, own, [at for at in named if _is_heading(paragraphs, at)])
    marked = _marked(paragraphs, own, marks)
    if not marked and len(found) < _FEWEST_UNNAMED and paragraphs.size(own) >= BOOK_TOKENS:
        found = _unnamed(paragraphs, own) or found
    # Some books mark their parts, and set each "Chapter" as plain text.
    found = [at for at in found if not {at - 1, at + 1} & marked.keys()]
    titles = {at: _title(paragraphs, at, at == own[-1]) for at in found}
    return {at: _shortened(title) for at, title in sorted((titles | marked).items())}


def _is_heading(paragraphs: Paragraphs, at: int) -> bool:
    line = paragraphs.text(at).partition("\n")[0]
    is_brief = paragraphs.words[at] <= HEADING_WORDS or not _RUNS_ON.match(line)
    return bool(_NUMBERED.match(line) and is_brief)


def _without_contents(paragraphs: Paragraphs, own: Indices, headings: list[int]) -> list[int]:
    """Leave out a run of close headings at the start, up to where their numbering starts again,
    and a heading that is repeated at once."""
    numbers = [_NUMBER.match(paragraphs.text(at).lower()) for at in headings]
    labels = [number[1] if number else "" for number in numbers]
    is_entry = paragraphs.lengths(headings, own) < _ENTRY_TOKENS
    limit = paragraphs.bounds[own[0]] + _CONTENTS_SHARE * paragraphs.size(own)
    first, entries = 0, np.cumsum(is_entry)
    for at in range(2, int(np.searchsorted(paragraphs.bounds[headings], limit))):
        restarts = labels[at] in labels[:2] and labels[at - 1] not in labels[:2]
        first = at if restarts and entries[at - 1] > 0.6 * at else first
    return [
        int(headings[at])
        for at in range(first, len(headings))
        if not (is_entry[at] and labels[at + 1 : at + 2] == [labels[at]])
    ]


def _unnamed(paragraphs: Paragraphs, own: Indices) -> list[int]:
    short = own[paragraphs.is_short[own]]
    numbered = short[[bool(_NUMERAL.match(paragraphs.text(at))) for at in short]]
    is_apparatus = paragraphs.opening[short] & (Word.MATTER | Word.NOTES) > 0
    for headings in (numbered, short[paragraphs.is_capitals[short] & ~is_apparatus]):
        lasting = headings[paragraphs.lengths(headings, own) >= _ENTRY_TOKENS]
        if len(lasting) >= _FEWEST_UNNAMED:
            return list(lasting.tolist())
    return []


def _marked(
    paragraphs: Paragraphs, own: Indices, marks: Sequence[Mapping[str, Any]]
) -> dict[int, str]:
    """A document's marked headings by paragraph. Those that follow each other are one heading."""
    tokens, labels = paragraphs.tokens, dict[int, str]()
    starts = tokens.start[paragraphs.bounds[own]]
    starts = (
        starts - tokens.text_bounds[np.searchsorted(tokens.text_bounds, starts[0], "right") - 1]
    )
    heading = last = -2
    for mark in marks:
        at = int(own[max(int(np.searchsorted(starts, mark["start"], "right")) - 1, 0)])
        heading, last = (heading if at == last + 1 else at), at
        labels[heading] = f"{labels.get(heading, '')} {mark['label']}".strip()
    return labels


def _title(paragraphs: Paragraphs, heading: int, is_last: bool) -> str:
    """The heading, with the next line if the heading is a mere number."""
    text = paragraphs.text(heading)
    if paragraphs.words[heading] <= 3 and not is_last and paragraphs.is_short[heading + 1]:
        text += " " + paragraphs.text(heading + 1)
    return " ".join(text.replace("_", "").split())


def _shortened(title: str) -> str:
    if len(title) <= _TITLE_CHARACTERS:
        return title
    return title[:_TITLE_CHARACTERS].rsplit(" ", 1)[0]
