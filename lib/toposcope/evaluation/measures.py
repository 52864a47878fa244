"""Measures with bootstrap intervals. Documents are resampled, since their mentions err together."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from toposcope.core.arrays import Floats, Mask

FARTHEST_KM = 20_039.0  # The error of giving no answer.
_REPLICATES = 400
_CALIBRATION_BINS = 10

Statistic = Callable[[Floats], float]  # Of a weight for each row.


class Estimate(NamedTuple):
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


class Bootstrap:
    """Every statistic sees the same replicates, so differences between systems are paired."""

    def __init__(self, doc_ids: pd.Series, seed: int) -> None:
        self._document, documents = pd.factorize(doc_ids, sort=True)
        self._documents, self._seed = len(documents), seed

    def estimate(self, statistic: Statistic) -> Estimate | None:
        """None where the statistic is undefined."""
        generator, size = np.random.default_rng(self._seed), self._documents
        draws = (
            np.bincount(generator.integers(size, size=size), minlength=size)
            for _ in range(_REPLICATES)
        )
        with np.errstate(invalid="ignore", divide="ignore"):
            value = statistic(np.ones(len(self._document))) if size else np.nan
            if np.isnan(value):
                return None
            replicates = [statistic(counts[self._document].astype(float)) for counts in draws]
        return Estimate(float(value), *np.nanquantile(replicates, [0.025, 0.975]).tolist())


def ratio(top: Floats | Mask, bottom: Floats) -> Statistic:
    above, below = np.asarray(top, float), np.asarray(bottom, float)
    return lambda weights: (weights @ above) / (weights @ below)


def mean(values: Floats | Mask) -> Statistic:
    return ratio(values, np.ones(len(values)))


def median(values: Floats) -> Statistic:
    order = np.argsort(values)

    def statistic(weights: Floats) -> float:
        running = np.cumsum(weights[order])
        middles = [np.searchsorted(running, running[-1] / 2, side) for side in ("left", "right")]
        return float(values[order[middles]].mean())

    return statistic


def error_area(errors_km: Floats) -> Statistic:
    """The field's "AUC": the mean log error as a share of the worst. Lower is better."""
    return mean(np.log1p(errors_km) / np.log1p(FARTHEST_KM))


def auroc(confidence: Floats, is_right: Mask) -> Statistic:
    """The chance that a right answer has more confidence than a wrong one. Ties count half."""
    _, level = np.unique(confidence, return_inverse=True)

    def statistic(weights: Floats) -> float:
        right, wrong = (
            np.bincount(level, weights * is_right),
            np.bincount(level, weights * ~is_right),
        )
        return float(right @ (np.cumsum(wrong) - wrong / 2) / (right.sum() * wrong.sum()))

    return statistic


def calibration_error(confidence: Floats, is_right: Mask) -> Statistic:
    """The expected gap between confidence and accuracy, over ten bins of equal width."""
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    gap = confidence - is_right
    return lambda weights: float(np.abs(np.bincount(bins, weights * gap)).sum() / weights.sum())
