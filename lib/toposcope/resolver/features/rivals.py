"""How each slot stands beside the other candidates of its name."""

import numpy as np

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.ragged import best_of
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.candidates import STATE
from toposcope.resolver.interface import Choices
from toposcope.resolver.weights import Feature

_NONE = -100.0


def _best(choices: Choices, among: Mask) -> tuple[Indices, Floats]:
    """For each slot, the most prominent one `among` its group's, and that one's prominence."""
    prominence = np.where(among, choices.column("prominence"), _NONE)
    best = best_of(choices.groups.bounds, prominence)[choices.group]
    return best, prominence[best]


def _beside_an_area(choices: Choices) -> Mask:
    """A town gains from its neighbours, as a far state or country of the same name cannot."""
    groups, where = choices.groups, choices.candidates.geography
    level, country, state = (
        column[groups.candidate] for column in (where.level, where.country, where.state)
    )
    area, prominence = _best(choices, (level >= STATE) & (choices.column("match") <= Match.USUAL))
    is_inside = (country == country[area]) & ((level[area] > STATE) | (state == state[area]))
    is_minor = (level < STATE) & (prominence > np.maximum(1.5 * choices.column("prominence"), 4))
    return is_minor & ~is_inside & ~groups.qualified & ~groups.described[choices.group]


def _borrowed_name(choices: Choices) -> Floats:
    """ "Bali" is also a name of Paris, and "Salvador" of El Salvador, but each is another's own."""
    match, groups = choices.column("match"), choices.groups
    is_own = (match == Match.PRIMARY) & (choices.column("variant") == Variant.WRITTEN)
    owner, prominence = _best(choices, is_own)
    country = choices.candidates.geography.country[groups.candidate]
    is_borrowed = np.isin(match, (Match.USUAL, Match.ALIAS)) & (country != country[owner])
    least = np.where((match == Match.ALIAS) & choices.is_in("en"), 1, 4)
    return is_borrowed * np.clip(prominence - least, 0, 3) / 3


FEATURES: tuple[Feature[Choices], ...] = (
    Feature("beside_an_area", -3.0, _beside_an_area),
    Feature("borrowed_name", -2.5, _borrowed_name),
)
