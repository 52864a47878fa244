"""What other documents say about each slot. These count only where there is `Evidence`."""

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.resolver.candidates import COUNTRY
from toposcope.resolver.interface import Choices
from toposcope.resolver.weights import Feature


def _corpus_name(choices: Choices) -> Floats:
    """0 where the corpus only does with a name what prominence would have it do."""
    assert choices.evidence
    group, used = choices.group, choices.evidence.of_place
    odds = np.exp(choices.candidates.prominence[choices.groups.candidate])
    expected, uses = odds / np.bincount(group, odds)[group], np.bincount(group, used)[group]
    return (used - expected * uses) / (uses + 5) * np.log1p(np.minimum(uses, 50))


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
    Feature("corpus_name", 0.8, _corpus_name),
    Feature("corpus_country", 0.3, _corpus_country),
    Feature("words", 2.0, lambda c: c.evidence.votes),  # type: ignore[union-attr]
)
