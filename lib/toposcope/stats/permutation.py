"""The Mantel test and the partial Mantel test.

One matrix is reordered in A ways and the other in B ways, the first of each being the identity, so
that one matrix product gives A x B statistics for the price of A + B reorderings. Under the null
hypothesis the grid's rows are exchangeable and so are its columns. The observed statistic, in the
corner, is therefore equally likely to have any rank, and the p-value is exact. Any two cells are
independent, so it is also as precise as one from separate permutations.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from math import isqrt, sqrt
from typing import Any

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled
from toposcope.core.errors import InputError
from toposcope.stats.arguments import (
    Mapper,
    Seed,
    generator,
    p_value,
    require_choice,
    require_count,
)
from toposcope.stats.matrices import Relation, relations

METHODS = ("pearson", "spearman")
_TAILS = {"greater": np.positive, "less": np.negative, "two-sided": np.abs}
_PAIRS_PER_PRODUCT = 2048
_PRODUCTS_PER_TASK, _MOST_TASKS = 10**9, 64
_MOST_SUMS = 20_000_000  # That all the tasks together send back.
_NEAR = 1e-4  # Single precision is off by less than this share of a statistic's usual size.
_COLLINEAR = 1e-10


@dataclass(frozen=True)
class Mantel:
    """`null` holds r for each permutation. With no permutations, `p_value` is NaN."""

    r: float
    p_value: float
    n: int
    method: str
    alternative: str
    null: Floats = field(repr=False, compare=False)

    @property
    def permutations(self) -> int:
        return len(self.null)


def mantel(
    x: Any,
    y: Any,
    permutations: int = 9999,
    seed: Seed = 0,
    *,
    method: str = "pearson",
    alternative: str = "greater",
    control: Any = None,
    mapper: Mapper = map,
) -> Mantel:
    """Test whether two symmetric matrices are correlated over their pairs (Mantel's test).

    r is the correlation over the n(n - 1) / 2 pairs. The items of `x` are permuted, and
    p = (1 + the permutations whose r reaches the observed one) / (1 + `permutations`).

    Parameters
    ----------
    x, y : array_like or DataFrame, shape (n, n)
        Symmetric matrices. DataFrames are matched by their labels. Diagonals are ignored.
    permutations : int
        With 0, p is NaN.
    seed : int or numpy.random.Generator
        The same seed gives the same result.
    method : {"pearson", "spearman"}
    alternative : {"greater", "less", "two-sided"}
    control : array_like, optional
        A third matrix to hold fixed, as in `partial_mantel`.
    mapper : callable
        Works like `map`, and may share the work out. It does not change the result.

    Returns
    -------
    Mantel
        `r`, `p_value`, and the permutations' r in `null`.

    Examples
    --------
    >>> points = np.arange(12.0)
    >>> x = abs(points - points[:, None])
    >>> result = mantel(x, np.sqrt(x), permutations=999)
    >>> round(result.r, 3), result.p_value
    (0.987, 0.001)
    """
    require_count("permutations", permutations, 0)
    require_choice("method", method, METHODS)
    require_choice("alternative", alternative, list(_TAILS))
    named = {"x": x, "y": y} | ({} if control is None else {"the control": control})
    first, *others = relations(named, fewest=len(named) + 1)
    if method == "spearman":
        first, others = first.ranked(), [other.ranked() for other in others]
    observed = [first.correlation(other) for other in others]
    link = others[0].correlation(others[1]) if control is not None else 0.0
    if control is not None and 1 - max(link**2, observed[1] ** 2) < _COLLINEAR:
        raise InputError("the control is perfectly correlated with x or y, so nothing is left")
    r = float(_statistic(np.array(observed), link))
    tail = _TAILS[alternative]

    rows, columns, cells = _design(first.size, permutations, generator(seed))
    rough = _grid(first.single(), [other.single() for other in others], rows, columns, mapper)
    null = _statistic(rough, link).ravel()[cells]
    usual = abs(r) + max(float(rough.std()), 1 / sqrt(first.pairs))
    near = np.flatnonzero(abs(tail(null) - tail(r)) < _NEAR * usual / sqrt(1 - link**2))
    if len(near):  # Ties decide the p-value, so whatever may be one is done in double precision.
        (a, row), (b, column) = (
            np.unique(side, return_inverse=True) for side in np.divmod(cells[near], len(columns))
        )
        exact = _sums(first, others, rows[a], columns[b], float, range(first.size - 1))
        null[near] = _statistic(exact / first.pairs, link)[row, column]
    return Mantel(r, p_value(tail(r), tail(null)), first.size, method, alternative, null)


def partial_mantel(
    x: Any, y: Any, control: Any, permutations: int = 9999, seed: Seed = 0, **options: Any
) -> Mantel:
    """Test the correlation of x and y with `control` held fixed (the partial Mantel test).

    r = (r_xy - r_xc r_yc) / sqrt((1 - r_xc^2) (1 - r_yc^2)), and x is permuted against the others.

    Parameters
    ----------
    x, y, control : array_like or DataFrame, shape (n, n)
        Symmetric matrices.
    permutations, seed, **options
        As for `mantel`.

    Returns
    -------
    Mantel

    Examples
    --------
    >>> a, b = np.random.default_rng(0).normal(size=(2, 40))
    >>> x, c = abs(a - a[:, None]), abs(b - b[:, None])
    >>> round(partial_mantel(x, x + 5 * c, c, permutations=99).r, 3)
    1.0
    """
    return mantel(x, y, permutations, seed, control=control, **options)


def _statistic(correlations: Floats, link: float) -> Floats:
    """r from x's correlations with y and any control. `link` is the correlation of those two."""
    if len(correlations) == 1:
        return correlations[0]
    with_y, with_control = correlations
    left = np.maximum(1 - with_control**2, _COLLINEAR) * (1 - link**2)
    return np.clip((with_y - with_control * link) / np.sqrt(left), -1, 1)


def _design(size: int, permutations: int, random: np.random.Generator) -> tuple[Indices, ...]:
    """The orders of the grid's rows and columns, and the cells that make the null distribution."""
    height = isqrt(permutations) + 1
    width = -(-(permutations + 1) // height)
    orders = np.tile(np.arange(size), (height + width, 1))
    orders = random.permuted(orders, axis=1, out=orders).astype(np.uint32)
    orders[[0, height]] = np.arange(size)
    # Spare cells are dropped at random, since dropping the last ones would break the symmetry.
    spare = random.choice(height * width - 1, height * width - 1 - permutations, replace=False)
    return orders[:height], orders[height:], np.delete(np.arange(1, height * width), spare)


def _grid(
    first: Relation, others: Sequence[Relation], rows: Indices, columns: Indices, mapper: Mapper
) -> Floats:
    """r between each order of `first` and each order of each of `others`, in single precision."""
    cells = len(rows) * len(columns)
    most = max(1, min(_MOST_TASKS, _MOST_SUMS // cells))
    share = max(_PRODUCTS_PER_TASK // cells, first.pairs // most + 1)
    tasks = _stretches(first.size, range(first.size - 1), share)
    total = np.zeros((len(others), len(rows), len(columns)))
    for part in mapper(partial(_sums, first, others, rows, columns, np.float32), tasks):
        total += part
    return total / first.pairs


def _stretches(size: int, items: range, pairs: int) -> list[range]:
    """Cut items into runs that have about so many pairs with later items."""
    lengths = size - 1 - np.arange(items.start, items.stop)
    starts = items.start + np.flatnonzero(np.diff((lengths.cumsum() - lengths) // pairs)) + 1
    return [range(*ends) for ends in pairwise([items.start, *starts.tolist(), items.stop])]


def _sums(
    first: Relation,
    others: Sequence[Relation],
    rows: Indices,
    columns: Indices,
    precision: type,
    items: range,
) -> Floats:
    """The grid's sums of products of z-scores, over the pairs of `items` with later items."""
    room = _PAIRS_PER_PRODUCT + first.size
    left: Floats = np.empty((len(rows), room), precision)
    right = np.empty((len(columns), room), left.dtype)
    sums = np.zeros((len(others), len(rows), len(columns)))
    for run in _stretches(first.size, items, _PAIRS_PER_PRODUCT):
        filled = _gather(first.values, precision(first.mean), rows, run.start, run.stop, left)
        for own, other in zip(sums, others, strict=True):
            _gather(other.values, precision(other.mean), columns, run.start, run.stop, right)
            own += left[:, :filled] @ right[:, :filled].T
    scales = np.array([first.deviation * other.deviation for other in others])
    return sums / scales[:, None, None]


@compiled
def _gather(
    values: Floats, mean: float, orders: Indices, start: int, stop: int, out: Floats
) -> int:
    """Fill each row of `out` with some rows of one reordering's upper triangle, less the mean."""
    filled = 0
    for which in range(len(orders)):
        filled = 0
        for item in range(start, stop):
            source, later = values[orders[which, item]], orders[which, item + 1 :]
            target = out[which, filled:]
            for at in range(len(later)):
                target[at] = source[later[at]] - mean
            filled += len(later)
    return filled
