"""Square matrices of pairwise values: checked, aligned by id, standardised and ranked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled
from toposcope.core.errors import InputError

_ASYMMETRY = 1e-4  # In standard deviations: room for matrices that were made in single precision.
_TILE = 64


@dataclass(frozen=True)
class Relation:
    """A symmetric matrix, with the mean and deviation of its pairs. The diagonal is never used."""

    values: Floats
    mean: float
    deviation: float  # The root mean square about the mean.

    @property
    def size(self) -> int:
        return len(self.values)

    @property
    def pairs(self) -> int:
        return self.size * (self.size - 1) // 2

    def single(self) -> Relation:
        """The z-scores in single precision, which are half as much to read and to send."""
        scores = np.empty(self.values.shape, np.float32)
        _standardise(self.values, self.mean, 1 / self.deviation, scores)
        return Relation(scores, 0.0, 1.0)

    def ranked(self) -> Relation:
        """The pairs' ranks. Ties share their mean rank."""
        pairs = _condense(self.values)
        _rank(pairs, np.argsort(pairs))
        ranks = _expand(pairs, self.size)
        return Relation(ranks, *_moments(ranks))

    def correlation(self, other: Relation) -> float:
        products = _products(self.values, self.mean, other.values, other.mean)
        return max(-1.0, min(1.0, products / self.pairs / self.deviation / other.deviation))


def relations(matrices: Mapping[str, Any], fewest: int) -> list[Relation]:
    """Check named matrices. pandas DataFrames are matched by their labels if all are such."""
    given, labels = list(matrices.values()), None
    if all(hasattr(matrix, "reindex") for matrix in given):
        given = align(*given)
        labels = given[0].index
    arrays = {name: square(name, matrix) for name, matrix in zip(matrices, given, strict=True)}
    sizes = {len(array) for array in arrays.values()}
    if len(sizes) > 1:
        rows = ", ".join(f"{name} has {len(array)} rows" for name, array in arrays.items())
        raise InputError(f"the matrices must have the same size, but {rows}")
    if min(sizes) < fewest:
        raise InputError(f"too few items: there are {min(sizes)}, and at least {fewest} are needed")
    return [relation(name, array, labels) for name, array in arrays.items()]


def align(*frames: Any) -> list[Any]:
    """Cut labelled square matrices to the ids that all of them have.

    Parameters
    ----------
    *frames : DataFrame
        Each has the same ids on its rows and its columns.

    Returns
    -------
    list of DataFrame
        Their rows and columns are in the order of the first.

    Examples
    --------
    >>> import pandas as pd
    >>> one, other = (pd.DataFrame(0, list(ids), list(ids)) for ids in ("abc", "dca"))
    >>> list(align(one, other)[1].index)
    ['a', 'c']
    """
    for frame in frames:
        if frame.index.has_duplicates:
            raise InputError(f"the id {frame.index[frame.index.duplicated()][0]!r} comes twice")
        if frame.shape[0] != frame.shape[1] or set(frame.index) != set(frame.columns):
            raise InputError("a labelled matrix needs the same ids on its rows and its columns")
    ids = [item for item in frames[0].index if all(item in frame.index for frame in frames[1:])]
    if not ids:
        raise InputError("the matrices have no id in common")
    return [frame.reindex(index=ids, columns=ids) for frame in frames]


def square(name: str, matrix: Any) -> Floats:
    """A square array of floats, without a copy where it is one."""
    try:
        array = np.asarray(matrix)
        array = np.asarray(array, np.float32 if array.dtype == np.float32 else float, order="C")
    except TypeError, ValueError:
        raise InputError(f"{name} must be a square matrix of numbers") from None
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise InputError(f"{name} must be a square matrix, but its shape is {array.shape}")
    return array


