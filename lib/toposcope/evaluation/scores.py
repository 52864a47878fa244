"""A system's answers against the gold data."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from toposcope.core.arrays import Floats, Mask
from toposcope.evaluation import measures
from toposcope.evaluation.gold import PEER, SPAN, Gold
from toposcope.evaluation.measures import FARTHEST_KM, Bootstrap, Statistic
from toposcope.resolver.answers import RIGHT_KM
from toposcope.sphere import distance_km

OURS = "toposcope"


def score(
    gold: Gold, answers: Mapping[str, pd.DataFrame], locations: pd.DataFrame, seed: int
) -> dict[str, Any]:
    """The report. `answers` has each system's `mentions`; ours is under `OURS`."""
    located = gold.mentions.dropna(subset=["lat", "lon"])
    report = {
        "documents": len(gold.documents),
        "rejects": len(gold.rejects),
        "spans": _spans(gold.mentions, answers[OURS], seed),
        "resolution": _resolution(located, answers, [], seed),
        "document_location": _documents(gold.locations, locations, seed),
    }
    if gold.peers:
        shared = located.dropna(subset=gold.peers, how="all")
        report["resolution_beside_peers"] = _resolution(shared, answers, gold.peers, seed)
    return report


def align(gold: pd.DataFrame, answers: pd.DataFrame, on: list[str] = SPAN) -> pd.DataFrame:
    """The answer for each gold row, in its order, with `error_km`. No answer is the worst one."""
    rows = gold[on].merge(answers, how="left", on=on)
    points = (frame[axis].to_numpy(float) for frame in (gold, rows) for axis in ("lat", "lon"))
    return rows.assign(error_km=np.nan_to_num(distance_km(*points), nan=FARTHEST_KM))


def _spans(gold: pd.DataFrame, answers: pd.DataFrame, seed: int) -> dict[str, Any]:
    both = gold[SPAN].merge(answers[SPAN], how="outer", indicator="side")
    marked, found = (
        (both["side"] != "right_only").to_numpy(),
        (both["side"] != "left_only").to_numpy(),
    )
    statistics = {
        "precision": measures.ratio(marked & found, found),
        "recall": measures.ratio(marked & found, marked),
        "f1": measures.ratio(2 * (marked & found), marked.astype(int) + found),
    }
    estimates = _estimates(Bootstrap(both["doc_id"], seed), statistics) if len(gold) else {}
    return {"gold": len(gold), "found": len(answers)} | estimates


def _resolution(
    gold: pd.DataFrame, answers: Mapping[str, pd.DataFrame], peers: list[str], seed: int
) -> dict[str, Any]:
    bootstrap, systems = Bootstrap(gold["doc_id"], seed), {}
    aligned = {system: align(gold, mentions) for system, mentions in answers.items()}
    errors = {system: rows["error_km"].to_numpy() for system, rows in aligned.items()}
    errors |= {p.removeprefix(PEER): gold[p].fillna(FARTHEST_KM).to_numpy() for p in peers}
    for system, error in errors.items() if len(gold) else ():
        statistics = _by_distance(error)
        if system in aligned:
            statistics |= _by_answer(gold, aligned[system])
        if system != OURS:
            lead = (errors[OURS] <= RIGHT_KM).astype(int) - (error <= RIGHT_KM)
            statistics["toposcope_lead"] = measures.mean(lead)
        systems[system] = _estimates(bootstrap, statistics)
    return {"mentions": len(gold), "systems": systems}


def _by_distance(errors: Floats) -> dict[str, Statistic]:
    return {
        "accuracy_161km": measures.mean(errors <= RIGHT_KM),
        "mean_error_km": measures.mean(errors),
        "median_error_km": measures.median(errors),
        "auc": measures.error_area(errors),
    }


def _by_answer(gold: pd.DataFrame, rows: pd.DataFrame) -> dict[str, Statistic]:
    is_right = rows["error_km"].to_numpy() <= RIGHT_KM
    wanted, given = (frame["place_id"].astype(float).to_numpy() for frame in (gold, rows))
    statistics = {
        "accuracy_161km_places_only": measures.mean(is_right & ~np.isnan(given)),
        "exact_id": measures.ratio(wanted == given, ~np.isnan(wanted)),
    }
    if "confidence" in rows:
        # Only answers are judged: a name with no answer is known to be wrong, which flatters both.
        answered, confidence = (
            rows["lat"].notna().to_numpy(),
            rows["confidence"].fillna(0).to_numpy(),
        )
        for name, measure in (
            ("confidence_auroc", measures.auroc),
            ("calibration_error", measures.calibration_error),
        ):
            statistics[name] = _among(answered, measure(confidence, is_right))
    return statistics


def _among(rows: Mask, statistic: Statistic) -> Statistic:
    return lambda weights: statistic(weights * rows)


def _documents(gold: pd.DataFrame, locations: pd.DataFrame, seed: int) -> dict[str, Any]:
    if gold.empty:
        return {"documents": 0}
    errors = align(gold, locations, ["doc_id"])["error_km"].to_numpy()
    return {"documents": len(gold)} | _estimates(
        Bootstrap(gold["doc_id"], seed), _by_distance(errors)
    )


def _estimates(bootstrap: Bootstrap, statistics: Mapping[str, Statistic]) -> dict[str, Any]:
    estimates = {name: bootstrap.estimate(statistic) for name, statistic in statistics.items()}
    return {name: estimate._asdict() for name, estimate in estimates.items() if estimate}
