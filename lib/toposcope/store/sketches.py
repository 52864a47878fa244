"""Whether two texts are versions of each other, from a small sample of their word pairs."""

import heapq
import re
import zlib
from itertools import pairwise

Sketch = frozenset[int]

SKETCHED_CHARACTERS = 10_000

_SIZE = 64
_ALIKE_SHARE = 0.5


def sketch_of(text: str) -> Sketch:
    """The smallest hashes of the word pairs at the start of a text (a bottom-k sketch)."""
    words = re.findall(rb"[\w\x80-\xff]+", text[:SKETCHED_CHARACTERS].lower().encode())
    return frozenset(heapq.nsmallest(_SIZE, set(map(zlib.crc32, map(b" ".join, pairwise(words))))))


def are_alike(first: Sketch, second: Sketch) -> bool:
    """Whether at least half of the shorter text's word pairs are in the longer one.

    >>> flash = sketch_of("Floods have closed the road to Bergen.")
    >>> are_alike(flash, sketch_of("Floods have closed the road to Voss, the police said today."))
    True
    >>> are_alike(flash, sketch_of("The price of cod has fallen in Bergen."))
    False
    """
    if full := [max(sketch) for sketch in (first, second) if len(sketch) == _SIZE]:
        limit = min(full)  # Only up to here does each sketch have all of its text's hashes.
        first, second = (frozenset(h for h in each if h <= limit) for each in (first, second))
    shared = len(first & second)
    return shared > 0 and shared >= _ALIKE_SHARE * min(len(first), len(second))
