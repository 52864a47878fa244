"""What other documents say about each slot. These count only where there is `Evidence`."""

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.resolver.candidates import COUNTRY
from toposcope.resolver.features.home import closeness_of, homes_of
from toposcope.resolver.interface import Choices
from toposcope.resolver.weights import Feature

_PRIOR_USES = 3.0  # Prominence counts as much as this many documents.
_RAREST = 0.01  # One use of a hamlet must not make it a match for a capital.


def _corpus_name(choices: Choices) -> Floats:
    """The log of how much likelier the name's uses make a place than its prominence alone does."""
    assert choices.evidence
    group, used = choices.group, choices.evidence.of_place
    odds = np.exp(choices.column("prominence"))
    expected, uses = odds / np.bincount(group, odds)[group], np.bincount(group, used)[group]
    lift = np.log((used / (expected + _RAREST) + _PRIOR_USES) / (uses + _PRIOR_USES))
    return lift * _far_from_home(choices)


def _words(choices: Choices) -> Floats:
    assert choices.evidence
    return choices.evidence.votes * _far_from_home(choices)


def _far_from_home(choices: Choices) -> Floats:
    """1 unless the name has a candidate near its document's home, and then down to 0.

    Other papers' Boston says little about that of a paper which has one of its own.
    """
    nearest = np.zeros(len(choices.groups.doc))
    if ((homes := homes_of(choices)) >= 0).any():
        np.maximum.at(nearest, choices.group, closeness_of(choices, homes).near)
    return 1 - nearest[choices.group]


def _corpus_country(choices: Choices) -> Floats:
    """Every corpus names foreign capitals and countries. The foreign village is unlikely."""
    assert choices.evidence
    used, in_country, busiest, *_ = choices.evidence
    candidate, where = choices.groups.candidate, choices.candidates.geography
    obscure = 1 / (1 + (choices.candidates.table["fame"].to_numpy()[candidate] / 80) ** 2)
    obscure *= (where.level[candidate] < COUNTRY) & (where.country[candidate] >= 0)
    share = (np.maximum(in_country - used, 0) + 20 + busiest / 100) / (1.01 * busiest + 20)
    return obscure * np.log(share)


FEATURES: tuple[Feature[Choices], ...] = (
    Feature("corpus_name", 1.0, _corpus_name),
    Feature("corpus_country", 0.3, _corpus_country),
    Feature("words", 2.0, _words),
)
