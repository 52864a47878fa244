"""Searching sorted UTF-8 strings."""

import numpy as np
from numpy.typing import NDArray

from toposcope.core.arrays import Indices
from toposcope.core.compilation import compiled, inlined

type _Strings = tuple[Indices, NDArray[np.uint8]]  # Their bounds and their bytes.


@compiled
def bisect(known: _Strings, keys: _Strings) -> tuple[Indices, Indices]:
    """`numpy.searchsorted` for UTF-8 strings, on the left and on the right."""
    (bounds, data), (key_bounds, key_data) = known, keys
    first, last = np.empty(len(key_bounds) - 1, np.int64), np.empty(len(key_bounds) - 1, np.int64)
    size = len(bounds) - 1
    for key in range(len(first)):
        low, high, start, end = 0, size, key_bounds[key], key_bounds[key + 1]
        while low < high:
            middle = (low + high) // 2
            if _compare(data, bounds[middle], bounds[middle + 1], key_data, start, end) < 0:
                low = middle + 1
            else:
                high = middle
        while high < size and not _compare(
            data, bounds[high], bounds[high + 1], key_data, start, end
        ):
            high += 1
        first[key], last[key] = low, high
    return first, last


@inlined
def _compare(
    left: NDArray[np.uint8], low: int, high: int, right: NDArray[np.uint8], start: int, end: int
) -> int:
    for at in range(min(high - low, end - start)):
        if left[low + at] != right[start + at]:
            return -1 if left[low + at] < right[start + at] else 1
    return (high - low) - (end - start)
