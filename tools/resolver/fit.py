"""Fit the full model's weights, and write them into the package.

Only the War of the Rebellion's training set and WikToR are fitted to, as only their text allows it.
Both are lopsided, the one wholly American and the other all obscure namesakes, so a Gaussian prior
holds each weight near its starting value. Features depend on the weights through the mean
field and the sampler, so the fit is repeated.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from trials import Trial, run_trial

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.evaluation.gold import SPAN
from toposcope.resolver.answers import RIGHT_KM, choose
from toposcope.resolver.features import coherence, confidence, corpus, prominence, unknown, wording
from toposcope.resolver.groups import Groups
from toposcope.resolver.loglinear import LogLinear
from toposcope.resolver.weights import FILE, FITTED, Feature
from toposcope.sampler.chains import choices_of
from toposcope.sampler.settings import ModelSettings
from toposcope.sphere import distance_km

FAMILIES = (prominence, wording, corpus, coherence, unknown, confidence)
FEATURES = [*(feature for family in FAMILIES for feature in family.FEATURES), *unknown.IN_CONTEXT]
STARTS = {**FITTED, **{feature.name: feature.start for feature in FEATURES}}
TRAINING = ("wotr_train", "wiktor")
QUICK = ModelSettings(sweeps=10)

_REPEATS = 3
_GROUPS_PER_CORPUS = 1500  # What each corpus counts as, beside the prior.
_PRIOR_PULL = 10.0
# Both corpora favour obscure places, so they are trusted least about prominence.
_HELD, _HELD_PULL = (
    (
        "population",
        "fame",
        "renown",
        "language",
        "unknown",
        "unknown_context",
        "corpus_name",
        "unknown_famous",
        "capital",
        "unknown_by_famous",
        "right",
    ),
    30.0,
)
_LABEL_NOISE = 0.03
_SAME_SPOT_KM = 5.0


@dataclass(frozen=True)
class Examples:
    """Choices among rows. Each labelled group has a row for each candidate and one for none."""

    features: pd.DataFrame
    group: Indices
    is_near: Mask
    is_nearest: Mask
    weight: Floats  # Of each group.
    answers: pd.DataFrame  # The features of being right, one row for each group.
    is_right: Mask


Loss = Callable[[Floats, Floats, Examples], tuple[float, Floats]]


def examples_of(trial: Trial) -> Examples:
    (chain,), candidates = trial.chains, trial.problem.candidates
    choices, resolver = choices_of(chain, trial.problem, trial.report), trial.problem.resolver
    assert isinstance(resolver, LogLinear)
    groups, (beliefs, support) = choices.groups, resolver.solve(choices)
    truth = _truth(trial, groups)
    lat, lon = (np.append(candidates.table[axis], np.nan) for axis in ("lat", "lon"))
    owner, size = choices.group, len(groups.doc)
    km = distance_km(lat[groups.candidate], lon[groups.candidate], *truth[:2, owner])
    nearest = pd.Series(km).groupby(owner).min().reindex(range(size)).to_numpy()
    lacking = ~(nearest <= RIGHT_KM)
    # WikToR has lost many a minus sign. Such a label is no example of an unknown place.
    unsigned = distance_km(
        *np.abs([lat[groups.candidate], lon[groups.candidate]]), *np.abs(truth[:2, owner])
    )
    truth[0, lacking & (np.bincount(owner, unsigned < _SAME_SPOT_KM, size) > 0)] = np.nan
    prominent = _frame(prominence.FEATURES, prominence.Entries(candidates.table))
    slots = prominent.iloc[groups.candidate].reset_index(drop=True)
    slots = slots.join(_frame(wording.FEATURES + corpus.FEATURES, choices))
    unknowns = _frame(unknown.FEATURES, choices).join(_frame(unknown.IN_CONTEXT, support))
    features = pd.concat([slots.join(_frame(coherence.FEATURES, support)), unknowns]).fillna(0)
    group, labelled = np.append(owner, np.arange(size)), ~np.isnan(truth[0])
    kept = labelled[group]
    chosen = choose(choices, beliefs)
    point = chosen.point
    return Examples(
        features[kept],
        group[kept],
        np.append(km <= RIGHT_KM, lacking)[kept],
        np.append((km <= nearest[owner] + _SAME_SPOT_KM) & (km <= RIGHT_KM), lacking)[kept],
        _GROUPS_PER_CORPUS * labelled * truth[2] / truth[2, labelled].sum(),
        _frame(confidence.FEATURES, chosen).where(pd.Series(point >= 0), 0, axis=0),
        distance_km(lat[point], lon[point], *truth[:2]) <= RIGHT_KM,
    )


def _truth(trial: Trial, groups: Groups) -> Floats:
    """Rows of latitude, longitude and weight, with a column for each group."""
    shard = trial.chains[0].shard
    spans = shard.mentions.select(SPAN[1:]).append_column("doc_id", shard.mention_doc_ids())
    rows = spans.to_pandas().assign(group=groups.of_mention)
    by_group = rows.merge(trial.gold.mentions.dropna(subset=["lat"]), on=SPAN).groupby("group")
    truth = by_group[["lat", "lon"]].first().assign(weight=np.sqrt(by_group.size()))
    return truth.reindex(range(len(groups.doc))).fillna({"weight": 0}).to_numpy().T


def _frame(features: Sequence[Feature[Any]], given: Any) -> pd.DataFrame:
    return pd.DataFrame({feature.name: feature.values(given) for feature in features}).astype(float)


def _choice_loss(weights: Floats, x: Floats, examples: Examples) -> tuple[float, Floats]:
    group, size = examples.group, len(examples.weight)
    odds = np.exp(np.clip(x @ weights, -60, 60))
    probability = odds / np.bincount(group, odds, size)[group]
    loss, pull = 0.0, np.zeros(len(x))
    for wanted in (examples.is_near, examples.is_nearest):
        chance = np.bincount(group, probability * wanted, size)
        loss -= examples.weight @ np.log(chance + _LABEL_NOISE) / 2
        pull += (
            (examples.weight / (chance + _LABEL_NOISE))[group]
            * probability
            * (chance[group] - wanted)
            / 2
        )
    return loss, pull @ x


def _confidence_loss(weights: Floats, x: Floats, examples: Examples) -> tuple[float, Floats]:
    scores, weight = x @ weights, examples.weight * x.any(axis=1)
    loss = weight @ np.logaddexp(0, np.where(examples.is_right, -scores, scores))
    return loss, (weight * (expit(scores) - examples.is_right)) @ x


def _solve(sets: Sequence[Examples], tables: list[pd.DataFrame], loss: Loss) -> dict[str, float]:
    names = list(tables[0])
    guess, matrices = (
        np.array([STARTS[name] for name in names]),
        [t[names].to_numpy() for t in tables],
    )
    # A weight may move further if its feature is small wherever it applies.
    values = np.vstack(matrices)
    pull = (
        _PRIOR_PULL
        * np.maximum((values**2).sum(0) / np.maximum((values != 0).sum(0), 1), 0.3) ** 0.5
    )

    pull *= np.where(np.isin(names, _HELD), _HELD_PULL, 1)

    def objective(weights: Floats) -> tuple[float, Floats]:
        parts = [loss(weights, x, examples) for x, examples in zip(matrices, sets, strict=True)]
        penalty = pull @ (weights - guess) ** 2 / 2
        return penalty + sum(p[0] for p in parts), pull * (weights - guess) + sum(
            p[1] for p in parts
        )

    return dict(
        zip(names, minimize(objective, guess, jac=True, method="L-BFGS-B").x.tolist(), strict=True)
    )


def fit_weights(corpora: Sequence[str]) -> dict[str, float]:
    weights = dict(STARTS)
    for repeat in range(_REPEATS + 1):
        sets = [examples_of(run_trial(name, weights, QUICK)) for name in corpora]
        if repeat < _REPEATS:
            weights |= _solve(sets, [examples.features for examples in sets], _choice_loss)
    weights |= _solve(sets, [examples.answers for examples in sets], _confidence_loss)
    return {name: round(value, 2) for name, value in weights.items()}


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    FILE.write_text(json.dumps(fit_weights(TRAINING), indent=2) + "\n")
