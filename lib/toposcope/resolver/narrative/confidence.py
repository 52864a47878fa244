"""How likely a long document's answers are to be right, the tagger's mistakes included."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.ragged import ranges
from toposcope.gazetteer.entries import OWN_FEATURE_CODE, Match
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.answers import Chosen
from toposcope.resolver.evidence import is_lacking
from toposcope.resolver.interface import Choices
from toposcope.resolver.narrative.guesses import BESIDE, ELSEWHERE, SETTING, STATED, Estimates
from toposcope.resolver.narrative.observations import familiarity, renown
from toposcope.resolver.narrative.travel_cues import Cue
from toposcope.resolver.weights import Feature

_SAINT = r"^(S|St|Ste|Saint|Sainte|San|Santa|Santo|São|Sankt)\b"
_LOCATIVE = Cue.AT | Cue.IN | Cue.TO | Cue.FROM | Cue.ARRIVING | Cue.LEAVING | Cue.SETTLEMENT


@dataclass(frozen=True)
class Outcomes:
    """What is known of each mention once its answer is chosen."""

    choices: Choices
    chosen: Chosen  # Of each group.
    name: Indices  # Its name's number in its document.
    estimates: Estimates  # Of each name.
    local: Floats  # The log odds by its wording that it is near the setting.
    near: Floats  # How near its place is to the setting, from 0 to 1.
    support: Floats  # How many sure places show the setting of its passage.

    @cached_property
    def group(self) -> Indices:
        return self.choices.groups.of_mention

    @cached_property
    def uses(self) -> Floats:
        return np.bincount(self.name)[self.name].astype(np.float64)

    @cached_property
    def _travel(self) -> Indices:
        return np.asarray(self.choices.shard.column("travel"))

    def has(self, cues: int) -> Mask:
        return self._travel & cues > 0

    def usually(self, values: Floats | Mask, prior: float = 0.0) -> Floats:
        """The mean over its name's mentions, and one more that has the value `prior`."""
        return (np.bincount(self.name, values)[self.name] + prior) / (self.uses + 1)

    def of_place(self, values: Floats | Mask) -> Floats:
        return np.append(values, 0)[self.chosen.point][self.group]

    def agreeing(self, kind: int) -> Floats:
        return self.estimates.agreeing[self.name, kind]

    def against(self, kind: int) -> Floats:
        return self.estimates.mass[self.name, kind] - self.agreeing(kind)

    @cached_property
    def untagged(self) -> Floats:
        """The share of its word's uses in the document that are not place names."""
        shard = self.choices.shard
        word, doc = shard.column("word"), shard.passages["doc"].to_numpy().astype(np.int64)
        named, bounds = np.unique(word), shard.tokens.word_bounds
        lengths = np.diff(bounds)[named]
        passage = shard.tokens.owner[ranges(bounds[named], lengths)]
        keys = (
            np.repeat(named, lengths)[passage >= 0] * np.int64(2**32) + doc[passage[passage >= 0]]
        )
        own = word * np.int64(2**32) + shard.column("doc")
        others = np.searchsorted(keys, own, "right") - np.searchsorted(keys, own)
        return others / (others + self.uses)

    def matches(self, pattern: str) -> Mask:
        return np.asarray(pc.match_substring_regex(self.choices.shard.mentions["text"], pattern))


def _locative(outcomes: Outcomes) -> Floats:
    """People are at, in and from places, and not the persons and tribes that are taken for them."""
    return np.log(outcomes.usually(outcomes.has(_LOCATIVE), 0.3) + 0.05)


def _is_inexact(outcomes: Outcomes) -> Floats:
    variant = outcomes.choices.candidates.table["variant"].to_numpy()
    return outcomes.of_place(variant > Variant.REWORDED)


def _is_alias(outcomes: Outcomes) -> Floats:
    return outcomes.of_place(outcomes.choices.candidates.table["match"].to_numpy() == Match.ALIAS)


def _river_length(outcomes: Outcomes) -> Floats:
    """A river's point is its mouth, which may be far from the part that is meant."""
    candidates = outcomes.choices.candidates
    is_river = np.asarray(pc.equal(candidates.table["kind"], "river"))
    return outcomes.of_place(is_river * np.log1p(candidates.geography.radius_km / 200))


def _is_own(outcomes: Outcomes) -> Floats:
    codes = outcomes.choices.candidates.table["feature_code"]
    return outcomes.of_place(np.asarray(pc.equal(codes, OWN_FEATURE_CODE)))


def _best_known(outcomes: Outcomes) -> Floats:
    """A name that a well-known place bears may mean that place after all."""
    choices, highest = outcomes.choices, np.zeros(len(outcomes.choices.groups.doc))
    is_written = choices.candidates.table["variant"].to_numpy() <= Variant.REWORDED
    values = (renown(choices.candidates) * is_written)[choices.groups.candidate]
    np.maximum.at(highest, choices.group, values)
    return highest[outcomes.group]


def _town_with_article(outcomes: Outcomes) -> Floats:
    is_town = np.asarray(pc.equal(outcomes.choices.candidates.table["kind"], "town"))
    return outcomes.of_place(is_town) * outcomes.usually(outcomes.has(Cue.ARTICLE))


def _used(outcomes: Outcomes) -> Floats:
    """How familiar its place is."""
    choices = outcomes.choices
    is_chosen = choices.groups.candidate == outcomes.chosen.point[choices.group]
    used = is_chosen * familiarity(choices)
    return np.bincount(choices.group, used, len(choices.groups.doc))[outcomes.group]


def _far_unused(outcomes: Outcomes) -> Floats:
    """Whether its place is away from the setting, and no other document means it."""
    return (1 - np.sqrt(outcomes.near)) * np.exp(-_used(outcomes))


