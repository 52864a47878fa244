"""What the words around a mention say about it."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from toposcope import languages
from toposcope.core.arrays import Counts, Flags, Hashes, Indices, Mask
from toposcope.resolver.candidates import KINDS
from toposcope.tagging.passages import in_listing
from toposcope.tagging.tokens import Shape, Tokens, word_hashes


class Link(IntEnum):
    """What stands between a mention and its partner, which is mostly the next one."""

    NONE = 0
    COMMA = 1  # "Paris, Texas", "Paris (Texas)" and "Paris Tex." alike.
    LIST = 2  # "and", "or"
    WITHIN = 3  # "in", "near", or a postcode.
    DESCRIPTION = 4  # "is a town in"
    ROUTE = 5  # "to"


_LONGEST_BRACKET, _LONGEST_DESCRIPTION, _LONGEST_POSTCODE, _PERIOD_WINDOW = (
    60,
    20,
    5,
    100,
)  # Tokens.


class Spans(NamedTuple):
    """Each mention takes up the tokens `first` to `after`, exclusive."""

    doc: Indices
    first: Indices
    after: Indices


class _Reader:
    """Tests of one token for each mention. A position outside its document passes none."""

    def __init__(self, tokens: Tokens, doc: Indices, codes: Sequence[str]) -> None:
        self.tokens, self.first, self.end = tokens, tokens.bounds[doc], tokens.bounds[doc + 1]
        self._hashes, self._shapes = (
            np.append(tokens.hash, np.uint64(0)),
            np.append(tokens.shape, np.uint8(Shape.SIGN)),
        )
        self._in = {code: (np.array(codes) == code)[doc] for code in set(codes)}

    def hash(self, positions: Indices) -> Hashes:
        return self._hashes[self._inside(positions)]

    def shape(self, positions: Indices) -> Flags:
        return self._shapes[self._inside(positions)]

    def sign(self, positions: Indices, signs: str) -> Mask:
        return _is_among(self.hash(positions), _hashes(*signs))

    def cue(self, positions: Indices, key: str) -> Mask:
        """Whether each is under `cues.KEY` in its language, or in any if that has no such key."""
        hashes, found = self.hash(positions), np.zeros(len(positions), bool)
        for code, own in self._in.items():
            words = languages.words(f"cues.{key}", code) or languages.words(f"cues.{key}")
            found[own] = _is_among(hashes[own], _hashes(*words))
        return found

    def _inside(self, positions: Indices) -> Indices:
        return np.where((positions >= self.first) & (positions < self.end), positions, -1)


def read_cues(
    tokens: Tokens, spans: Spans, demonym: Mask, codes: Sequence[str]
) -> dict[str, Flags | Mask]:
    """Columns for the mentions. `codes` are the documents' languages."""
    (doc, first, after), read = spans, _Reader(tokens, spans.doc, codes)
    described, container = _described(read, spans)
    link, listed = _links(read, spans, described), in_listing(tokens, doc, first)
    is_personal = _is_personal(doc, read.hash(first), read.cue(first - 1, "locatives"))
    ends_phrase = read.cue(after, "phrase_ends") | read.sign(after, ".,;:)")
    return _kinds(read, spans) | {
        "link": link,
        "to_partner": np.where(link == Link.DESCRIPTION, container - np.arange(len(doc)), 1),
        # "The Hudson" is a river, but "the Hudson office" is in a town.
        "after_the": read.cue(first - 1, "before_features") & ends_phrase,
        "has_article": read.cue(first - 1, "before_features") | read.cue(first, "before_features"),
        "after_at": read.cue(first - 1, "before_towns"),
        "described": described,
        "of_several": read.cue(after, "plurals") | read.cue(first - 2, "plurals"),
        "ancient_words": _ancient_words(read, first),
        "listed": listed,
        "aside": listed | (is_personal & ~demonym),  # It says nothing about where the text is set.
    }


def _links(read: _Reader, spans: Spans, described: Mask) -> Flags:
    doc, first, after = spans
    start = after + read.sign(after, ".")
    gap = np.where(np.roll(doc, -1) == doc, np.roll(first, -1) - start, -1)
    is_short, last = (gap >= 1) & (gap <= 3), start + gap - 1
    last -= read.cue(last, "before_features")
    is_code, has_number = (gap <= _LONGEST_POSTCODE) & (start == after), np.zeros(len(doc), bool)
    for step in range(_LONGEST_POSTCODE):
        shape = read.shape(np.where(step < gap, start + step, -1))
        has_number |= shape == Shape.NUMBER
        is_code &= ~np.isin(shape, (Shape.LOWER, Shape.TITLE)) & ~(
            read.sign(start + step, ".;:") & (step < gap)
        )
    links = {
        Link.COMMA: ((gap == 0) & (start == after)) | ((gap == 1) & read.sign(start, ",(")),
        Link.DESCRIPTION: described,
        Link.LIST: is_short & (read.cue(last, "conjunctions") | read.sign(last, "&")),
        Link.WITHIN: (is_short & read.cue(last, "within")) | (is_code & has_number),
        Link.ROUTE: is_short & (last == start) & read.cue(last, "onward"),
    }
    return np.select(list(links.values()), list(links)).astype(np.int8)


