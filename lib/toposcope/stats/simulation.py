"""The post's appendix: how often the intervals hold the truth, and how p behaves under the null.

Items are normal in four dimensions, with covariance I + 3J. One relation is their distance in the
first two dimensions and the other in the last two. Both have the same variance, so the true slope
equals the true correlation.
"""

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.stats.permutation import mantel
from toposcope.stats.resampling import bootstrap

INTERVALS = ("r_interval", "slope_interval", "r_percentile", "slope_percentile")
COLUMNS = (
    "r",
    "slope",
    *(f"{interval}_{end}" for interval in INTERVALS for end in ("low", "high")),
    "null_p_value",
)


def true_correlation(pairs: int = 4_000_000, seed: int = 0) -> float:
    """rho, from independent pairs of items. Its standard error is about 0.7 / sqrt(pairs)."""
    steps = _items(np.random.default_rng(seed), pairs)  # A difference is an item times sqrt(2).
    return float(np.corrcoef(np.hypot(*steps[:2]), np.hypot(*steps[2:]))[0, 1])


def simulate(size: int, replicates: int, permutations: int, seed: int, numbers: range) -> Floats:
    """A row of `COLUMNS` for each numbered simulation."""
    rows = []
    for number in numbers:
        random = np.random.default_rng([seed, size, number])
        items, strangers = _items(random, size), _items(random, size)
        x, y, unrelated = (_distances(*two) for two in (items[:2], items[2:], strangers[2:]))
        fit = bootstrap(x, y, replicates, random)
        ends = [end for interval in INTERVALS for end in getattr(fit, interval)]
        rows.append([fit.r, fit.slope, *ends, mantel(x, unrelated, permutations, random).p_value])
    return np.array(rows)


def summarise(rows: Floats, rho: float) -> dict[str, float]:
    """The mean r, each interval's coverage, and the share of true nulls rejected at 5%."""
    column = dict(zip(COLUMNS, rows.T, strict=True))
    covered = {
        f"{name}_coverage": np.mean(
            (column[f"{name}_low"] <= rho) & (rho <= column[f"{name}_high"])
        )
        for name in INTERVALS
    }
    p = np.sort(column["null_p_value"])
    null = {
        "null_rejected": np.mean(p <= 0.05),
        "null_distance_from_uniform": np.abs(np.searchsorted(p, p, "right") / len(p) - p).max(),
    }
    figures = {"rho": rho, "mean_r": column["r"].mean()} | covered | null
    return {name: float(value) for name, value in figures.items()}


def _items(random: np.random.Generator, count: int) -> Floats:
    return random.normal(size=(4, count)) + np.sqrt(3) * random.normal(size=count)


def _distances(first: Floats, second: Floats) -> Floats:
    return np.hypot(first - first[:, None], second - second[:, None])
