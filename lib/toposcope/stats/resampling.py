"""The bootstrap over items, for the correlation and the slope between two pairwise relations.

A replicate is a vector w of how often each item was drawn. Each sum over its pairs is w'Mw / 2,
where M is one of X, Y, XX, YY and XY, with a zero diagonal so that no item meets its own copy.
A block of replicates is then one matrix product. Its rows Mw are what each draw adds to the sums,
so the jackknife that studentises each replicate needs no further pass over the matrices.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.core.compilation import compiled, inlined
from toposcope.core.errors import InputError
from toposcope.stats.arguments import Mapper, Seed, generator, require_choice, require_count
from toposcope.stats.matrices import Relation, relations

Interval = tuple[float, float]

INTERVALS = ("studentised", "percentile")
FEWEST_ITEMS = 5
_BLOCK = 336  # Replicates in a task. A power of two would make the counts collide in the cache.
_PANEL = 200  # Rows of the five matrices that exist at one time.
_TERMS = 5
# The least variance, as a share of the mean square, that each precision can tell from none.
_RESOLUTION = {np.float32: 1e-2, np.float64: 1e-12}


@dataclass(frozen=True)
class Replicates:
    """Each replicate's estimates and their jackknife errors. NaN marks a constant resample."""

    r: Floats
    slope: Floats
    r_error: Floats
    slope_error: Floats


@dataclass(frozen=True)
class Bootstrap:
    """The line y = intercept + slope x over all pairs. `r_error` and `slope_error` are jackknife
    standard errors, and `r_interval` and `slope_interval` are of the kind that `interval` names."""

    r: float
    slope: float
    intercept: float
    r_interval: Interval
    slope_interval: Interval
    r_percentile: Interval
    slope_percentile: Interval
    r_error: float
    slope_error: float
    n: int
    level: float
    interval: str
    replicates: Replicates = field(repr=False, compare=False)


def bootstrap(
    x: Any,
    y: Any,
    replicates: int = 1999,
    seed: Seed = 0,
    *,
    level: float = 0.95,
    interval: str = "studentised",
    mapper: Mapper = map,
) -> Bootstrap:
    """Regress y on x over the pairs of two symmetric matrices, with intervals from redrawing items.

    Each replicate draws n items with replacement, and fits y = a + slope * x to their pairs.
    Whole items are drawn because pairs that share an item are not independent.

    Parameters
    ----------
    x, y : array_like or DataFrame, shape (n, n)
        Symmetric matrices. DataFrames are matched by their labels. Diagonals are ignored.
        The slope is in the units given: standardise x for a slope per standard deviation.
    replicates : int
    seed : int or numpy.random.Generator
        The same seed gives the same result.
    level : float
        The intervals' coverage.
    interval : {"studentised", "percentile"}
        `docs/statistics.md` gives both methods and their measured coverage.
    mapper : callable
        Works like `map`, and may share the work out. It does not change the result.

    Returns
    -------
    Bootstrap
        `r` and `slope`, with `r_interval` and `slope_interval`.

    Examples
    --------
    >>> points = np.arange(30.0)
    >>> x = abs(points - points[:, None])
    >>> result = bootstrap(x, np.sqrt(x))
    >>> round(result.r, 2), result.r_interval[0] < result.r < result.r_interval[1]
    (0.98, True)
    """
    require_count("replicates", replicates, 1)
    require_choice("interval", interval, INTERVALS)
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, as 0.95 does, not {level}")
    first, second = relations({"x": x, "y": y}, FEWEST_ITEMS)
    r, units = first.correlation(second), second.deviation / first.deviation
    slope = r * units

    key = generator(seed).integers(2**64, dtype=np.uint64)
    blocks = [range(at, min(at + _BLOCK, replicates)) for at in range(0, replicates, _BLOCK)]
    drawn = np.hstack(list(mapper(partial(_block, first, second, key), blocks)))
    whole = _estimates(first, second, np.ones((first.size, 1)))[:, 0]
    scale = np.array([1, units, 1, units])
    draws, errors = Replicates(*drawn * scale[:, None]), (whole * scale)[2:].tolist()

    percentile = _middle(draws.r, level), _middle(draws.slope, level)
    if interval == "percentile":
        chosen = percentile
    elif np.isnan(errors).any():
        raise InputError(
            "x or y is constant but for one item, so there is no studentised interval; "
            "the percentile interval can still be had"
        )
    else:
        low, high = _studentised(r, errors[0], draws.r, draws.r_error, level)
        # Without this widening, the slope's coverage falls short by about 45 / n points.
        widened = errors[1] * first.size / (first.size - 2)
        slopes = _studentised(slope, widened, draws.slope, draws.slope_error, level)
        chosen = (max(low, -1.0), min(high, 1.0)), slopes
    line = r, slope, second.mean - slope * first.mean
    return Bootstrap(
        *line, *chosen, *percentile, errors[0], errors[1], first.size, level, interval, draws
    )


def _middle(values: Floats, level: float) -> Interval:
    """The central share of the numbers. Of 1,999, the 50th and the 1,950th bound 95%."""
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        raise InputError("every replicate is constant; more replicates or more items are needed")
    ranks = np.array([1 - level, 1 + level]) / 2 * (len(ordered) + 1) - 1
    low, high = np.interp(ranks, np.arange(len(ordered)), ordered).tolist()
    return low, high


