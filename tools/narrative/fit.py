"""Fit the weights for long documents, and write them into the package.

A quarter of the books are held out of a first fit, to show what carries over to other books. Each
weight has a Gaussian prior around its starting value.
"""

import argparse
import json
from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from labels import labelled_mentions, read_choices
from scipy.optimize import minimize
from scipy.special import expit

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.ragged import best_of, bounds_by_owner, owners_of, ranges
from toposcope.resolver.answers import RIGHT_KM
from toposcope.resolver.interface import Answers, Beliefs, Choices
from toposcope.resolver.narrative import confidence, reranking, stops
from toposcope.resolver.narrative import weights as stored
from toposcope.resolver.narrative.observations import renown
from toposcope.resolver.narrative.resolver import Narrative
from toposcope.resolver.narrative.travel_cues import Cue, cue_matrix
from toposcope.resolver.weights import Feature
from toposcope.sphere import EARTH_RADIUS_KM, unit_vectors

# The starting weights of the cues. The labels have few datelines, so theirs stays near its start.
THERE = {
    Cue.ARRIVING: 2.0,
    Cue.STAYING: 1.5,
    Cue.LEAVING: 1.5,
    Cue.MOVING: 1.0,
    Cue.WE_TRAVEL: 1.2,
    Cue.THEY_TRAVEL: -1.5,
    Cue.WE_AFTER: 0.8,
    Cue.INTENDING: -1.3,
    Cue.COMPARING: -0.7,
    Cue.RECALLING: -0.6,
    Cue.AT: 0.7,
    Cue.TOWARDS: -1.0,
    Cue.DISTANCE: -1.5,
    Cue.HEADING: 1.2,
    Cue.DATELINE: 2.5,
}
_PULL = 1.5
_LABEL_NOISE = 0.02

type Loss = Callable[[Floats], tuple[float, Floats]]


def fit_weights(
    choices: Choices, sections: Beliefs, labels: pd.DataFrame, model: Narrative
) -> dict:
    """`sections` are the beliefs of `model.sections`."""
    slots, setting = model.follow(choices, sections)
    weights = {name: value for name, value in model.weights.items() if name.startswith("local_")}
    weights |= _reranking(slots, labels)
    model = replace(model, weights=weights)
    beliefs = model.reranked(sections, slots, setting)
    weights |= _confidence(model.outcomes(choices, beliefs), labels)
    weights |= _presence(choices, model.answer(choices, beliefs), beliefs, labels)
    return {name: round(value, 2) for name, value in weights.items()}


def fit_locality(choices: Choices, sections: Beliefs, model: Narrative) -> dict:
    """Which cues go with being near the setting, among all the sure names that a section has once.

    This needs no labels: the setting is taken from the other names.
    """
    slots, _ = model.follow(choices, sections)
    groups, probability = choices.groups, reranking.rerank(slots, model.weights)
    best = best_of(bounds_by_owner(slots.group, len(groups.doc)), probability)[groups.of_mention]
    radius = choices.candidates.geography.radius_km[slots.candidate[best]]
    kept = (best >= 0) & (probability[best] > 0.9) & (radius < 100)
    kept &= ~choices.shard.column("demonym") & ~choices.shard.column("listed")
    kept &= np.bincount(groups.of_mention)[groups.of_mention] <= 2
    table = _cues(choices.shard.column("travel")[kept], "local")
    table = table.assign(one=1.0, renown=renown(choices.candidates)[slots.candidate[best[kept]]])
    fitted = _logistic(table, slots.near.local[best[kept]] > 0.3, {})
    return {name: round(value, 2) for name, value in fitted.items() if name.startswith("local")}


def is_right(xyz: Floats, labels: pd.DataFrame) -> Mask:
    truth = EARTH_RADIUS_KM * unit_vectors(labels["lat"], labels["lon"])
    return np.linalg.norm(xyz - truth, axis=1) <= np.maximum(labels["radius_km"], RIGHT_KM).values


def report(choices: Choices, answers: Answers, labels: pd.DataFrame) -> str:
    place, near, _, estimate, _ = (column[labels["mention"]] for column in answers)
    xyz = choices.candidates.geography.xyz[np.maximum(place, near)]
    is_given = np.maximum(place, near) >= 0
    right = is_right(np.where(np.isnan(estimate), xyz, estimate), labels) & is_given
    wanted = labels["lat"].notna().sum()
    return (
        f"F1 {2 * right.sum() / (is_given.sum() + wanted):.3f}, "
        f"own place {(right & (place >= 0)).sum() / wanted:.3f}, of {wanted} tagged names"
    )


