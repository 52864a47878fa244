"""The weights of the full model's features. `tools/resolver/fit.py` fits them."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from toposcope.core.ragged import Array

Factors = Mapping[str, float]
Features = dict[str, Array]

FILE = Path(__file__).with_name("factors.json")
FITTED: Factors = json.loads(FILE.read_text())


def score(features: Features, factors: Factors) -> Array:
    """The weighted sum of some features."""
    return np.asarray(sum(factors[name] * values for name, values in features.items()), np.float64)
