"""How each slot lies to its document's home. These count only where a document has one."""

from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled
from toposcope.resolver.candidates import COUNTRY, HOME_MARK, STATE, Geography
from toposcope.resolver.interface import Choices
from toposcope.resolver.relations import falloff, holds, nearness, spot
from toposcope.resolver.weights import Feature


class Closeness(NamedTuple):
    """How far each slot is that close to its document's home, from 0 to 1."""

    town: Floats
    near: Floats
    state: Floats
    country: Floats


def homes_of(choices: Choices) -> Indices:
    """The candidate that is each group's home, or -1."""
    names, marked = (
        choices.candidates.names,
        pc.binary_join_element_wise(HOME_MARK, choices.shard.homes, ""),
    )
    name = pc.index_in(marked, names).fill_null(names.index(HOME_MARK).as_py()).to_numpy()
    return np.append(choices.candidates.bounds[:-1], -1)[name[choices.groups.doc]]


def closeness_of(choices: Choices, homes: Indices) -> Closeness:
    where = choices.candidates.geography
    town, near, state, country = _closeness(choices.groups.candidate, homes[choices.group], where)
    # A paper's readers know the hamlets around it, but only the towns of the rest of its country.
    known = np.clip(choices.column("prominence") / 5, 0, 1)
    return Closeness(town, near, state * known, country * known)


@compiled
def _closeness(candidate: Indices, home_of: Indices, where: Geography) -> Floats:
    found = np.zeros((4, len(candidate)))
    for slot in np.flatnonzero(home_of >= 0):
        own, home = spot(where, candidate[slot]), spot(where, home_of[slot])
        is_in = holds(home, own)
        if max(own.level, home.level) < STATE:
            found[0, slot] = nearness(own, home, 20.0)
            found[1, slot] = nearness(own, home, 100.0)
        if max(own.level, home.level) < COUNTRY:
            same_state = own.state >= 0 and own.state == home.state
            found[2, slot] = 1.0 if is_in else max(0.5 * same_state, falloff(own, home, 200.0))
        found[3, slot] = is_in or (own.country >= 0 and own.country == home.country)
    return found


FEATURES: tuple[Feature[Closeness], ...] = (
    Feature("home_town", 2.5, lambda h: h.town),
    Feature("home_near", 2.0, lambda h: h.near),
    Feature("home_state", 2.0, lambda h: h.state),
    Feature("home_country", 1.5, lambda h: h.country),
)
