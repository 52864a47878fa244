"""How unlikely one name is as another's spelling: an edit distance with learnt costs.

A rule rewrites one or two letters as one or two others, as in Brill and Moore (2000). Its cost is
minus the logarithm of how often it applies where those letters are written, among the gazetteer's
own alternate names. `tools/gazetteer/spelling.py` counts them.
"""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from toposcope.core.arrays import Floats
from toposcope.core.compilation import compiled, inlined
from toposcope.gazetteer.embedded import DATA, StringBuffers, string_buffers

EDGE = "_"  # Stands before and after a name in a rule.
LONGEST = 24  # Letters in a name that is respelt.

_LETTERS = 32
_NUMBERS = np.full(256, 28)  # 0 is no letter, and 28 any that has no rules.
_NUMBERS[list(f"{EDGE}abcdefghijklmnopqrstuvwxyz".encode())] = np.arange(1, 28)


def spelling_costs(written: pa.Array, known: pa.Array, limit: float) -> Floats:
    """The cost in nats of reading each written key as the known one; infinite past the limit.

    >>> cheap, dear = spelling_costs(pa.array(["amoor"] * 2), pa.array(["amur", "amar"]), 20)
    >>> bool(0 < cheap < dear)
    True
    """
    return _costs(string_buffers(written), string_buffers(known), _rules(), float(limit))


@cache
def _rules() -> Floats:
    """The cost of each rule, by the numbers of its written and its known letters."""

    def number(letters: str) -> int:
        first, last = [0, *_NUMBERS[list(letters.encode())]][-2:]
        return int(first * _LETTERS + last)

    costs = np.full((_LETTERS**2, _LETTERS**2), np.inf, np.float32)
    costs[np.arange(28), np.arange(28)] = 0
    rules = pq.ParquetFile(DATA / "spellings.parquet").read()
    sides = [rules[side].combine_chunks().dictionary_encode() for side in ("written", "known")]
    written, known = (
        np.array([number(letters) for letters in side.dictionary.to_pylist()])[side.indices]
        for side in sides
    )
    costs[written, known] = rules["cost"].to_numpy()
    return costs


@compiled
def _costs(written: StringBuffers, known: StringBuffers, rules: Floats, limit: float) -> Floats:
    costs = np.full(len(written.bounds) - 1, np.inf, np.float32)
    left, right = np.zeros(LONGEST + 3, np.int64), np.zeros(LONGEST + 3, np.int64)
    best = np.full((LONGEST + 3, LONGEST + 3), np.inf, np.float32)
    best[0, 0] = 0
    for pair in range(len(costs)):
        rows, columns = _spell(written, pair, left), _spell(known, pair, right)
        if rows and columns:
            cost = _align(left[: rows + 1], right[: columns + 1], rules, best, limit)
            costs[pair] = cost if cost <= limit else np.inf
    return costs


@inlined
def _spell(keys: StringBuffers, at: int, numbers: NDArray[np.int64]) -> int:
    """Put a key's letters between two edges, from position 1. Returns how many; 0 if too long."""
    start, length = keys.bounds[at], keys.bounds[at + 1] - keys.bounds[at]
    if length > LONGEST:
        return 0
    for letter in range(length):
        numbers[letter + 2] = _NUMBERS[keys.data[start + letter]]
    numbers[1] = numbers[length + 2] = 1
    return int(length + 2)


@inlined
def _align(
    left: NDArray[np.int64], right: NDArray[np.int64], rules: Floats, best: Floats, limit: float
) -> float:
    """`best[i, j]` becomes the least cost of reading `left[: i + 1]` as `right[: j + 1]`."""
    above = 0.0
    for i in range(1, len(left)):
        one, two, least = left[i], left[i - 1] * _LETTERS + left[i], np.inf
        for j in range(1, len(right)):
            single, double = right[j], right[j - 1] * _LETTERS + right[j]
            cost = best[i - 1, j - 1] + rules[one, single]
            if j > 1:
                cost = min(cost, best[i - 1, j - 2] + rules[one, double])
            if i > 1:
                cost = min(cost, best[i - 2, j - 1] + rules[two, single])
            if i > 1 and j > 1:
                cost = min(cost, best[i - 2, j - 2] + rules[two, double])
            best[i, j], least = cost, min(least, cost)
        if min(least, above) > limit:
            return np.inf
        above = least
    return float(best[len(left) - 1, len(right) - 1])
