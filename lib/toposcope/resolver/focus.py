"""The area that a section is about, summed over all the areas that it might be.

Mean field can settle on a famous place and then bend its neighbours to fit. Here each candidate is
judged by the focus that the *other* names imply, so no name can vouch for itself.
"""

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled, inlined
from toposcope.core.ragged import bounds_by_owner, ranks_within
from toposcope.resolver.candidates import COUNTRY, COUNTY, STATE, Geography
from toposcope.resolver.groups import Groups
from toposcope.resolver.interface import Choices
from toposcope.resolver.relations import Spot, falloff, holds, spot

_MOST_FOCI, _WIDEST_FOCUS_KM = 48, 400.0
_NEAR_KM, _WIDE_KM = 40.0, 200.0
# How many times likelier a village is to be named near the focus, and an area around it.
_NEAR, _WIDE, _IN_COUNTRY = 1500.0, 150.0, 3.0
_COUNTY, _STATE, _COUNTRY = 300.0, 30.0, 4.0
_ELSEWHERE = 0.4
_LOCAL = 0.4  # How quickly a place stops being of local interest as its prominence grows.


def focus_fit(choices: Choices, probability: Floats) -> Floats:
    """For each slot, the log of how much likelier the section's other names make it."""
    groups, where = choices.groups, choices.candidates.geography
    section = groups.section[choices.group]
    is_small = where.radius_km[groups.candidate] < _WIDEST_FOCUS_KM
    foci = np.flatnonzero(is_small & (ranks_within(section, probability * is_small) < _MOST_FOCI))
    sections = groups.section.max(initial=0) + 1
    bounds = bounds_by_owner(groups.section, sections), bounds_by_owner(section[foci], sections)
    locality = np.exp(-_LOCAL * np.clip(choices.candidates.prominence, 0, 10))[groups.candidate]
    return np.log(_fit(groups, where, (probability, locality), (*bounds, foci)))


@compiled
def _fit(
    groups: Groups,
    where: Geography,
    slots: tuple[Floats, Floats],
    sections: tuple[Indices, Indices, Indices],
) -> Floats:
    (probability, locality), (group_bounds, focus_bounds, foci) = slots, sections
    fit = np.ones(len(probability))
    for section in range(len(group_bounds) - 1):
        first, last = group_bounds[section], group_bounds[section + 1]
        own = foci[focus_bounds[section] : focus_bounds[section + 1]]
        if last - first < 2 or not len(own):
            continue
        spots, low = [spot(where, groups.candidate[slot]) for slot in own], groups.bounds[first]
        ratio, evidence = (
            np.empty((groups.bounds[last] - low, len(own))),
            np.ones((last - first, len(own))),
        )
        for group in range(first, last):
            for slot in range(groups.bounds[group], groups.bounds[group + 1]):
                place = spot(where, groups.candidate[slot])
                for at, focus in enumerate(spots):
                    ratio[slot - low, at] = _ratio(place, locality[slot], focus)
                    evidence[group - first, at] += probability[slot] * (ratio[slot - low, at] - 1)
        total = np.log(evidence).sum(axis=0) + _log_priors(spots, locality[own])
        highest = max(total.max(), 0.0)
        odds, no_focus = np.exp(total - highest), np.exp(-highest)
        for group in range(first, last):
            others = odds / evidence[group - first]
            whole = no_focus + others.sum()
            for slot in range(groups.bounds[group], groups.bounds[group + 1]):
                near = 0.0
                for at in range(len(own)):
                    near += others[at] * ratio[slot - low, at]
                fit[slot] = (no_focus + near) / whole
    return fit


@inlined
def _ratio(place: Spot, locality: float, focus: Spot) -> float:
    """How many times likelier a place is to be named, given the focus."""
    if place.level >= COUNTY and holds(place, focus):
        return _COUNTRY if place.level == COUNTRY else _STATE if place.level == STATE else _COUNTY
    near = _NEAR * falloff(place, focus, _NEAR_KM) + _WIDE * falloff(place, focus, _WIDE_KM)
    near /= (1 + (place.radius_km + focus.radius_km) / _WIDE_KM) ** 2
    return float(_ELSEWHERE + locality * (near + _IN_COUNTRY * (place.country == focus.country)))


@compiled
def _log_priors(spots: list[Spot], locality: Floats) -> Floats:
    """A focus is as likely as its place is to be named, and shares that with those beside it."""
    twins = np.zeros(len(spots))
    for at, focus in enumerate(spots):
        for other in spots:
            twins[at] += falloff(focus, other, 2 * _NEAR_KM)
    return np.asarray(-np.log(_NEAR * locality * twins))
