"""Features and their weights. `tools/resolver/fit.py` fits the weights."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from toposcope.core.arrays import Floats, Mask

type Weights = Mapping[str, float]

FILE = Path(__file__).with_name("weights.json")
FITTED: Weights = json.loads(FILE.read_text())


@dataclass(frozen=True)
class Feature[Input]:
    """`start` is its weight until it is fitted, and the mean of the prior when it is."""

    name: str
    start: float
    values: Callable[[Input], Floats | Mask]


def score[Input](features: Iterable[Feature[Input]], given: Input, weights: Weights) -> Floats:
    """The weighted sum of some features."""
    terms = (weights.get(each.name, each.start) * each.values(given) for each in features)
    return np.asarray(sum(terms), np.float64)
