"""Fit the resolver's weights, and write them into the package.

Only sets whose text allows it are fitted to, and each is lopsided: one is wholly American, another
all obscure namesakes. So a Gaussian prior holds each weight near its starting value, and each set
has a few weights of its own, which take up its bias and are then thrown away. Features depend on
the weights through the mean field and the sampler, so the fit is repeated.
"""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd
from examples import Examples, examples_of
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit
from trials import run_trial

from toposcope.core.arrays import Floats
from toposcope.resolver.features import (
    antiquity,
    coherence,
    confidence,
    corpus,
    home,
    prominence,
    rivals,
    unknown,
    wording,
)
from toposcope.resolver.weights import FILE, FITTED
from toposcope.sampler.settings import ModelSettings

FAMILIES = (prominence, wording, rivals, antiquity, home, corpus, coherence, unknown, confidence)
FEATURES = [*(feature for family in FAMILIES for feature in family.FEATURES), *unknown.IN_CONTEXT]
STARTS = {feature.name: feature.start for feature in FEATURES}
# Each set, with the number of groups that it counts as beside the prior.
TRAINING = {"wotr_train": 1500, "wiktor:sample": 1000, "newseye_fr": 400, "newseye_de": 400}

_QUICK = ModelSettings(sweeps=10)
_REPEATS = 2
_PULL, _FIRM_PULL, _OWN_PULL = 10.0, 30.0, 1.0
# The sets are trusted least about how often a famous place is meant.
_FIRM = "population fame renown capital language unknown unknown_context corpus_name".split()
_FIRM += "unknown_famous unknown_by_famous beside_an_area right_wide".split()
_OWN = "population fame renown language unknown unknown_near unknown_famous".split()
_LABEL_NOISE = 0.03

type Loss = Callable[[Floats, Examples], tuple[float, Floats]]


def fit_weights(corpora: Mapping[str, int]) -> dict[str, float]:
    weights = {"hint": FITTED["hint"]} | STARTS
    for repeat in range(_REPEATS + 1):
        sets = [examples_of(run_trial(name, weights, _QUICK)) for name in corpora]
        sized = list(zip(sets, corpora.values(), strict=True))
        if repeat < _REPEATS:
            weights |= _solve(sized, [examples.features for examples in sets], _choice_loss)
    weights |= _solve(sized, [examples.answers for examples in sets], _confidence_loss)
    return {name: round(value, 2) for name, value in weights.items()}


def _choice_loss(scores: Floats, examples: Examples) -> tuple[float, Floats]:
    """The loss, and its gradient by the scores."""
    group, size = examples.group, len(examples.weight)
    odds = np.exp(np.clip(scores, -60, 60))
    probability = odds / np.bincount(group, odds, size)[group]
    loss, gradient = 0.0, np.zeros(len(scores))
    for wanted in (examples.is_near, examples.is_nearest):
        chance = np.bincount(group, probability * wanted, size)
        loss -= examples.weight @ np.log(chance + _LABEL_NOISE) / 2
        share = (examples.weight / (chance + _LABEL_NOISE))[group] * probability
        gradient += share * (chance[group] - wanted) / 2
    return loss, gradient


def _confidence_loss(scores: Floats, examples: Examples) -> tuple[float, Floats]:
    weight = examples.answer_weight * examples.answers["right"].to_numpy()
    loss = weight @ np.logaddexp(0, np.where(examples.is_right, -scores, scores))
    return loss, weight * (expit(scores) - examples.is_right)


def _solve(
    sets: Sequence[tuple[Examples, int]], tables: list[pd.DataFrame], loss: Loss
) -> dict[str, float]:
    names = list(dict.fromkeys(name for table in tables for name in table))
    shared = [sparse.csr_array(t.reindex(columns=names, fill_value=0).to_numpy()) for t in tables]
    own = np.flatnonzero(np.isin(names, _OWN))
    values = sparse.vstack(shared, format="csr")
    x = sparse.hstack([values, sparse.block_diag([each[:, own] for each in shared])], format="csr")
    # A weight may move further if its feature is small wherever it applies.
    size = np.maximum(values.power(2).sum(0) / np.maximum((values != 0).sum(0), 1), 0.3) ** 0.5
    pull = _PULL * size * np.where(np.isin(names, _FIRM), _FIRM_PULL, 1)
    pull = np.append(pull, np.tile(_OWN_PULL * _PULL * size[own], len(sets)))
    start = np.pad([STARTS[name] for name in names], (0, len(own) * len(sets)))
    ends = np.cumsum([len(table) for table in tables])[:-1]

    def objective(step: Floats) -> tuple[float, Floats]:
        scores = np.split(x @ (start + step / pull**0.5), ends)
        parts = [
            (n, *loss(part, examples)) for part, (examples, n) in zip(scores, sets, strict=True)
        ]
        gradient = np.concatenate([n * by_score for n, _, by_score in parts]) @ x
        return step @ step / 2 + sum(
            n * value for n, value, _ in parts
        ), step + gradient / pull**0.5

    step = minimize(objective, 0 * start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    return dict(zip(names, (start + step / pull**0.5).tolist(), strict=False))


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    FILE.write_text(json.dumps(fit_weights(TRAINING), indent=2) + "\n")
