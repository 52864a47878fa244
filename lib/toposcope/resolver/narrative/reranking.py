"""The features by which a long document's candidates are weighed again, given its setting."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.gazetteer.entries import OWN_FEATURE_CODE, Match
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.interface import Choices
from toposcope.resolver.narrative.nearness import Nearness
from toposcope.resolver.narrative.observations import familiarity, names_of, prior_of, renown
from toposcope.resolver.narrative.travel_cues import Cue
from toposcope.resolver.weights import Feature, Weights, score

_LEAST = 1e-6
_VISITING = Cue.AT | Cue.ARRIVING | Cue.LEAVING | Cue.SETTLEMENT | Cue.DATELINE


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
        """0 at the setting, or among the names beside it, and 1 on another continent."""
        return np.log(0.99 * self.near.regional + 0.01) / np.log(0.01) * (1 - self.near.beside)

    @cached_property
    def is_inexact(self) -> Mask:
        variant = self.choices.candidates.table["variant"].to_numpy()[self.candidate]
        return np.asarray(variant > Variant.REWORDED)

    @cached_property
    def lacking(self) -> Floats:
        """Each group's probability of an unknown place, by its section alone."""
        known = np.bincount(self.choices.group, self.probability, len(self.local))
        return np.maximum(1 - known, _LEAST)

    @cached_property
    def off_route(self) -> Floats:
        return (1 - _log(self.near.route, 0.05)) * (1 - self.near.beside)

    @cached_property
    def prior(self) -> Floats:
        return prior_of(self.choices, 0.5)[self.slots]

    @cached_property
    def is_own(self) -> Mask:
        candidates = self.choices.candidates
        is_own = np.asarray(pc.equal(candidates.table["feature_code"], OWN_FEATURE_CODE))
        return np.asarray((is_own | candidates.corrected)[self.candidate])

    @cached_property
    def is_area(self) -> Mask:
        return self.is_kind("country", "state", "county", "district", "region")

    @cached_property
    def seat(self) -> Floats:
        """For a town that shares its name with a likely area, how much the document goes there."""
        area = np.bincount(self.group, self.prior * self.is_area, len(self.local))[self.group]
        return area * self.is_kind("town") * (1 - self.obscure) * self.near.route

    def usually(self, cues: int) -> Floats:
        """For each group, the share of its name's mentions in the document that have such a cue."""
        name = self.name[self.choices.groups.of_mention]
        told = np.bincount(name, self.choices.shard.column("travel") & cues > 0)
        return (told / (np.bincount(name) + 1))[self.name]

    def highest(self, values: Floats) -> Floats:
        """For each group, the highest of its slots' values, and at least 0."""
        highest = np.zeros(len(self.local))
        np.maximum.at(highest, self.group, values)
        return highest

    @cached_property
    def length(self) -> Floats:
        """Of each group's name. A long one is seldom shared by chance."""
        letters = pc.utf8_length(self.choices.shard.words).to_numpy()[self.choices.groups.word]
        return np.log(np.clip(letters, 4, 16) / 7)

    @cached_property
    def used(self) -> Floats:
        return familiarity(self.choices)[self.slots]

    def column(self, name: str) -> Floats:
        return np.asarray(self.choices.candidates.table[name].to_numpy()[self.candidate])

    def is_kind(self, *kinds: str) -> Mask:
        is_kind = pc.is_in(self.choices.candidates.table["kind"], pa.array(kinds))
        return np.asarray(is_kind)[self.candidate]


def _log(values: Floats, least: float) -> Floats:
    return np.log1p(values / least) / np.log1p(1 / least)