def _reranking(slots: reranking.Slots, labels: pd.DataFrame) -> dict:
    group = slots.choices.groups.of_mention[labels["mention"]]
    bounds = bounds_by_owner(slots.group, len(slots.local))
    lengths = np.diff(bounds)[group]
    rows, label = ranges(bounds[group], lengths), owners_of(np.append(0, lengths.cumsum()))
    right = is_right(
        slots.choices.candidates.geography.xyz[slots.candidate[rows]], labels.loc[label]
    )
    known, start = _table(reranking.KNOWN, slots, rows)
    unknown, more = _table(reranking.UNKNOWN, slots, group)
    table = pd.concat([known, unknown]).fillna(0)
    lacking = np.bincount(label, right, len(labels)) == 0
    label, right = np.append(label, np.arange(len(labels))), np.append(right, lacking)

    def loss(scores: Floats) -> tuple[float, Floats]:
        odds = np.exp(np.clip(scores, -60, 60))
        probability = odds / np.bincount(label, odds)[label]
        chance = np.bincount(label, probability * right)
        slope = probability * (chance[label] - right) / (chance + _LABEL_NOISE)[label]
        return -np.log(chance + _LABEL_NOISE).sum(), slope

    return _solve(table, loss, start | more)


def _confidence(outcomes: confidence.Outcomes, labels: pd.DataFrame) -> dict:
    mention = labels["mention"].to_numpy()
    point, name = outcomes.chosen.point[outcomes.group[mention]], outcomes.name[mention]
    xyz = outcomes.choices.candidates.geography.xyz[point]
    right = is_right(np.where(point[:, None] >= 0, xyz, outcomes.estimates.xyz[name]), labels)
    is_guess = (point < 0) & (outcomes.estimates.mode[name] >= 0)
    weights = {}
    for features, kept in ((confidence.PLACE, point >= 0), (confidence.GUESS, is_guess)):
        table, start = _table(features, outcomes, mention[kept])
        weights |= _logistic(table, right[kept], start)
    return weights


def _presence(choices: Choices, answers: Answers, beliefs: Beliefs, labels: pd.DataFrame) -> dict:
    visits = stops.visits_of(choices.shard, answers, choices.candidates, beliefs.setting)
    labels = labels[labels["mention"].isin(visits.mention)]
    rows = np.searchsorted(visits.mention, labels["mention"])
    right = is_right(choices.candidates.geography.xyz[visits.place[rows]], labels)
    table, start = _table(stops.FEATURES, visits, rows[right])
    table = table.join(_cues(visits.travel[rows[right]], "there"))
    start |= {f"there_{cue.name.lower()}": value for cue, value in THERE.items()}
    return _logistic(table, labels["there"].to_numpy()[right] > 0, start)


def _cues(travel: Indices, question: str) -> pd.DataFrame:
    names = [f"{question}_{cue.name.lower()}" for cue in Cue]
    return pd.DataFrame(cue_matrix(travel), columns=names, dtype=float)


def _table(features: Iterable[Feature], given: object, rows: Indices) -> tuple[pd.DataFrame, dict]:
    """Some rows of the features' values, and their starting weights."""
    values = {each.name: np.asarray(each.values(given), float)[rows] for each in features}
    return pd.DataFrame(values), {each.name: each.start for each in features}


def _logistic(table: pd.DataFrame, wanted: Mask, start: dict) -> dict:
    def loss(scores: Floats) -> tuple[float, Floats]:
        return np.logaddexp(0, np.where(wanted, -scores, scores)).sum(), expit(scores) - wanted

    return _solve(table, loss, start)


def _solve(table: pd.DataFrame, loss: Loss, start: dict) -> dict:
    values, guess = table.to_numpy(), np.array([start.get(name, 0.0) for name in table])

    def objective(weights: Floats) -> tuple[float, Floats]:
        value, slope = loss(values @ weights)
        moved = weights - guess
        return value + _PULL * moved @ moved / 2, slope @ values + _PULL * moved

    solved = minimize(objective, guess, jac=True, method="L-BFGS-B").x
    return dict(zip(table, solved.tolist(), strict=True))


def fit_all(choices: Choices, sections: Beliefs) -> dict:
    labels, model = labelled_mentions(choices.shard), Narrative()
    model = replace(model, weights=dict(model.weights) | fit_locality(choices, sections, model))
    seen, unseen = (rows.reset_index(drop=True) for _, rows in labels.groupby("held_out"))
    trial = replace(model, weights=fit_weights(choices, sections, seen, model))
    answers = trial.answer(choices, trial.reranked(sections, *trial.follow(choices, sections)))
    print(f"fitted to: {report(choices, answers, seen)}")
    print(f"held out:  {report(choices, answers, unseen)}")
    return fit_weights(choices, sections, labels, model)


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    books = read_choices()
    fitted = fit_all(books, Narrative().sections.weigh(books))
    stored.FILE.write_text(json.dumps(fitted, indent=2) + "\n")