def _reached(outcomes: Outcomes) -> Mask:
    """Whether the narrator ever says of its name that they came there."""
    return outcomes.usually(outcomes.has(Cue.WE_TRAVEL) & ~outcomes.has(Cue.INTENDING)) > 0


PLACE: tuple[Feature[Outcomes], ...] = (
    Feature("place", 1.0, lambda o: np.ones(len(o.name))),
    Feature("place_chance", 0.4, lambda o: o.chosen.log_odds[o.group]),
    Feature("place_near", 1.0, lambda o: np.sqrt(o.near)),
    Feature("place_far_visited", -1.0, lambda o: (o.near < 0.01) * o.has(Cue.WE_TRAVEL)),
    Feature("place_renown", 0.1, lambda o: o.of_place(renown(o.choices.candidates))),
    Feature("place_wide", 0.0, lambda o: np.log1p(o.chosen.radius_km[o.group] / 200)),
    Feature("place_inexact", -0.5, _is_inexact),
    Feature("place_minor", -0.2, lambda o: o.of_place(o.choices.candidates.table["obscurity"])),
    Feature("place_own", 2.0, _is_own),
    Feature("place_locative", 0.5, _locative),
    Feature("place_preposition", 0.5, lambda o: o.has(_LOCATIVE | Cue.OF | Cue.TOWARDS)),
    Feature("place_crowded", 0.3, lambda o: o.has(Cue.CROWDED)),
    Feature("place_attribute", -0.3, lambda o: o.has(Cue.ATTRIBUTE)),
    Feature("place_article", -0.5, _town_with_article),
    Feature("place_used", 0.3, _used),
    Feature("place_untagged", -2.0, lambda o: o.untagged),
    Feature("place_joined", -1.0, lambda o: o.has(Cue.JOINED)),
    Feature("place_quoted", -1.0, lambda o: o.usually(o.has(Cue.QUOTED))),
    Feature("place_unsure", 0.0, lambda o: np.minimum(o.chosen.log_odds[o.group], 3)),
    Feature("place_far_unused", -0.5, _far_unused),
    Feature("place_short", -1.0, lambda o: o.matches(r"^\pL{1,3}$")),
    Feature("place_far_saint", -1.5, lambda o: o.matches(_SAINT) * (1 - np.sqrt(o.near))),
    Feature("place_alias", -0.5, _is_alias),
    Feature("place_area", 0.5, lambda o: o.chosen.radius_km[o.group] > 50),
    Feature("place_river", -1.0, _river_length),
    Feature("place_apparatus", -0.3, lambda o: o.has(Cue.APPARATUS)),
    Feature("place_uses", 0.1, lambda o: np.log(o.uses)),
)
GUESS: tuple[Feature[Outcomes], ...] = (
    Feature("guess", -1.0, lambda o: np.ones(len(o.name))),
    Feature(
        "guess_setting",
        2.0,
        lambda o: o.agreeing(SETTING) / (o.estimates.mass[o.name, SETTING] + 1e-9),
    ),
    Feature("guess_beside", 0.5, lambda o: np.log1p(o.agreeing(BESIDE))),
    Feature("guess_not_beside", -1.5, lambda o: np.log1p(o.against(BESIDE) / o.uses)),
    Feature("guess_elsewhere", 0.5, lambda o: o.agreeing(ELSEWHERE)),
    Feature("guess_not_elsewhere", -0.5, lambda o: np.log1p(o.against(ELSEWHERE))),
    Feature("guess_spread", -0.4, lambda o: np.log1p(o.estimates.spread_km[o.name] / 100)),
    Feature("guess_support", 0.4, lambda o: np.log(o.usually(o.support) + 0.1)),
    Feature("guess_wording", 0.5, lambda o: o.usually(o.local)),
    Feature("guess_locative", 0.5, _locative),
    Feature("guess_visited", 2.0, lambda o: o.usually(o.has(Cue.WE_TRAVEL | Cue.SETTLEMENT))),
    Feature("guess_untagged", -2.0, lambda o: o.untagged),
    Feature("guess_preposition", 0.5, lambda o: o.has(Cue.AT | Cue.TO | Cue.OF)),
    Feature("guess_quoted", -1.0, lambda o: o.usually(o.has(Cue.QUOTED))),
    Feature("guess_saint", -0.5, lambda o: o.matches(_SAINT)),
    Feature("guess_the", -0.5, lambda o: o.usually(o.has(Cue.ARTICLE)) * ~o.matches(r"\s")),
    Feature("guess_joined", -0.5, lambda o: o.has(Cue.JOINED)),
    Feature("guess_stated", 3.0, lambda o: np.minimum(o.agreeing(STATED) / 3, 1)),
    Feature("guess_reached", 1.5, _reached),
    Feature("guess_uses", 0.1, lambda o: np.log(o.uses)),
    Feature("guess_words", 0.3, lambda o: o.matches(r"\S\s+\S")),
    Feature("guess_plural", -0.5, lambda o: o.matches("s$") * o.usually(o.has(Cue.ARTICLE))),
    Feature("guess_renown", -0.3, _best_known),
    Feature("guess_feature", -1.0, lambda o: o.usually(o.has(Cue.ARTICLE)) * o.matches(r"\s")),
    Feature("guess_crowded", 0.0, lambda o: o.has(Cue.CROWDED)),
    Feature("guess_apparatus", -1.0, lambda o: o.has(Cue.APPARATUS)),
    Feature(
        "guess_namesakes",
        -0.3,
        lambda o: ~is_lacking(o.choices.groups, o.choices.candidates)[o.group],
    ),
)
