"""How likely each group's answer is to be right."""

import numpy as np

from toposcope.resolver.answers import Chosen
from toposcope.resolver.weights import Feature

FEATURES: tuple[Feature[Chosen], ...] = (
    Feature("right", 0.2, lambda c: np.ones(len(c.point))),
    Feature("right_chance", 0.7, lambda c: c.log_odds * c.is_place),
    Feature("right_region", 0.0, lambda c: ~c.is_place),
    Feature("right_region_chance", 1.0, lambda c: c.log_odds * ~c.is_place),
    # Sources disagree on an area's point.
    Feature("right_wide", -0.7, lambda c: np.log1p(np.minimum(c.radius_km, 1000) / 200)),
)
