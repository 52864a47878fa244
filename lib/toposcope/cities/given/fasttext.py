"""fastText's binary models, where a vector is the mean of a word's row and its n-grams' rows."""

import struct
from collections.abc import Callable
from io import BufferedReader
from typing import Any

import numpy as np

from toposcope.cities.given.spellings import Spellings
from toposcope.core.arrays import Floats
from toposcope.core.errors import InputError

MAGIC = struct.pack("<i", 793712314)
_WORDS_PER_LOOK = 100_000
_AFTER_A_WORD = 10  # Its closing zero, its count and its type.


def scan(stream: BufferedReader, spellings: Spellings) -> Callable[[Any], Floats]:
    """Show every word to `spellings`, then read only the rows that the words it kept need."""
    _, version, dimensions, *_, model, buckets, shortest, longest, _, _ = _unpack(stream, "<14id")
    entries, words, _, _, pruned = _unpack(stream, "<3i2q")
    if version == 11 and model == 3:  # Old classifiers have no n-grams, whatever they state.
        longest = 0
    for first in range(0, entries, _WORDS_PER_LOOK):
        batch = [_word(stream) for _ in range(min(_WORDS_PER_LOOK, entries - first))]
        batch = batch[: max(words - first, 0)]  # A classifier's labels come last.
        spellings.watch(batch, list(enumerate(batch, first)).__getitem__)
    if pruned >= 0 or _unpack(stream, "<?2q")[0]:
        raise InputError("it is a quantised fastText model; give the .bin or .vec file instead")

    rows = {
        (row, word): [
            row,
            *(words + h % buckets for h in _hashes(word, shortest, longest) if buckets),
        ]
        for row, word in spellings.handles()
    }
    start, vectors = stream.tell(), {}
    for row in sorted({row for own in rows.values() for row in own}):
        stream.seek(start + 4 * dimensions * row)
        vectors[row] = np.array(_unpack(stream, f"<{dimensions}f"))
    return lambda handle: np.mean([vectors[row] for row in rows[handle]], axis=0)


def _unpack(stream: BufferedReader, layout: str) -> tuple[Any, ...]:
    try:
        return struct.unpack(layout, stream.read(struct.calcsize(layout)))
    except struct.error:
        raise InputError("it is cut short") from None


def _word(stream: BufferedReader) -> str:
    data = stream.read(_AFTER_A_WORD)
    while (end := data.find(b"\0")) < 0:
        data += _unpack(stream, f"{_AFTER_A_WORD}s")[0]
    stream.read(end + _AFTER_A_WORD - len(data))
    return data[:end].decode(errors="replace")


def _hashes(word: str, shortest: int, longest: int) -> list[int]:
    """FNV-1a of each n-gram, with bytes taken as signed, as fastText takes them."""
    padded, hashes = f"<{word}>", []
    for length in range(max(shortest, 1), min(longest, len(padded)) + 1):
        edge = length == 1  # A bracket alone is no n-gram.
        for start in range(edge, len(padded) - length + 1 - edge):
            value = 2166136261
            for byte in memoryview(padded[start : start + length].encode()).cast("b"):
                value = (value ^ byte) * 16777619 & 0xFFFFFFFF
            hashes.append(value)
    return hashes
