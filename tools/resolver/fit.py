"""Fit the full model's factors, and write them into the package.

Only the War of the Rebellion's training set and WikToR are fitted to, as only their text allows it.
Both are lopsided, the one wholly American and the other all obscure namesakes, so a Gaussian prior
holds each factor near its value in `guesses.json`. Features depend on the factors through the mean
field and the sampler, so the fit is repeated.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from trials import Trial, run_trial

from toposcope.core.ragged import Array, owners_of
from toposcope.evaluation.gold import SPAN
from toposcope.resolver import factors as stored
from toposcope.resolver.factors import Factors, Features
from toposcope.resolver.groups import Groups, group_mentions
from toposcope.resolver.prominence import prominence_features
from toposcope.resolver.resolution import RIGHT_KM, choose
from toposcope.resolver.weights import weigh
from toposcope.sampler.chains import evidence_for
from toposcope.sampler.settings import ModelSettings
from toposcope.sphere import distance_km

GUESSES: Factors = json.loads(Path(__file__).with_name("guesses.json").read_text())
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
    group: Array
    is_near: Array
    is_nearest: Array
    weight: Array  # Of each group.
    answers: pd.DataFrame  # The features of being right, one row for each group.
    is_right: Array


Loss = Callable[[Array, Array, Examples], tuple[float, Array]]


def examples_of(trial: Trial) -> Examples:
    (chain,), candidates = trial.chains, trial.problem.candidates
    groups, wording = group_mentions(chain.shard, candidates)
    evidence = evidence_for(chain, trial.problem, trial.report)
    beliefs, context = weigh(chain.shard, groups, wording, evidence, candidates)
    truth = _truth(trial, groups)
    lat, lon = (np.append(candidates.table[axis], np.nan) for axis in ("lat", "lon"))
    owner, size = owners_of(groups.bounds), len(groups.doc)
    km = distance_km(lat[groups.candidate], lon[groups.candidate], *truth[:2, owner])
    nearest = pd.Series(km).groupby(owner).min().reindex(range(size)).to_numpy()
    lacking = ~(nearest <= RIGHT_KM)
    # WikToR has lost many a minus sign. Such a label is no example of an unknown place.
    unsigned = distance_km(
        *np.abs([lat[groups.candidate], lon[groups.candidate]]), *np.abs(truth[:2, owner])
    )
    truth[0, lacking & (np.bincount(owner, unsigned < _SAME_SPOT_KM, size) > 0)] = np.nan
    prominent = {k: v[groups.candidate] for k, v in prominence_features(candidates.table).items()}
    slots = prominent | wording.slots | evidence.slots | context.slots
    features = pd.concat([_frame(slots), _frame(wording.unknown | context.unknown)]).fillna(0)
    group, labelled = np.append(owner, np.arange(size)), ~np.isnan(truth[0])
    kept = labelled[group]
    place, near, answers = choose(beliefs, candidates)
    point = np.maximum(place, near)
    return Examples(
        features[kept],
        group[kept],
        np.append(km <= RIGHT_KM, lacking)[kept],
        np.append((km <= nearest[owner] + _SAME_SPOT_KM) & (km <= RIGHT_KM), lacking)[kept],
        _GROUPS_PER_CORPUS * labelled * truth[2] / truth[2, labelled].sum(),
        _frame(answers).where(pd.Series(point >= 0), 0, axis=0),
        distance_km(lat[point], lon[point], *truth[:2]) <= RIGHT_KM,
    )


def _truth(trial: Trial, groups: Groups) -> Array:
    """Rows of latitude, longitude and weight, with a column for each group."""
    shard = trial.chains[0].shard
    spans = shard.mentions.select(SPAN[1:]).append_column("doc_id", shard.mention_doc_ids())
    rows = spans.to_pandas().assign(group=groups.of_mention)
    by_group = rows.merge(trial.gold.mentions.dropna(subset=["lat"]), on=SPAN).groupby("group")
    truth = by_group[["lat", "lon"]].first().assign(weight=np.sqrt(by_group.size()))
    return truth.reindex(range(len(groups.doc))).fillna({"weight": 0}).to_numpy().T


def _frame(features: Features) -> pd.DataFrame:
    return pd.DataFrame(features).astype(float)


def _choice_loss(weights: Array, x: Array, examples: Examples) -> tuple[float, Array]:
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


def _confidence_loss(weights: Array, x: Array, examples: Examples) -> tuple[float, Array]:
    scores, weight = x @ weights, examples.weight * x.any(axis=1)
    loss = weight @ np.logaddexp(0, np.where(examples.is_right, -scores, scores))
    return loss, (weight * (expit(scores) - examples.is_right)) @ x


def _solve(sets: Sequence[Examples], tables: list[pd.DataFrame], loss: Loss) -> dict[str, float]:
    names = list(tables[0])
    guess, matrices = (
        np.array([GUESSES[name] for name in names]),
        [t[names].to_numpy() for t in tables],
    )
    # A factor may move further if its feature is small wherever it applies.
    values = np.vstack(matrices)
    pull = (
        _PRIOR_PULL
        * np.maximum((values**2).sum(0) / np.maximum((values != 0).sum(0), 1), 0.3) ** 0.5
    )

    pull *= np.where(np.isin(names, _HELD), _HELD_PULL, 1)

    def objective(weights: Array) -> tuple[float, Array]:
        parts = [loss(weights, x, examples) for x, examples in zip(matrices, sets, strict=True)]
        penalty = pull @ (weights - guess) ** 2 / 2
        return penalty + sum(p[0] for p in parts), pull * (weights - guess) + sum(
            p[1] for p in parts
        )

    return dict(
        zip(names, minimize(objective, guess, jac=True, method="L-BFGS-B").x.tolist(), strict=True)
    )


def fit_factors(corpora: Sequence[str]) -> dict[str, float]:
    factors = dict(GUESSES)
    for repeat in range(_REPEATS + 1):
        sets = [examples_of(run_trial(name, factors, QUICK)) for name in corpora]
        if repeat < _REPEATS:
            factors |= _solve(sets, [examples.features for examples in sets], _choice_loss)
    factors |= _solve(sets, [examples.answers for examples in sets], _confidence_loss)
    return {name: round(value, 2) for name, value in factors.items()}


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    stored.FILE.write_text(json.dumps(fit_factors(TRAINING), indent=2) + "\n")
