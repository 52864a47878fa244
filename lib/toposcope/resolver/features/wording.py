"""What the words around a group's mentions say about each of its candidates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Mask
from toposcope.languages import by_language
from toposcope.resolver.cues import KINDS
from toposcope.resolver.interface import Choices
from toposcope.resolver.weights import Feature

_NATURAL = ("river", "lake", "island", "mountain", "sea", "region")


def _share(choices: Choices, cue: Mask) -> Floats:
    """For each slot, the root of the share of its group's mentions that have a cue."""
    of_mention = choices.groups.of_mention
    return np.sqrt(np.bincount(of_mention, cue) / np.bincount(of_mention))[choices.group]


def _among(choices: Choices, column: str, *values: str) -> Mask:
    found = pc.is_in(choices.candidates.table[column], pa.array(values))
    return np.asarray(found)[choices.groups.candidate]


def _kind_said(choices: Choices) -> Floats:
    said, kinds = choices.shard.column("kind"), enumerate(KINDS[1:], 1)
    shares = (_share(choices, said == at) * _among(choices, "kind", kind) for at, kind in kinds)
    return np.asarray(sum(shares))


def _cued(choices: Choices, cue: str, *kinds: str) -> Floats:
    return _share(choices, choices.shard.column(cue)) * _among(choices, "kind", *kinds)


def _language(choices: Choices) -> Mask:
    doc, spoken = choices.groups.doc[choices.group], np.zeros(len(choices.group), bool)
    for language, countries in by_language("countries").items():
        in_language = np.asarray(pc.equal(choices.shard.languages, language))[doc]
        spoken |= in_language & _among(choices, "country", *countries.split())
    return spoken


def _described_prominence(choices: Choices) -> Floats:
    """A place that needs explaining is seldom the famous one."""
    prominence = choices.candidates.prominence[choices.groups.candidate]
    return choices.groups.described[choices.group] * np.clip(prominence, 0, 20)


FEATURES: tuple[Feature[Choices], ...] = (
    Feature("kind_said", 4.0, _kind_said),
    Feature("the_feature", 2.5, lambda c: _cued(c, "after_the", *_NATURAL)),
    Feature("at_town", 1.0, lambda c: _cued(c, "after_at", "town")),
    Feature("language", 1.0, _language),
    Feature("qualified", 6.0, lambda c: c.groups.qualified),
    Feature("loosely_qualified", 1.0, lambda c: c.groups.loosely_qualified),
    Feature("described_prominence", -0.6, _described_prominence),
)
