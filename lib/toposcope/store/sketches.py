"""Whether two texts are versions of each other, by the word pairs that they share."""

import re
import zlib
from itertools import pairwise

import numpy as np

SKETCHED_CHARACTERS = 5_000

_ALIKE_SHARE = 0.5
# A long text holds some pairs of any very short one by chance.
_FEWEST_PAIRS, _SMALLEST_SHARE_OF_LONGER = 8, 0.2


def sketch_of(text: str) -> bytes:
    """The distinct word pairs at the start of a text, as hashes of four bytes."""
    words = re.findall(rb"[\w\x80-\xff]+", text[:SKETCHED_CHARACTERS].lower().encode())
    hashes = set(map(zlib.crc32, map(b" ".join, pairwise(words))))
    return np.array(sorted(hashes), np.uint32).tobytes()


def are_alike(first: bytes, second: bytes) -> bool:
    """Whether at least half of the shorter text's word pairs are in the longer one.

    >>> flash = sketch_of("Floods have closed the road to Bergen.")
    >>> are_alike(flash, sketch_of("Floods have closed the road to Voss, the police said today."))
    True
    >>> are_alike(flash, sketch_of("The price of cod has fallen in Bergen."))
    False
    """
    shorter, longer = (np.frombuffer(each, np.uint32) for each in sorted((first, second), key=len))
    shared = np.count_nonzero(longer.take(longer.searchsorted(shorter), mode="clip") == shorter)
    by_chance = min(_FEWEST_PAIRS, _SMALLEST_SHARE_OF_LONGER * len(longer))
    return bool(shared >= max(1, _ALIKE_SHARE * len(shorter), by_chance))
