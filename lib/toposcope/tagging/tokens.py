"""Tokens of a batch of texts, as flat arrays."""

import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from toposcope.core.arrays import Flags, Hashes, Indices, Mask
from toposcope.core.compilation import compiled, inlined
from toposcope.core.ragged import bounds_of


class Shape(IntEnum):
    LOWER = 0  # Words of scripts without case too.
    TITLE = 1
    UPPER = 2
    NUMBER = 3  # Anything with a digit in it.
    SIGN = 4


class Tokens(NamedTuple):
    """A token is a run of letters and digits, one ideograph, or one sign. `_` counts as a space.

    Offsets count code points in `text`, which is the batch's texts with a line break after each.
    """

    text: str
    codes: Flags  # The code points of `text`, in lower case.
    text_bounds: Indices  # Where each text starts in `text`.
    bounds: Indices  # Each text's tokens.
    start: Indices
    end: Indices
    hash: Hashes  # Of the token in lower case.
    shape: Flags
    breaks: Flags  # The line breaks just before the token: 0, 1, or 2 for a new paragraph.


_SPACE, _SMALL, _CAPITAL, _DIGIT, _SIGN, _IDEOGRAPH = range(6)
EMPTY_HASH, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_LINE_FEED = 10


def tokenize(texts: Sequence[str]) -> Tokens:
    text = "\n".join([*texts, ""])
    codes, classes = _classify(text)
    text_bounds = bounds_of([len(one) + 1 for one in texts])
    return Tokens(text, codes, text_bounds, *_scan(codes, classes, text_bounds))


def word_hashes(words: Sequence[str]) -> Hashes:
    """What `Tokens.hash` is for each of these words. Longer names get a hash in the same way."""
    codes, _ = _classify("".join(words))
    return _hash_all(codes, bounds_of([len(word) for word in words]))


def _classify(text: str) -> tuple[Flags, Flags]:
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    present = np.flatnonzero(_present(codes))
    table = np.zeros((present.max(initial=0) + 1, 2), np.uint32)
    table[present] = np.reshape([_describe(code) for code in present.tolist()], (-1, 2))
    return _translate(codes, table)


@cache
def _describe(code: int) -> tuple[int, int]:
    """A character's lower case and its class."""
    character = chr(code)
    category = unicodedata.category(character)
    if character.isspace() or character == "_" or category == "Cc" or code == 0xFEFF:
        kind = _SPACE
    elif category == "Lo" and unicodedata.east_asian_width(character) == "W" and code > 0x2E80:
        kind = _SMALL if "HANGUL" in unicodedata.name(character, "") else _IDEOGRAPH
    elif category[0] in "LM" and not 0xFE00 <= code <= 0xFE0F:
        kind = _CAPITAL if category in ("Lu", "Lt") else _SMALL
    else:
        kind = _DIGIT if category == "Nd" else _SIGN
    return ord(character.lower()[0]), kind


@compiled
def _present(codes: Flags) -> Mask:
    present = np.zeros(codes.max() + 1 if len(codes) else 0, np.bool_)
    for code in codes:
        present[code] = True
    return present


@compiled
def _translate(codes: Flags, table: Hashes) -> tuple[Flags, Flags]:
    lower, classes = np.empty(len(codes), np.uint32), np.empty(len(codes), np.uint8)
    for at, code in enumerate(codes):
        lower[at], classes[at] = table[code, 0], table[code, 1]
    return lower, classes


@compiled
def _scan(
    codes: Flags, classes: Flags, text_bounds: Indices
) -> tuple[Indices, Indices, Indices, Hashes, Flags, Flags]:
    # Room for the worst case costs nothing: the pages that are never written are never mapped.
    start, end = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    hashes = np.empty(len(codes), np.uint64)
    shape, breaks = np.empty(len(codes), np.uint8), np.empty(len(codes), np.uint8)
    bounds = np.zeros(len(text_bounds), np.int64)
    count = 0
    for text in range(len(text_bounds) - 1):
        at, lines = text_bounds[text], 2
        while at < text_bounds[text + 1]:
            if classes[at] == _SPACE:
                lines += codes[at] == _LINE_FEED
                at += 1
                continue
            stop, shape[count] = _token_at(classes, at)
            start[count], end[count] = at, stop
            hashes[count] = extend_hash(EMPTY_HASH, codes, at, stop)
            breaks[count] = min(lines, 2)
            at, lines, count = stop, 0, count + 1
        bounds[text + 1] = count
    return bounds, start[:count], end[:count], hashes[:count], shape[:count], breaks[:count]


@inlined
def _token_at(classes: Flags, at: int) -> tuple[int, int]:
    """Where the token that starts here ends, and its shape."""
    stop, seen = at + 1, 1 << classes[at]
    if classes[at] <= _DIGIT:
        while _SMALL <= classes[stop] <= _DIGIT:
            stop, seen = stop + 1, seen | 1 << classes[stop]
    if seen & 1 << _DIGIT:
        shape = Shape.NUMBER.value
    elif classes[at] == _CAPITAL:
        shape = Shape.TITLE.value if seen & 1 << _SMALL else Shape.UPPER.value
    else:
        shape = Shape.SIGN.value if classes[at] == _SIGN else Shape.LOWER.value
    return stop, shape


@inlined
def extend_hash(value: np.uint64, codes: Flags, start: int, end: int) -> np.uint64:
    """The FNV-1a hash of whatever has the hash `value`, followed by `codes[start:end]`."""
    for at in range(start, end):
        value = (value ^ np.uint64(codes[at])) * _FNV_PRIME
    return value


@compiled
def _hash_all(codes: Flags, bounds: Indices) -> Hashes:
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for word in range(len(hashes)):
        hashes[word] = extend_hash(EMPTY_HASH, codes, bounds[word], bounds[word + 1])
    return hashes
