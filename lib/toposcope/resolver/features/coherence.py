"""How well each slot fits the other places in its document."""

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.resolver.support import Support
from toposcope.resolver.weights import Feature


def _described_fit(support: Support) -> Floats:
    around = support.in_county, support.in_state, support.in_country
    fit = sum((np.log1p(10 * area) for area in around), np.log1p(2 * support.near))
    return fit * support.choices.groups.described[support.choices.group]


FEATURES: tuple[Feature[Support], ...] = (
    Feature("near", 0.7, lambda s: np.log1p(2 * s.near)),
    Feature("any_near", 0.5, lambda s: np.log1p(30 * np.minimum(s.near, 1))),
    Feature("wide", 0.7, lambda s: np.log1p(5 * s.wide)),
    Feature("same_state", 0.5, lambda s: np.log1p(5 * s.same_state)),
    Feature("in_county", 0.5, lambda s: np.log1p(10 * s.in_county)),
    Feature("in_state", 0.8, lambda s: np.log1p(10 * s.in_state)),
    Feature("in_country", 0.5, lambda s: np.log1p(10 * s.in_country)),
    Feature("holds", 0.7, lambda s: np.log1p(5 * s.holds)),
    Feature("peers", 0.5, lambda s: np.log1p(5 * s.peers)),
    Feature("same_place", 0.5, lambda s: np.log1p(5 * s.same_place)),
    Feature("described_fit", 0.5, _described_fit),
)
