"""The resolver of the job and of `geoparse`: each section's names, and then the setting."""

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit

from toposcope.core.arrays import Floats, Mask
from toposcope.core.ragged import best_of
from toposcope.core.topic_lists import Lists
from toposcope.resolver.answers import choose
from toposcope.resolver.interface import Answers, Beliefs, Choices, Resolver, Surroundings
from toposcope.resolver.loglinear import LogLinear
from toposcope.resolver.narrative import confidence
from toposcope.resolver.narrative.confidence import Outcomes
from toposcope.resolver.narrative.guesses import Unknown, estimate, support_of
from toposcope.resolver.narrative.journeys import is_long_journey
from toposcope.resolver.narrative.nearness import measure_nearness, near_setting
from toposcope.resolver.narrative.observations import (
    Trust,
    find_setting,
    names_of,
    observe,
    prior_of,
)
from toposcope.resolver.narrative.reranking import Slots, rerank
from toposcope.resolver.narrative.setting import Motion
from toposcope.resolver.narrative.travel_cues import Cue, cue_scores
from toposcope.resolver.narrative.weights import FITTED
from toposcope.resolver.weights import Weights, score

_LEAST_SLOT = 1e-7  # No setting makes up for a probability below this.
_LEAST_PLACE, _LEAST_GUESS = 0.25, 0.4  # An answer that is less likely to be right is not given.
_MARKED = 0.2  # Much of that doubt is about being a place at all, which an editor's mark settles.
_SURE = 0.8


@dataclass(frozen=True)
class Narrative:
    """`sections` weighs each section's names. That settles most documents; a long journey's names
    are weighed again, by the setting that all their sections show together."""

    sections: Resolver = field(default_factory=LogLinear)
    weights: Weights = field(default_factory=lambda: FITTED)
    trust: Trust = field(default_factory=Trust)
    motion: Motion = field(default_factory=Motion)

    def weigh(self, choices: Choices) -> Beliefs:
        beliefs = self.sections.weigh(choices)
        if not _in_long(choices).any():
            return beliefs
        return self.reranked(beliefs, *self.follow(choices, beliefs))

    def follow(self, choices: Choices, beliefs: Beliefs) -> tuple[Slots, Lists]:
        """The slots of the long documents, and the setting of each passage."""
        groups, probability = choices.groups, beliefs.probability
        seen = observe(choices, probability, self.weights, self.trust)
        setting = find_setting(choices, seen, self.motion)
        is_possible = np.maximum(probability, prior_of(choices, self.trust.lacking)) > _LEAST_SLOT
        slots = np.flatnonzero(_in_long(choices)[choices.group] & is_possible)
        local = np.bincount(groups.of_mention, self._local(choices), len(groups.doc))
        local /= np.bincount(groups.of_mention, minlength=len(groups.doc))
        near = measure_nearness(choices, slots, setting, seen, probability)
        return Slots(choices, slots, probability, near, local), setting

    def reranked(self, beliefs: Beliefs, slots: Slots, setting: Lists) -> Beliefs:
        choices = slots.choices
        probability = beliefs.probability * ~_in_long(choices)[choices.group]
        probability[slots.slots] = rerank(slots, self.weights)
        return replace(beliefs, probability=probability, setting=setting)

    def answer(self, choices: Choices, beliefs: Beliefs) -> Answers:
        answers = self.sections.answer(choices, beliefs)
        if beliefs.setting is None:
            return answers
        outcomes = self.outcomes(choices, beliefs)
        group, estimates = choices.groups.of_mention, outcomes.estimates
        point, is_place = outcomes.chosen.point[group], outcomes.chosen.is_place[group]
        sure = expit(
            np.where(
                point >= 0,
                score(confidence.PLACE, outcomes, self.weights),
                score(confidence.GUESS, outcomes, self.weights),
            )
        )
        sure[np.append(choices.candidates.corrected, False)[point]] = 1
        is_demonym = choices.shard.column("demonym")
        is_guess = (point < 0) & (estimates.mode[outcomes.name] >= 0) & ~is_demonym
        least = np.where(is_place, _LEAST_PLACE * ~is_demonym, _LEAST_GUESS)
        is_given = sure >= np.where(choices.shard.column("marked"), least * _MARKED, least)
        is_given &= is_guess | (point >= 0)
        near = np.where(is_guess, estimates.mode[outcomes.name], point)
        long = _in_long(choices)[group]
        return Answers(
            np.where(long, np.where(is_given & is_place, point, -1), answers.place),
            np.where(long, np.where(is_given & ~is_place, near, -1), answers.near),
            np.where(long, sure * is_given, answers.confidence),
            np.where((long & is_guess)[:, None], estimates.xyz[outcomes.name], np.nan),
            (long & is_guess) * estimates.spread_km[outcomes.name],
        )

    def outcomes(self, choices: Choices, beliefs: Beliefs) -> Outcomes:
        """Each group's likeliest place, and an estimate for each name that has none."""
        assert beliefs.setting is not None
        shard, groups, size = choices.shard, choices.groups, len(choices.groups.doc)
        # No section has a centre to offer, and an estimate is taken to be right as often as not.
        nowhere = Surroundings(np.full(size, -1), np.full(size, 1e9), np.full(size, 0.5))
        chosen = choose(choices, replace(beliefs, surroundings=nowhere))
        group, name = groups.of_mention, names_of(choices)[groups.of_mention]
        place, local = chosen.point[group], self._local(choices)
        chance = np.append(beliefs.probability, 0)[best_of(groups.bounds, beliefs.probability)]
        is_apart = shard.column("listed") | (shard.column("travel") & Cue.APPARATUS > 0)
        weight = expit(2 * local) * np.where(is_apart, 0.02, 2)
        unknown = Unknown(name, weight * ((chosen.point < 0) & _in_long(choices))[group])
        is_sure = (place >= 0) & (chance[group] > _SURE) & ~is_apart & ~shard.column("demonym")
        passage = shard.column("passage")
        return Outcomes(
            choices,
            chosen,
            name,
            estimate(choices, beliefs.setting, unknown, (place, chance[group])),
            local,
            near_setting(choices.candidates, beliefs.setting, passage, place),
            support_of(beliefs.setting, choices, place, is_sure)[passage],
        )

    def _local(self, choices: Choices) -> Floats:
        return cue_scores(choices.shard.column("travel"), "local", self.weights)


def _in_long(choices: Choices) -> Mask:
    """Which groups are in long journeys."""
    return is_long_journey(choices.shard)[choices.groups.doc]
