"""The paragraphs of a batch of documents, and what can be seen of each at a glance."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from toposcope.core.arrays import Counts, Flags, Indices, Mask
from toposcope.resolver.narrative.vocabulary import look_up
from toposcope.tagging.tokens import Shape, Tokens

BOOK_TOKENS = 3000  # A shorter document has no front matter, and only chapters that say so.
HEADING_WORDS = 14


class Paragraphs(NamedTuple):
    tokens: Tokens
    bounds: Indices  # Each one's tokens.
    words: Counts
    is_short: Mask  # Whether it could be a heading or a dateline.
    is_capitals: Mask
    opening: Flags  # The `Word` bits of its first word.

    def text(self, at: int) -> str:
        first, end = self.bounds[at : at + 2]
        return self.tokens.text[self.tokens.start[first] : self.tokens.end[end - 1]]

    def lengths(self, starts: Indices | list[int], own: Indices) -> Counts:
        """The tokens from each of some of a document's paragraphs to the next, or to its end."""
        return np.diff(self.bounds[starts], append=self.bounds[own[-1] + 1])

    def size(self, own: Indices) -> int:
        return int(self.bounds[own[-1] + 1] - self.bounds[own[0]])


def read_paragraphs(tokens: Tokens, languages: pa.Array) -> Paragraphs:
    first, shape = np.flatnonzero(tokens.breaks == 2), tokens.shape
    doc = np.searchsorted(tokens.bounds, first, "right") - 1
    words, small, title = (
        np.add.reduceat(mask, first, dtype=np.int32)
        for mask in (shape != Shape.SIGN, shape == Shape.LOWER, shape == Shape.TITLE)
    )
    return Paragraphs(
        tokens,
        np.append(first, len(shape)),
        words,
        (words <= HEADING_WORDS) & (2 * small <= words),
        (small + title == 0) & (words > 0),
        look_up(tokens, languages, doc, first + (shape[first] == Shape.SIGN)),
    )
