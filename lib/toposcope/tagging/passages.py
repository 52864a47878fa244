"""Cutting documents into passages of a few hundred words."""

import numpy as np

from toposcope.compilation import compiled
from toposcope.ragged import Array
from toposcope.tagging.tokens import Shape, Tokens

_SENTENCE_ENDS = np.array([ord(sign) for sign in ".!?\u3002\u0964"], np.uint32)
_PARAGRAPH, _SENTENCE, _WORD = 3, 2, 1


def cut_passages(tokens: Tokens, in_name: Array, words: int) -> Array:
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


@compiled
def _cut(bounds: Array, is_word: Array, joints: Array, words: int) -> Array:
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
