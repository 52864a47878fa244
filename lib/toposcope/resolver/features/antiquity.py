"""Whether the text is about the ancient world, whose names the new one has reused."""

import numpy as np

from toposcope.core.arrays import Floats, Mask
from toposcope.resolver.interface import Choices
from toposcope.resolver.weights import Feature

_ATLANTIC = -30.0  # A longitude.


def _is_ancient(choices: Choices) -> Mask:
    return choices.among("feature_code", "ANS")


def _antiquity(choices: Choices) -> Floats:
    """For each slot, from 0 to 1: by the words around it, and the names that are mostly ancient."""
    groups, size = choices.groups, len(choices.groups.doc)
    words = np.bincount(
        groups.of_mention, np.minimum(choices.shard.column("ancient_words"), 2), size
    )
    is_first = np.arange(len(choices.group)) == groups.bounds[choices.group]
    is_known = _is_ancient(choices) & is_first & (choices.column("prominence") > 0)
    ancient = np.bincount(choices.group, is_known, size)
    others = np.bincount(groups.section, ancient)[groups.section] - ancient
    company = 3 * others / np.maximum(np.bincount(groups.section)[groups.section], 4)
    return np.minimum(0.7 * words / np.bincount(groups.of_mention) + company, 1)[choices.group]


def _modern_namesake(choices: Choices) -> Floats:
    is_known = _is_ancient(choices) & (choices.column("prominence") > 0)
    has_ancient = np.bincount(choices.group, is_known)[choices.group] > 0
    return _antiquity(choices) * (has_ancient & (choices.column("lon") < _ATLANTIC))


FEATURES: tuple[Feature[Choices], ...] = (
    Feature("ancient_site", 2.0, lambda c: _antiquity(c) * _is_ancient(c)),
    Feature("modern_namesake", -5.0, _modern_namesake),
)
