"""A trial as examples to fit to: the labelled slots, their features, and which are right."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from trials import Trial

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.evaluation.gold import SPAN
from toposcope.resolver.answers import RIGHT_KM
from toposcope.resolver.features import coherence, confidence, prominence, unknown
from toposcope.resolver.interface import Choices
from toposcope.resolver.loglinear import slot_features
from toposcope.resolver.weights import Feature
from toposcope.sphere import distance_km

_SAME_SPOT_KM = 5.0


@dataclass(frozen=True)
class Examples:
    """Each labelled group has a row for each candidate, and one for an unknown place."""

    features: pd.DataFrame
    group: Indices
    is_near: Mask
    is_nearest: Mask
    weight: Floats  # Of each group. They add up to 1.
    answers: pd.DataFrame  # The features of being right, one row for each group.
    is_right: Mask
    answer_weight: Floats


def examples_of(trial: Trial) -> Examples:
    (choices,) = trial.shards
    beliefs, support = trial.sections.solve(choices)
    table, candidate, owner = choices.candidates.table, choices.groups.candidate, choices.group
    true_lat, true_lon, weight = _truth(trial, choices)
    lat, lon = (np.append(table[axis], np.nan) for axis in ("lat", "lon"))
    km = distance_km(lat[candidate], lon[candidate], true_lat[owner], true_lon[owner])
    nearest = pd.Series(km).groupby(owner).min().reindex(range(len(weight))).to_numpy()
    lacking = ~(nearest <= RIGHT_KM)
    # WikToR has lost many a minus sign. Such a label is no example of an unknown place.
    unsigned = distance_km(
        *np.abs([lat[candidate], lon[candidate], true_lat[owner], true_lon[owner]])
    )
    weight = weight * ~(lacking & (np.bincount(owner, unsigned < _SAME_SPOT_KM, len(weight)) > 0))
    answer_weight = weight**2 / (weight @ weight)  # Confidence is judged mention by mention.
    # Nor is a country or a sea that the labellers gave another point.
    inside = km < 1.5 * choices.candidates.geography.radius_km[candidate]
    weight = weight * ~(lacking & (np.bincount(owner, inside, len(weight)) > 0))
    slots = [
        _frame(prominence.FEATURES, prominence.Entries(table))
        .iloc[candidate]
        .reset_index(drop=True),
        _frame(slot_features(choices), choices),
        _frame(coherence.FEATURES, support),
    ]
    unknowns = _frame(unknown.FEATURES, choices).join(_frame(unknown.IN_CONTEXT, support))
    group, chosen = np.append(owner, np.arange(len(weight))), confidence.Outcomes(choices, beliefs)
    kept = weight[group] > 0
    return Examples(
        pd.concat([pd.concat(slots, axis=1), unknowns])[kept].fillna(0),
        group[kept],
        np.append(km <= RIGHT_KM, lacking)[kept],
        np.append((km <= nearest[owner] + _SAME_SPOT_KM) & (km <= RIGHT_KM), lacking)[kept],
        weight / weight.sum(),
        _frame(confidence.FEATURES, chosen).where(pd.Series(chosen.point >= 0), 0, axis=0),
        distance_km(lat[chosen.point], lon[chosen.point], true_lat, true_lon) <= RIGHT_KM,
        answer_weight,
    )


def _truth(trial: Trial, choices: Choices) -> Floats:
    """Rows of latitude, longitude and weight, with a column for each group."""
    shard, labels = choices.shard, trial.gold.mentions.dropna(subset=["lat"])
    labels = labels[(labels["lat"] != 0) | (labels["lon"] != 0)]  # Some sets write "none" so.
    spans = shard.mentions.select(SPAN[1:]).append_column("doc_id", shard.mention_doc_ids())
    rows = spans.to_pandas().assign(group=choices.groups.of_mention)
    by_group = rows.merge(labels, on=SPAN).groupby("group")
    truth = by_group[["lat", "lon"]].first().assign(weight=np.sqrt(by_group.size()))
    return truth.reindex(range(len(choices.groups.doc))).fillna({"weight": 0}).to_numpy().T


def _frame(features: Sequence[Feature[Any]], given: Any) -> pd.DataFrame:
    return pd.DataFrame({each.name: each.values(given) for each in features}).astype(float)
