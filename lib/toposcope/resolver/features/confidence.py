"""How likely each group's answer is to be right."""

from typing import Any

import numpy as np

from toposcope.core.arrays import Floats, Mask
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.answers import choose
from toposcope.resolver.candidates import KINDS
from toposcope.resolver.interface import Beliefs, Choices
from toposcope.resolver.weights import Feature


class Outcomes:
    """Each group's answer, and what went into it."""

    def __init__(self, choices: Choices, beliefs: Beliefs) -> None:
        self.choices, self.surroundings = choices, beliefs.surroundings
        self.point, self.is_place, self.log_odds, self.radius_km = choose(choices, beliefs)
        self.is_guess = ~self.is_place

    def of_place(self, column: str) -> Any:
        """A column of the candidates, and 0 for a guess."""
        values = self.choices.candidates.table[column].to_numpy()
        return np.append(values, 0)[self.point] * self.is_place

    def is_kind(self, *kinds: str) -> Mask:
        kind = np.append(self.choices.candidates.geography.kind, 0)[self.point]
        return np.isin(kind, [KINDS.index(name) for name in kinds])


def _support(outcomes: Outcomes) -> Floats:
    return np.log1p(np.minimum(outcomes.surroundings.support, 20))


FEATURES: tuple[Feature[Outcomes], ...] = (
    Feature("right", 0.5, lambda o: np.ones(len(o.point))),
    Feature("right_chance", 0.6, lambda o: o.log_odds * o.is_place),
    # Sources disagree on an area's point, and most of all where it has no borders.
    Feature("right_wide", -0.6, lambda o: np.log1p(np.minimum(o.radius_km, 1000) / 200)),
    Feature("right_shapeless", -0.7, lambda o: o.is_kind("region", "sea", "river", "continent")),
    Feature("right_respelt", -0.5, lambda o: o.of_place("variant") == Variant.RESPELT),
    Feature("right_region", -0.3, lambda o: o.is_guess),
    Feature("right_region_chance", 0.8, lambda o: o.log_odds * o.is_guess),
    Feature("right_region_support", 0.3, lambda o: _support(o) * o.is_guess),
)
