"""The default resolver: a log-linear model of each group's candidates, solved by mean field."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from toposcope.core.arrays import Floats
from toposcope.resolver.features import (
    antiquity,
    coherence,
    confidence,
    corpus,
    home,
    rivals,
    unknown,
    wording,
)
from toposcope.resolver.focus import focus_fit
from toposcope.resolver.interface import Answers, Beliefs, Choices
from toposcope.resolver.neighbours import find_neighbours, hint_homes
from toposcope.resolver.support import Support, gather_support
from toposcope.resolver.weights import FITTED, Feature, Weights, score

_PASSES = 3
_FIRST_TEMPERATURE = 1.5  # Flatter first weights let two small neighbours find each other.


@dataclass(frozen=True)
class LogLinear:
    weights: Weights = field(default_factory=lambda: FITTED)

    def weigh(self, choices: Choices) -> Beliefs:
        return self.solve(choices)[0]

    def solve(self, choices: Choices) -> tuple[Beliefs, Support]:
        """The beliefs, and the support that went into them."""
        weights, groups = self.weights, choices.groups
        neighbours = find_neighbours(choices, weights["hint"])
        features = slot_features(choices)
        known = choices.candidates.prominence[groups.candidate] + score(features, choices, weights)
        lacking = score(unknown.FEATURES, choices, weights)
        if ((homes := home.homes_of(choices)) >= 0).any():
            known += score(home.FEATURES, home.closeness_of(choices, homes), weights)
            neighbours = hint_homes(neighbours, homes)
        focus = focus_fit(choices, _softmax(choices, known, lacking))
        first = known + weights["focus"] * focus
        probability = _softmax(choices, first / _FIRST_TEMPERATURE, lacking / _FIRST_TEMPERATURE)
        for done in range(_PASSES):
            support = gather_support(choices, neighbours, probability, focus)
            # Until the context has had its effect, a name's other uses only repeat its prominence.
            now = weights if done else {**weights, "same_place": 0.0}
            updated = _softmax(
                choices,
                known + score(coherence.FEATURES, support, now),
                lacking + score(unknown.IN_CONTEXT, support, now),
            )
            # All groups move at once, so two of them could swap places for ever without damping.
            probability = updated if done == _PASSES - 1 else 0.7 * updated + 0.3 * probability
        return Beliefs(groups, probability, support.surroundings), support

    def answer(self, choices: Choices, beliefs: Beliefs) -> Answers:
        chosen = confidence.Outcomes(choices, beliefs)
        sure = expit(score(confidence.FEATURES, chosen, self.weights)) * (chosen.point >= 0)
        place = np.where(chosen.is_place, chosen.point, -1)
        sure[np.append(choices.candidates.corrected, False)[place]] = 1
        columns = place, np.where(chosen.is_place, -1, chosen.point), sure
        return Answers(*(column[choices.groups.of_mention] for column in columns))


def slot_features(choices: Choices) -> tuple[Feature[Choices], ...]:
    """Those that need nothing but the choices."""
    own = wording.FEATURES + rivals.FEATURES + antiquity.FEATURES
    return own + (corpus.FEATURES if choices.evidence else ())


def _softmax(choices: Choices, scores: Floats, lacking: Floats) -> Floats:
    """The probability of each slot, beside the group's score for an unknown place."""
    group, odds = choices.group, np.exp(scores)
    return np.asarray(odds / (np.bincount(group, odds, len(lacking)) + np.exp(lacking))[group])
