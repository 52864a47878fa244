"""Cutting documents into passages of a few hundred words."""

import numpy as np

from toposcope import languages
from toposcope.core.arrays import Counts, Flags, Indices, Mask
from toposcope.core.compilation import compiled
from toposcope.core.ragged import bounds_of
from toposcope.tagging.tokens import Shape, Tokens, word_hashes

_SENTENCE_ENDS = np.array([ord(sign) for sign in ".!?\u3002\u0964"], np.uint32)
_PARAGRAPH, _SENTENCE, _WORD = 3, 2, 1
_HEADINGS = languages.words("listing_headings")
_DASHES = np.array([ord(sign) for sign in "-\u2013\u2014"], np.uint32)
_WINDOW = 40  # In tokens.


def cut_passages(tokens: Tokens, in_name: Mask, words: int) -> Indices:
    """The first token of each passage. No cut falls on a token for which `in_name` is true.

    A passage ends with a paragraph once it has 0.6 times `words` words, with a sentence once it has
    `words`, and anywhere at twice that. A short remainder joins the passage before it.
    """
    is_word = tokens.shape != Shape.SIGN
    joints = np.where(tokens.breaks == 2, _PARAGRAPH, is_word * _WORD).astype(np.uint8)
    stops = np.flatnonzero(~is_word[:-1])
    stops = stops[np.isin(tokens.codes[tokens.start[stops]], _SENTENCE_ENDS)]
    stops = stops[(tokens.end[stops] < tokens.start[stops + 1]) & (joints[stops + 1] == _WORD)]
    joints[stops + 1] = _SENTENCE
    joints[in_name] = 0
    return _cut(tokens.bounds, is_word, joints, words)


def in_listing(tokens: Tokens, doc: Indices, positions: Indices) -> Mask:
    """Whether each of these tokens is in an index, a table of contents or a table of figures."""
    words, numbers = bounds_of(tokens.shape != Shape.SIGN), bounds_of(tokens.shape == Shape.NUMBER)
    small = bounds_of(tokens.shape == Shape.LOWER)
    low = np.maximum(positions - _WINDOW, tokens.bounds[doc])
    high = np.minimum(positions + _WINDOW, tokens.bounds[doc + 1])
    around = np.maximum(words[high] - words[low], _WINDOW // 2)
    listed = (numbers[high] - numbers[low] > 0.3 * around) & (
        small[high] - small[low] < 0.4 * around
    )
    if len(headings := _headings(tokens)):
        # A listing runs from its heading to the next line of prose, or to the end of the text.
        ends = np.union1d(_prose_lines(tokens, words, numbers, small), tokens.bounds)
        end = ends[np.searchsorted(ends, headings, "right")]
        latest = np.searchsorted(headings, positions) - 1
        listed |= (latest >= 0) & (positions < end[latest])
    return np.asarray(listed)


def _headings(tokens: Tokens) -> Indices:
    """Words such as "Contents" that end a short line."""
    found = np.flatnonzero(np.isin(tokens.hash, word_hashes(_HEADINGS)))
    found = found[tokens.shape[found] != Shape.LOWER]
    breaks, signs = np.append(tokens.breaks, [2, 2]), np.append(tokens.shape == Shape.SIGN, False)
    ends_line = (breaks[found + 1] > 0) | (signs[found + 1] & (breaks[found + 2] > 0))
    starts_line = breaks[np.maximum(found[:, None] - np.arange(3), 0)].any(axis=1)
    return found[ends_line & starts_line]


def _prose_lines(tokens: Tokens, words: Counts, numbers: Counts, small: Counts) -> Indices:
    """The first token of each line that reads like prose. The arrays are running counts."""
    lines = np.flatnonzero(tokens.breaks)
    ends = np.minimum(
        lines + _WINDOW, tokens.bounds[np.searchsorted(tokens.bounds, lines, "right")]
    )
    dashes = bounds_of(np.isin(tokens.codes[tokens.start], _DASHES))
    is_long = np.diff(lines, append=len(tokens.breaks) + 7) >= 7
    is_small = small[ends] - small[lines] > 0.65 * (words[ends] - words[lines])
    is_plain = (dashes[ends] - dashes[lines] < 3) & (numbers[ends] - numbers[lines] < 3)
    return np.asarray(lines[is_long & is_small & is_plain])


@compiled
def _cut(bounds: Indices, is_word: Mask, joints: Flags, words: int) -> Indices:
    needed = (np.inf, 2.0 * words, 1.0 * words, 0.6 * words)
    firsts = np.empty(len(is_word), np.int64)
    count = 0
    for text in range(len(bounds) - 1):
        length, left = 0, is_word[bounds[text] : bounds[text + 1]].sum()
        for token in range(bounds[text], bounds[text + 1]):
            if token == bounds[text] or (length >= needed[joints[token]] and left >= 0.3 * words):
                firsts[count], count, length = token, count + 1, 0
            length += is_word[token]
            left -= is_word[token]
    return firsts[:count].copy()
