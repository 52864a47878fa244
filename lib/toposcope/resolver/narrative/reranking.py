"""The features by which a long document's candidates are weighed again, given its setting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.interface import Choices
from toposcope.resolver.narrative.nearness import Nearness
from toposcope.resolver.narrative.observations import names_of, prior_of, renown
from toposcope.resolver.weights import Feature, Weights, score

_LEAST = 1e-6


@dataclass(frozen=True)
class Slots:
    """The slots of long documents that are worth weighing."""

    choices: Choices
    slots: Indices
    probability: Floats  # Of all slots, by their sections alone.
    near: Nearness
    local: Floats  # For each group, the log odds by its wording that it is near the setting.

    @cached_property
    def group(self) -> Indices:
        return self.choices.group[self.slots]

    @cached_property
    def candidate(self) -> Indices:
        return self.choices.groups.candidate[self.slots]

    @cached_property
    def name(self) -> Indices:
        """Each group's name in its document."""
        return names_of(self.choices)

    @cached_property
    def _meaning(self) -> Indices:
        size = np.int64(len(self.choices.candidates.table))
        return np.unique(self.name[self.group] * size + self.candidate, return_inverse=True)[1]

    @cached_property
    def sections(self) -> Floats:
        """For each group, how many use its name."""
        return np.bincount(self.name)[self.name].astype(np.float64)

    def elsewhere(self, values: Floats) -> Floats:
        """The mean of some slots' values over all of the document's uses of the name."""
        return np.bincount(self._meaning, values)[self._meaning] / self.sections[self.group]

    @cached_property
    def obscure(self) -> Floats:
        """1 for a hamlet, and 0 for a place that anyone may mention from anywhere."""
        return np.asarray(1 / (1 + (renown(self.choices.candidates) / 3) ** 4))[self.candidate]

    @cached_property
    def far(self) -> Floats:
        """0 at the setting, and 1 on another continent."""
        return np.log(0.99 * self.near.regional + 0.01) / np.log(0.01)

    @cached_property
    def is_inexact(self) -> Mask:
        variant = self.choices.candidates.table["variant"].to_numpy()[self.candidate]
        return np.asarray(variant > Variant.REWORDED)

    @cached_property
    def lacking(self) -> Floats:
        """Each group's probability of an unknown place, by its section alone."""
        known = np.bincount(self.choices.group, self.probability, len(self.local))
        return np.maximum(1 - known, _LEAST)

    def column(self, name: str) -> Floats:
        return np.asarray(self.choices.candidates.table[name].to_numpy()[self.candidate])

    def is_kind(self, *kinds: str) -> Mask:
        return np.isin(np.asarray(self.choices.candidates.table["kind"]), kinds)[self.candidate]


def _log(values: Floats, least: float) -> Floats:
    return np.log1p(values / least) / np.log1p(1 / least)


KNOWN: tuple[Feature[Slots], ...] = (
    Feature("section", 0.5, lambda s: np.log(s.probability[s.slots] + _LEAST)),
    Feature("all_sections", 0.2, lambda s: np.log(s.elsewhere(s.probability[s.slots]) + 1e-3)),
    Feature("prior", 0.2, lambda s: np.log(prior_of(s.choices, 0.5)[s.slots] + _LEAST)),
    Feature("obscure", 0.0, lambda s: s.obscure),
    Feature("near_local", 1.5, lambda s: _log(s.near.local, 0.05)),
    Feature("near_regional", 1.0, lambda s: 1 - s.far),
    Feature("near_wide", 1.0, lambda s: _log(s.near.wide, 0.05)),
    Feature("near_route", 1.0, lambda s: _log(s.near.route, 0.05)),
    Feature("near_elsewhere", 2.0, lambda s: _log(s.elsewhere(s.near.local), 0.05)),
    Feature("far_obscure", -2.0, lambda s: s.far * s.obscure),
    Feature("off_route_obscure", -1.5, lambda s: (1 - _log(s.near.route, 0.05)) * s.obscure),
    Feature("far_inexact", -2.0, lambda s: s.far * s.is_inexact),
    Feature("inexact", 0.0, lambda s: s.is_inexact),
    Feature("far_local_wording", -0.7, lambda s: s.far * s.local[s.group]),
    # What a book keeps naming is on its way, or else known to all.
    Feature(
        "far_frequent",
        -0.5,
        lambda s: (1 - _log(s.near.route, 0.05)) * s.obscure * np.log(s.sections[s.group]),
    ),
    # A traveller means the town, and not the province that is called after it.
    Feature("province", -1.0, lambda s: s.is_kind("state", "county", "district")),
    Feature(
        "area_local_wording",
        -0.5,
        lambda s: s.is_kind("state", "county", "country") * s.local[s.group],
    ),
)
UNKNOWN: tuple[Feature[Slots], ...] = (
    Feature("lacking", 1.0, lambda s: np.ones(len(s.local))),
    Feature("lacking_section", 0.5, lambda s: np.log(s.lacking)),
    Feature(
        "lacking_prior",
        0.4,
        lambda s: np.log(
            np.maximum(1 - np.bincount(s.choices.group, prior_of(s.choices, 0.5), len(s.local)), 0)
            + _LEAST
        ),
    ),
)


def rerank(slots: Slots, weights: Weights) -> Floats:
    """The probability of each of the slots."""
    odds, lacking = np.exp(score(KNOWN, slots, weights)), np.exp(score(UNKNOWN, slots, weights))
    return np.asarray(odds / (np.bincount(slots.group, odds, len(lacking)) + lacking)[slots.group])
