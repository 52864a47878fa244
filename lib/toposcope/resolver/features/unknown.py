"""How likely each group is to mean a place that the gazetteer lacks."""

import numpy as np
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Mask
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.candidates import COUNTRY, KINDS
from toposcope.resolver.interface import Choices
from toposcope.resolver.support import Support, saturated
from toposcope.resolver.weights import Feature


def _known_namesakes(choices: Choices) -> Floats:
    """How many known places bear each group's name. Some minor place bears nearly any name."""
    table, groups = choices.candidates.table, choices.groups
    is_known = (table["variant"].to_numpy() <= Variant.REWORDED) & (
        table["obscurity"].to_numpy() == 0
    )
    return np.bincount(choices.group, is_known[groups.candidate], len(groups.doc))


def _lacking_share(choices: Choices) -> Floats:
    """The share of the section's other names that the gazetteer lacks: how thin it is here."""
    section, lacking = choices.groups.section, _known_namesakes(choices) == 0
    return (np.bincount(section, lacking)[section] - lacking) / (np.bincount(section)[section] + 2)


def _length(choices: Choices) -> Floats:
    letters = pc.utf8_length(choices.shard.words.take(choices.groups.word))
    return np.log(np.clip(letters, 4, 14) / 7)


def _famous(choices: Choices) -> Floats:
    groups = choices.groups
    prominence = np.append(choices.candidates.prominence[groups.candidate], 0)
    highest = prominence[np.where(np.diff(groups.bounds), groups.bounds[:-1], -1)]
    return np.clip(highest - 3, 0, 5) * ~groups.described * (groups.container < 0)


def _orphan_in_state(choices: Choices) -> Mask:
    """Towns change their country far more often than their state or county."""
    groups, where = choices.groups, choices.candidates.geography
    level = np.append(where.level[groups.candidate], COUNTRY)[groups.bounds[groups.container]]
    return groups.orphan & (level < COUNTRY)


def _called_a_town(choices: Choices) -> Mask:
    """ "The village of" fits an unknown place as well as it fits a known village."""
    said = choices.shard.column("kind") == KINDS.index("town")
    return np.bincount(choices.groups.of_mention, said, len(choices.groups.doc)) > 0


def _by_famous(support: Support) -> Floats:
    """Naming a capital says less than naming a village does about the hamlets around it."""
    prominence = np.clip(support.choices.candidates.prominence - 4, 0, 6)
    return np.append(prominence, 0)[support.surroundings.centre]


FEATURES: tuple[Feature[Choices], ...] = (
    Feature("unknown", -2.0, lambda c: np.ones(len(c.groups.doc))),
    Feature("unknown_company", 3.0, _lacking_share),
    # A short name that many places bear is likely to be borne by one more.
    Feature("unknown_namesakes", 0.5, lambda c: np.log(np.clip(_known_namesakes(c), 1, 12))),
    Feature("unknown_length", -2.5, _length),
    Feature("unknown_famous", -0.9, _famous),
    Feature("unknown_described", 4.0, lambda c: c.groups.described),
    Feature("unknown_town", 3.5, _called_a_town),
    Feature("unknown_orphan", 5.0, lambda c: c.groups.orphan),
    Feature("unknown_in_state", 2.0, _orphan_in_state),
)
IN_CONTEXT: tuple[Feature[Support], ...] = (
    Feature("unknown_near", 0.8, lambda s: np.log1p(5 * saturated(s.surroundings.support))),
    Feature("unknown_context", 0.3, lambda s: np.log1p(5 * saturated(s.total))),
    Feature("unknown_by_famous", -0.5, _by_famous),
)