KNOWN: tuple[Feature[Slots], ...] = (
    Feature("section", 0.3, lambda s: np.log(s.probability[s.slots] + _LEAST)),
    Feature("section_likely", 0.2, lambda s: np.log(s.probability[s.slots] + 0.02)),
    Feature("all_sections", 0.3, lambda s: np.log(s.elsewhere(s.probability[s.slots]) + 1e-3)),
    Feature("prior", 0.2, lambda s: np.log(s.prior + _LEAST)),
    # A scholar's own entry or correction stands wherever it is. No label moves this weight.
    Feature("own_place", 30.0, lambda s: s.is_own * s.probability[s.slots] ** 4),
    Feature("prior_likely", 0.3, lambda s: np.log(s.prior + 0.05)),
    Feature("famous", 0.0, lambda s: s.prior * (1 - s.obscure) * ~s.is_inexact),
    Feature("used", 0.0, lambda s: s.used),
    Feature("compared", 1.0, lambda s: s.prior * s.usually(Cue.COMPARING)[s.group]),
    Feature("obscure", 0.0, lambda s: s.obscure),
    Feature("minor", 0.0, lambda s: s.column("obscurity")),
    Feature("inexact", 0.0, lambda s: s.is_inexact),
    Feature("spelling", 0.0, lambda s: s.column("spelling")),
    Feature("near_local", 1.0, lambda s: _log(s.near.local, 0.05)),
    Feature("near_regional", 1.0, lambda s: 1 - s.far),
    Feature("near_wide", 1.0, lambda s: _log(s.near.wide, 0.05)),
    Feature("near_route", 1.0, lambda s: 1 - s.off_route),
    Feature("near_elsewhere", 2.0, lambda s: _log(s.elsewhere(s.near.local), 0.05)),
    Feature("near_beside", 1.0, lambda s: s.near.beside),
    # Being inside a wide area says less than being at a town.
    Feature("near_area", -0.5, lambda s: s.near.local * np.log1p(s.column("radius_km") / 100)),
    # Who can be mentioned from afar: the famous, and not a hamlet or a doubtful spelling.
    Feature("far_obscure", -1.5, lambda s: s.far * s.obscure),
    Feature("far_minor", -0.5, lambda s: s.far * s.column("obscurity")),
    Feature("far_inexact", -2.0, lambda s: s.far * s.is_inexact),
    Feature("far_spelling", -0.3, lambda s: s.far * s.column("spelling")),
    Feature("far_alias", -1.0, lambda s: s.far * (s.column("match") == Match.ALIAS)),
    Feature("far_used", 0.7, lambda s: s.far * s.used),
    Feature("far_long", 1.0, lambda s: s.far * s.length[s.group] * ~s.is_inexact),
    Feature("far_wording", -0.7, lambda s: s.far * s.local[s.group]),
    Feature("off_route_obscure", -1.5, lambda s: s.off_route * s.obscure),
    Feature("off_route_visited", -2.0, lambda s: s.off_route * s.usually(_VISITING)[s.group]),
    # What a book keeps naming is on its way, or else known to all.
    Feature(
        "off_route_frequent",
        -0.5,
        lambda s: s.off_route * np.log(s.sections[s.group]) / (1 + s.used**2),
    ),
    # A traveller who is at a place means the town, and not the province that is called after it.
    Feature("province", -0.5, lambda s: s.is_kind("state", "county", "district")),
    Feature("seat_near", 3.0, lambda s: s.seat * np.sqrt(s.elsewhere(s.near.local))),
    Feature("seat", 2.0, lambda s: s.seat),
    Feature("seat_visited", 5.0, lambda s: s.seat * np.sqrt(s.usually(_VISITING))[s.group]),
    Feature("area_visited", -3.0, lambda s: s.is_area * s.usually(_VISITING)[s.group]),
    Feature("town_article", -3.0, lambda s: s.is_kind("town") * s.usually(Cue.ARTICLE)[s.group]),
)
UNKNOWN: tuple[Feature[Slots], ...] = (
    Feature("lacking", 0.0, lambda s: np.ones(len(s.local))),
    Feature("lacking_section", 0.4, lambda s: np.log(s.lacking)),
    Feature(
        "lacking_prior",
        0.0,
        lambda s: np.log(np.maximum(1 - np.bincount(s.group, s.prior, len(s.local)), _LEAST)),
    ),
    Feature("lacking_length", 0.0, lambda s: s.length),
    Feature("lacking_visited", 0.0, lambda s: s.usually(_VISITING | Cue.WE_TRAVEL)),
    Feature("lacking_near", -1.0, lambda s: s.highest(s.near.local * ~s.is_inexact)),
)


def rerank(slots: Slots, weights: Weights) -> Floats:
    """The probability of each of the slots."""
    odds, lacking = np.exp(score(KNOWN, slots, weights)), np.exp(score(UNKNOWN, slots, weights))
    return np.asarray(odds / (np.bincount(slots.group, odds, len(lacking)) + lacking)[slots.group])