def _kinds(read: _Reader, spans: Spans) -> dict[str, Flags]:
    """The kind that is said beside each name, in it, or hinted at: its place in `KINDS`, or 0."""
    _, first, after = spans
    opener = first - 1 - read.cue(first - 1, "of")
    said, named, hinted = [], [], []
    kinds = list(languages.by_language("cues.kinds")["en"])
    for kind in kinds:
        words = f"kinds.{kind}"
        # "Ohio city" is a city in Ohio; only "the city of" says that the name is a town's.
        follows, is_opened = (
            (read.cue(after, words), True) if kind != "town" else (False, opener < first - 1)
        )
        said.append(follows | (read.cue(opener, words) & is_opened))
        named.append((read.cue(after - 1, words) | read.cue(first, words)) & (after - first > 1))
        hinted.append(
            read.cue(opener, f"hints.before_{kind}") | read.cue(after, f"hints.after_{kind}")
        )
    columns = {"kind": said, "named_kind": named, "hinted_kind": hinted}
    return {
        name: np.select(found, [KINDS.index(kind) for kind in kinds]).astype(np.int8)
        for name, found in columns.items()
    }


def _ancient_words(read: _Reader, first: Indices) -> Counts:
    """How many words around each mention speak of antiquity."""
    hashes, wanted = read.tokens.hash, _hashes(*languages.words("cues.ancient"))
    sieve = np.zeros(1 << 16, bool)  # Much quicker than testing every token against every word.
    sieve[wanted.astype(np.uint16)] = True
    likely = np.flatnonzero(sieve[hashes.astype(np.uint16)])
    found = likely[np.isin(hashes[likely], wanted)]
    low, high = (
        np.maximum(first - _PERIOD_WINDOW, read.first),
        np.minimum(first + _PERIOD_WINDOW, read.end),
    )
    return (np.searchsorted(found, high) - np.searchsorted(found, low)).astype(np.int16)


def _is_personal(doc: Indices, name: Hashes, is_located: Mask) -> Mask:
    """Whether a document keeps using a name but is hardly ever at, in or from it.

    A guide called Bombay must not move a book about Africa to India.
    """
    _, scope, uses = np.unique(
        name + doc.astype(np.uint64), return_inverse=True, return_counts=True
    )
    return np.asarray(((uses >= 25) & (np.bincount(scope, is_located) < 0.08 * uses))[scope])


def _described(read: _Reader, spans: Spans) -> tuple[Mask, Indices]:
    """Whether the text goes on to say what and where the place is: "Ely (...) is a city in X".

    The second array has the position of X among the mentions.
    """

    hashes = read.tokens.hash

    def next_of(sign: str, positions: Indices) -> Indices:
        found = np.flatnonzero(hashes == _hashes(sign)[0])
        return np.append(found, len(hashes))[np.searchsorted(found, positions)]

    verb = spans.after
    for opening, closing in zip("/([", "/)]", strict=True):  # A pronunciation, a name, a note.
        closed = next_of(closing, verb + 1) + 1
        verb = np.where(read.sign(verb, opening) & (closed - verb < _LONGEST_BRACKET), closed, verb)
    is_defined = (read.cue(verb, "copulas") | read.sign(verb, ",")) & read.cue(verb + 1, "articles")
    is_named = np.any([read.cue(verb + step, "nouns") for step in range(2, 8)], axis=0)
    container = np.searchsorted(spans.first, verb)
    position = np.append(spans.first, len(hashes))[container]
    is_placed = position < np.minimum(next_of(".", verb), verb + _LONGEST_DESCRIPTION)
    is_placed &= np.any([read.cue(position - step, "placings") for step in range(1, 5)], axis=0)
    return is_defined & is_named & is_placed & (position < read.end), container


@cache
def _hashes(*words: str) -> Hashes:
    return np.sort(word_hashes(words)) if words else np.zeros(0, np.uint64)


def _is_among(hashes: Hashes, ordered: Hashes) -> Mask:
    """`np.isin`, without the set-up that would be most of a short text's time."""
    return np.asarray(ordered.searchsorted(hashes) < ordered.searchsorted(hashes, "right"))
