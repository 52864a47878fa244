"""What the words around a mention say about it."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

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


# Each kind of place with the words that say so: after its name, or before it with or without "of".
KIND_WORDS = {
    "town": "city town village stadt dorf cidade vila",
    "state": "state states province provinces territory prefecture provinz província estado",
    "county": "county counties parish parishes",
    "river": "river rivers fluss rio",
    "lake": "lake lakes lago",
    "island": "island islands isle insel ilha",
    "mountain": "mount mountain mountains range",
}
KINDS = ("", *KIND_WORDS)
_DESCRIPTIONS = "a an the one both located situated ein eine uma um"
_LOCATIVES = "at in into from near the towards through reached left nach bei aus im em no na para"
_PLACINGS = "in of on near within im am bei der des do da de em no na"
_NOUNS = (
    "city town village suburb hamlet community place municipality borough township parish seat "
    "settlement neighborhood neighbourhood locality district commune capital area cdp county ward "
    "stadt gemeinde dorf ortsteil cidade município vila freguesia"
)
_LONGEST_BRACKET, _LONGEST_DESCRIPTION = 60, 20  # In tokens.
_PHRASE_ENDS = ". , ; : ) and or to at in into for from by is was were with on near which we i"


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
        Link.LIST: is_short & among(before_next, "and or & und oder e ou"),
        Link.WITHIN: is_short & among(before_next, "in near bei im em"),
    }
    opener = first - 1 - among(first - 1, "of de do da")
    kinds = [among(after, words) | among(opener, words) for words in KIND_WORDS.values()]
    # "Ohio city" is a city in Ohio; only "the city of" says that the name is a town's.
    kinds[0] &= among(opener, KIND_WORDS["town"]) & (opener < first - 1)
    listed = in_listing(tokens, doc, first)
    is_personal = _is_personal(doc, hashes[first], among(first - 1, _LOCATIVES))
    return {
        "link": np.select(list(links.values()), list(links)).astype(np.int8),
        "to_partner": np.where(described & ~links[Link.COMMA], container - np.arange(len(doc)), 1),
        "kind": np.select(kinds, range(1, len(KINDS))).astype(np.int8),
        # "The Hudson" is a river, but "the Hudson office" is in a town.
        "after_the": among(first - 1, "the") & among(after, _PHRASE_ENDS),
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
    is_defined = among(verb, "is was , ist war é foi") & among(verb + 1, _DESCRIPTIONS)
    is_named = np.any([among(verb + step, _NOUNS) for step in range(2, 8)], axis=0)
    container = np.searchsorted(first, verb)
    position = np.append(first, len(tokens.hash))[container]
    is_placed = position < np.minimum(next_of(".", verb), verb + _LONGEST_DESCRIPTION)
    is_placed &= np.any([among(position - step, _PLACINGS) for step in range(1, 5)], axis=0)
    return is_defined & is_named & is_placed & (position < ends), container


@cache
def _hashes(words: str) -> Hashes:
    return word_hashes(words.split())