def _studentised(
    value: float, error: float, draws: Floats, errors: Floats, level: float
) -> Interval:
    low, high = _middle((draws - value) / np.maximum(errors, 1e-9 * abs(value) + 1e-300), level)
    return value - high * error, value - low * error


def _block(x: Relation, y: Relation, key: np.uint64, numbers: range) -> Floats:
    counts = _draw(key, numbers.start, len(numbers), x.size)
    estimates = _estimates(x, y, counts)
    if np.isnan(estimates).any():  # Some resample varies too little for single precision.
        return _estimates(x, y, counts.astype(np.float64))
    return estimates


def _estimates(x: Relation, y: Relation, counts: Floats) -> Floats:
    """r, the slope in z-scores, and the error of each, for each column of counts."""
    products = np.empty((x.size * _TERMS, counts.shape[1]), counts.dtype)
    panel = np.empty((min(_PANEL, x.size) * _TERMS, x.size), counts.dtype)
    for start in range(0, x.size, _PANEL):
        out = products[start * _TERMS : (start + _PANEL) * _TERMS]
        terms = panel[: len(out)]
        _fill(x.values, x.mean, x.deviation, y.values, y.mean, y.deviation, start, terms)
        np.matmul(terms, counts, out=out)
    by_item = products.reshape(x.size, _TERMS, -1)
    return _jackknife(by_item, counts, _RESOLUTION[counts.dtype.type])


@compiled
def _draw(key: np.uint64, first: int, replicates: int, size: int) -> Floats:
    """How often each item is drawn in each replicate, by SplitMix64 on the draw's own number."""
    counts, bits = np.zeros((size, replicates), np.float32), np.empty(size, np.uint32)
    for replicate in range(replicates):
        for draw in range(size):
            number = np.uint64((first + replicate) * size + draw)
            state = key + number * np.uint64(0x9E3779B97F4A7C15)
            state = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
            state = (state ^ state >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
            bits[draw] = (state >> np.uint64(32)) * np.uint64(size) >> np.uint64(32)
        for item in bits:
            counts[item, replicate] += np.float32(1)
    return counts


@compiled
def _fill(
    x: Floats,
    x_mean: float,
    x_deviation: float,
    y: Floats,
    y_mean: float,
    y_deviation: float,
    start: int,
    terms: Floats,
) -> None:
    """Rows of X, Y, XX, YY and XY in z-scores, for one item after another from `start`."""
    x_scale, y_scale = 1 / x_deviation, 1 / y_deviation
    for row in range(len(terms) // _TERMS):
        item, at = start + row, row * _TERMS
        u, v, uu, vv, uv = terms[at], terms[at + 1], terms[at + 2], terms[at + 3], terms[at + 4]
        for other in range(len(x)):
            u[other] = (x[item, other] - x_mean) * x_scale
        for other in range(len(x)):
            v[other] = (y[item, other] - y_mean) * y_scale
        u[item] = v[item] = 0
        for other in range(len(x)):
            a, b = u[other], v[other]
            uu[other], vv[other], uv[other] = a * a, b * b, a * b


@compiled
def _jackknife(products: Floats, counts: Floats, resolution: float) -> Floats:
    # Replicates are the inner loops, which lets the compiler vectorise them.
    size, width = counts.shape
    sums, pairs = np.zeros((_TERMS, width)), np.zeros(width)
    for item in range(size):
        for term in range(_TERMS):
            for at in range(width):
                sums[term, at] += 0.5 * counts[item, at] * products[item, term, at]
        for at in range(width):
            pairs[at] += 0.5 * counts[item, at] * (size - counts[item, at])
    x, y, xx, yy, xy = sums[0], sums[1], sums[2], sums[3], sums[4]
    out = np.empty((4, width))
    for at in range(width):
        out[0, at], out[1, at] = _line(pairs[at], x[at], y[at], xx[at], yy[at], xy[at], resolution)

    shifts, totals, squares = np.empty((2, width)), np.zeros((2, width)), np.zeros((2, width))
    for item in range(size):
        own, drawn = products[item], counts[item]
        for at in range(width):  # The estimates without one draw of this item.
            shifts[0, at], shifts[1, at] = _line(
                pairs[at] - (size - drawn[at]),
                x[at] - own[0, at],
                y[at] - own[1, at],
                xx[at] - own[2, at],
                yy[at] - own[3, at],
                xy[at] - own[4, at],
                resolution,
            )
        for which in range(2):
            for at in range(width):
                shift = shifts[which, at] - out[which, at]
                shift = shift if drawn[at] > 0 else 0.0
                totals[which, at] += drawn[at] * shift
                squares[which, at] += drawn[at] * shift * shift
    out[2:] = np.sqrt(np.abs(squares - totals * totals / size) * ((size - 1) / size))
    return out


@inlined
def _line(
    pairs: float, x: float, y: float, xx: float, yy: float, xy: float, resolution: float
) -> tuple[float, float]:
    """r and the slope from sums over pairs, or NaN where x or y does not vary."""
    x_spread, y_spread = pairs * xx - x * x, pairs * yy - y * y
    varies = (x_spread > resolution * pairs * abs(xx)) & (y_spread > resolution * pairs * abs(yy))
    inverse = 1 / np.sqrt(x_spread * y_spread if varies else np.nan)
    r = (pairs * xy - x * y) * inverse
    return r, r * inverse * y_spread
