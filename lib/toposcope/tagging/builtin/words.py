"""Tokens as the network reads them, with broken words mended."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from toposcope.core.arrays import Flags, Hashes, Indices
from toposcope.core.compilation import compiled, inlined
from toposcope.tagging.tokens import EMPTY_HASH, Shape, Tokens, extend_hash


class Gap(IntEnum):
    """What stands before a word."""

    NONE = 0
    SPACE = 1
    WRAP = 2  # The end of a line that is as long as those of hard-wrapped prose.
    LINE = 3  # Any other end of a line, or the space between columns.
    PARAGRAPH = 4


class Words(NamedTuple):
    bounds: Indices  # Each text's words.
    start: Indices
    end: Indices
    shape: Flags
    gap: Flags
    form: Indices  # A number that the batch's words share if they differ only in letter case.
    form_hash: Hashes  # For each form, its `Tokens.hash`...
    form_word: Indices  # ...and its first word.


_WRAPPED_LINE = 50, 100
_HYPHEN, _OPENING, _CLOSING, _LOST_LETTER = map(ord, "-[]•")
_LINE_END_HYPHENS = tuple(map(ord, "¬\xad⸗"))
_ACCENTS = tuple(map(ord, "=)'`:.^~"))


def words_of(tokens: Tokens) -> Words:
    bounds, start, end, hashes, shape, gap = _mend(tokens)
    form, form_word = number_hashes(hashes)
    return Words(bounds, start, end, shape, gap, form, hashes[form_word], form_word)


@compiled
def _mend(tokens: Tokens) -> tuple[Indices, Indices, Indices, Hashes, Flags, Flags]:
    """Make one word of "Liver-\\npool", "Winter¬ thur" and "K[=u]m", and find each one's `Gap`."""
    codes, start, end, breaks = tokens.codes, tokens.start, tokens.end, tokens.breaks
    shape, bounds = tokens.shape, np.zeros_like(tokens.bounds)
    new_start, new_end, hashes = np.empty_like(start), np.empty_like(end), tokens.hash.copy()
    new_shape, gap = np.empty_like(shape), np.empty_like(breaks)
    count = 0
    for text in range(len(bounds) - 1):
        token, stop, line = tokens.bounds[text], tokens.bounds[text + 1], 0
        while token < stop:
            space = start[token] - end[token - 1]
            if breaks[token]:
                wrapped = _WRAPPED_LINE[0] <= end[token - 1] - line <= _WRAPPED_LINE[1]
                gap[count] = Gap.PARAGRAPH.value if breaks[token] == 2 else Gap.LINE.value - wrapped
                line = start[token]
            elif space > 3 or codes[start[token] - 1] == 9:
                gap[count] = Gap.LINE.value
            else:
                gap[count] = space > 0 and shape[token] != Shape.SIGN.value
            new_start[count], new_shape[count] = start[token], shape[token]
            hashes[count], last = tokens.hash[token], token
            sign = token + (shape[token] != Shape.SIGN.value)
            if sign < stop and shape[sign] == Shape.SIGN.value and _may_join(codes[start[sign]]):
                last, hashes[count], new_shape[count] = _whole_word(tokens, token, stop)
                line = start[last] if last > token and breaks[last] else line
            new_end[count] = end[last]
            token, count = last + 1, count + 1
        bounds[text + 1] = count
    starts, ends = new_start[:count], new_end[:count]
    return bounds, starts, ends, hashes[:count], new_shape[:count], gap[:count]


@inlined
def _may_join(sign: int) -> bool:
    return sign > 127 or np.int64(sign) in (_HYPHEN, _OPENING)


@compiled
def _whole_word(tokens: Tokens, first: int, stop: int) -> tuple[int, np.uint64, int]:
    """The last token of the word that starts here, and the hash and shape of its letters."""
    codes, start, end, shapes = tokens.codes, tokens.start, tokens.end, tokens.shape
    token, value, shape = first, EMPTY_HASH, -1
    while token < stop:
        last = token - 1
        touches = token == first or start[token] == end[last]
        if touches and token + 3 < stop and _is_accented(codes, start[token]):
            letters, last = token + 1 + (shapes[token + 1] == Shape.SIGN.value), token + 3
        elif token == first or (
            touches and codes[end[last] - 1] == _CLOSING and shapes[token] <= Shape.UPPER.value
        ):
            letters, last = token, token
        elif (
            token + 1 < stop
            and shape <= Shape.TITLE.value
            and shapes[token + 1] == Shape.LOWER.value
            and _breaks_word(
                codes[start[token]], tokens.breaks[token + 1], start[token + 1] - end[last]
            )
        ):
            letters, last = token + 1, token + 1
        else:
            break
        value, token = extend_hash(value, codes, start[letters], end[letters]), last + 1
        if shape < 0:
            shape = shapes[letters]
        elif shape == Shape.UPPER.value and shapes[letters] == Shape.LOWER.value:
            shape = Shape.TITLE.value
        if shape > Shape.UPPER.value:
            break
    return token - 1, value, shape


@inlined
def _is_accented(codes: Flags, at: int) -> bool:
    """Whether a transcriber's "[=a]" or "[a.]" starts here."""
    if codes[at] != _OPENING or codes[at + 3] != _CLOSING:
        return False
    low, high = min(codes[at + 1], codes[at + 2]), max(codes[at + 1], codes[at + 2])
    letter, accent = (low, high) if high == ord("~") else (high, low)
    return ord("a") <= letter <= ord("z") and np.int64(accent) in _ACCENTS


@inlined
def _breaks_word(sign: int, breaks: int, width: int) -> bool:
    if sign == _HYPHEN:
        return breaks == 1
    return (
        width == 1 if sign == _LOST_LETTER else breaks < 2 and np.int64(sign) in _LINE_END_HYPHENS
    )


@compiled
def number_hashes(hashes: Hashes) -> tuple[Indices, Indices]:
    """A number for each hash that equal ones share, and the first position of each number."""
    size = 16
    while size < 1.25 * len(hashes):
        size *= 2
    slots = np.zeros(size, np.int32)  # One more than the number, so that 0 is an empty slot.
    number, first = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
    known, count = np.empty_like(hashes), 0
    for word in range(len(hashes)):
        slot = np.int64(hashes[word] ^ hashes[word] >> np.uint64(32)) & size - 1
        while slots[slot] and known[slots[slot] - 1] != hashes[word]:
            slot = slot + 1 & size - 1
        if not slots[slot]:
            known[count], first[count] = hashes[word], word
            slots[slot] = count = count + 1
        number[word] = slots[slot] - 1
    return number, first[:count]
