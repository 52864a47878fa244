"""What the words around a mention say about it."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from toposcope import languages
from toposcope.core.arrays import Flags, Hashes, Indices, Mask
from toposcope.tagging.passages import in_listing
from toposcope.tagging.tokens import Tokens, word_hashes


class Link(IntEnum):
    """What stands between a mention and its partner, which is mostly the next one."""

    NONE = 0
    COMMA = 1  # "Paris, Texas", "Paris (Texas)" and "Paris Tex." alike.
    LIST = 2  # "and", "or"
    WITHIN = 3  # "in", "near"
    DESCRIPTION = 4  # "is a town in"


KINDS = ("", *languages.by_language("cues.kinds")["en"])
_LONGEST_BRACKET, _LONGEST_DESCRIPTION = 60, 20  # In tokens.


class Spans(NamedTuple):
    """Each mention takes up the tokens `first` to `after`, exclusive."""

    doc: Indices
    first: Indices
    after: Indices


def read_cues(tokens: Tokens, spans: Spans, demonym: Mask) -> dict[str, Flags | Mask]:
    """Columns for the mentions."""
    (doc, first, after), hashes = spans, np.append(tokens.hash, np.uint64(0))

    def among(positions: Indices, words: str) -> Mask:
        inside = (positions >= tokens.bounds[doc]) & (positions < tokens.bounds[doc + 1])
        return (hashes[np.where(inside, positions, -1), None] == _hashes(words)).any(axis=1)

    gap_start = after + among(after, ".")
    gap = np.where(np.roll(doc, -1) == doc, np.roll(first, -1) - gap_start, -1)
    is_short, before_next = (gap >= 1) & (gap <= 3), gap_start + gap - 1
    before_next -= among(before_next, "the")
    described, container = _described(tokens, spans, among)
    links = {
        Link.COMMA: ((gap == 0) & (gap_start == after)) | ((gap == 1) & among(gap_start, ", (")),
        Link.DESCRIPTION: described,
        Link.LIST: is_short & among(before_next, _cue("conjunctions") + " &"),
        Link.WITHIN: is_short & among(before_next, _cue("within")),
    }
    opener = first - 1 - among(first - 1, _cue("of"))
    kind_words = [_cue(f"kinds.{kind}") for kind in KINDS[1:]]
    kinds = [among(after, words) | among(opener, words) for words in kind_words]
    # "Ohio city" is a city in Ohio; only "the city of" says that the name is a town's.
    kinds[0] &= among(opener, _cue("kinds.town")) & (opener < first - 1)
    listed = in_listing(tokens, doc, first)
    is_personal = _is_personal(doc, hashes[first], among(first - 1, _cue("locatives")))
    return {
        "link": np.select(list(links.values()), list(links)).astype(np.int8),
        "to_partner": np.where(described & ~links[Link.COMMA], container - np.arange(len(doc)), 1),
        "kind": np.select(kinds, range(1, len(KINDS))).astype(np.int8),
        # "The Hudson" is a river, but "the Hudson office" is in a town.
        "after_the": among(first - 1, "the") & among(after, _cue("phrase_ends") + " . , ; : )"),
        "after_at": among(first - 1, "at"),
        "described": described,
        "listed": listed,
        "aside": listed | (is_personal & ~demonym),  # It says nothing about where the text is set.
    }


def _is_personal(doc: Indices, name: Hashes, is_located: Mask) -> Mask:
    """Whether a document keeps using a name but is hardly ever at, in or from it.

    A guide called Bombay must not move a book about Africa to India.
    """
    _, scope, uses = np.unique(
        name + doc.astype(np.uint64), return_inverse=True, return_counts=True
    )
    return np.asarray(((uses >= 25) & (np.bincount(scope, is_located) < 0.08 * uses))[scope])


def _described(
    tokens: Tokens, spans: Spans, among: Callable[[Indices, str], Mask]
) -> tuple[Mask, Indices]:
    """Whether the text goes on to say what and where the place is: "Ely (...) is a city in X".

    The second array has the position of X among the mentions.
    """

    def next_of(sign: str, positions: Indices) -> Indices:
        found = np.flatnonzero(tokens.hash == _hashes(sign)[0])
        return np.append(found, len(tokens.hash))[np.searchsorted(found, positions)]

    first, verb, ends = spans.first, spans.after, tokens.bounds[spans.doc + 1]
    for opening, closing in zip("/([", "/)]", strict=True):  # A pronunciation, a name, a note.
        closed = next_of(closing, verb + 1) + 1
        verb = np.where(among(verb, opening) & (closed - verb < _LONGEST_BRACKET), closed, verb)
    is_defined = among(verb, _cue("copulas") + " ,") & among(verb + 1, _cue("articles"))
    is_named = np.any([among(verb + step, _cue("nouns")) for step in range(2, 8)], axis=0)
    container = np.searchsorted(first, verb)
    position = np.append(first, len(tokens.hash))[container]
    is_placed = position < np.minimum(next_of(".", verb), verb + _LONGEST_DESCRIPTION)
    is_placed &= np.any([among(position - step, _cue("placings")) for step in range(1, 5)], axis=0)
    return is_defined & is_named & is_placed & (position < ends), container


def _cue(key: str) -> str:
    return " ".join(languages.words(f"cues.{key}"))


@cache
def _hashes(words: str) -> Hashes:
    return word_hashes(words.split())