def relation(name: str, array: Floats, labels: Sequence[Any] | None = None) -> Relation:
    """Check a square array. Messages call it `name`, and its rows by their `labels`."""

    def cell(row: int, column: int) -> str:
        ids = range(len(array)) if labels is None else labels
        return f"[{ids[row]}, {ids[column]}] is {array[row, column]:g}"

    mean, deviation = _moments(array)
    gap, row, column = _widest_gap(array)
    if not np.isfinite(gap):
        row, column = (column, row) if np.isfinite(array[row, column]) else (row, column)
        raise InputError(f"{name} has a NaN or infinite value: {cell(row, column)}")
    rounding = 8 * float(np.finfo(array.dtype).eps) * abs(mean)
    if gap > _ASYMMETRY * deviation + rounding:
        raise InputError(f"{name} is not symmetric: {cell(row, column)}, {cell(column, row)}")
    if not np.isfinite(deviation):
        raise InputError(f"{name} has values that are too large to square")
    if deviation <= rounding:
        raise InputError(f"{name} is constant: every pair has the value {mean:g}")
    return Relation(_mirrored(array) if gap else array, mean, deviation)


def _moments(values: Floats) -> tuple[float, float]:
    pairs = len(values) * (len(values) - 1) // 2
    mean = float(values[0, 1]) + _total(values, float(values[0, 1])) / pairs
    return mean, float(np.sqrt(_products(values, mean, values, mean) / pairs))


@compiled
def _total(values: Floats, origin: float) -> float:
    # A sum for each column, because the compiler may not reorder a single one to vectorise it.
    sums = np.zeros(len(values))
    for row in range(len(values) - 1):
        own = values[row, row + 1 :]
        for at in range(len(own)):
            sums[at] += own[at] - origin
    return float(sums.sum())


@compiled
def _products(x: Floats, x_mean: float, y: Floats, y_mean: float) -> float:
    sums = np.zeros(len(x))
    for row in range(len(x) - 1):
        left, right = x[row, row + 1 :], y[row, row + 1 :]
        for at in range(len(left)):
            sums[at] += (left[at] - x_mean) * (right[at] - y_mean)
    return float(sums.sum())


@compiled
def _widest_gap(values: Floats) -> tuple[float, int, int]:
    """The largest difference from the transpose, or the first that is no number, and its place."""
    widest, size = (0.0, 0, 1), len(values)
    for top in range(0, size, _TILE):
        for left in range(top, size, _TILE):
            for row in range(top, min(top + _TILE, size)):
                for column in range(max(left, row + 1), min(left + _TILE, size)):
                    gap = np.float64(abs(values[row, column] - values[column, row]))
                    if not gap <= widest[0]:
                        widest = gap, row, column
                        if not np.isfinite(gap):
                            return widest
    return widest


def _mirrored(values: Floats) -> Floats:
    return _expand(_condense(values), len(values))


@compiled
def _standardise(values: Floats, mean: float, scale: float, scores: Floats) -> None:
    for row in range(len(values)):
        for column in range(len(values)):
            scores[row, column] = (values[row, column] - mean) * scale


@compiled
def _condense(values: Floats) -> Floats:
    pairs, at = np.empty(len(values) * (len(values) - 1) // 2, values.dtype), 0
    for row in range(len(values)):
        for column in range(row + 1, len(values)):
            pairs[at], at = values[row, column], at + 1
    return pairs


@compiled
def _expand(pairs: Floats, size: int) -> Floats:
    values, at = np.zeros((size, size), pairs.dtype), 0
    for row in range(size):
        for column in range(row + 1, size):
            values[row, column] = values[column, row] = pairs[at]
            at += 1
    return values


@compiled
def _rank(pairs: Floats, order: Indices) -> None:
    """Replace values by their ranks. SciPy's `rankdata` would take five times the memory."""
    first = 0
    while first < len(order):
        after = first + 1
        while after < len(order) and pairs[order[after]] == pairs[order[first]]:
            after += 1
        for at in range(first, after):
            pairs[order[at]] = (first + after + 1) / 2
        first = after
