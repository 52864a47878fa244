"""What other documents say about each slot. These count only where there is `Evidence`."""

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.resolver.candidates import COUNTRY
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
    return np.log((used / (expected + _RAREST) + _PRIOR_USES) / (uses + _PRIOR_USES))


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
    Feature("words", 2.0, lambda c: c.evidence.votes),  # type: ignore[union-attr]
)
