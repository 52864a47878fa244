"""The tables of docs/accuracy.md that `toposcope evaluate` does not give."""

import argparse
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from fit import TRAINING, fit_weights
from trials import DEFAULTS, run_trial

from toposcope.evaluation import measures
from toposcope.resolver.weights import FITTED, Weights
from toposcope.sampler.settings import ModelSettings

CORPORA = ("lgl", "geovirus", "wotr_train", "wiktor:sample", "topres19th")
FACTORS = {
    "prominence": "population extent fame renown capital seat country state division wide_division "
    "feature feature_fame ancient obscurity",
    "kind of name": "usual_name short_name alias famous_alias foreign_alias abbreviation",
    "respellings and namesakes": {"respelt": -100, "namesake": -100},
    "rivals": "overshadowed beside_an_area borrowed_name",
    "words beside the name": "kind_said kind_hinted kind_dropped the_feature the_river "
    "without_article at_area",
    "the text's language": "language own_language",
    "qualifiers": "qualified unknown_orphan unknown_in_state described_fit unknown_described",
    "lists": "like_its_list",
    "focus": "focus",
    "nearness": "near wide peers",
    "containment": "same_state in_county in_state in_country holds",
    "unknown places": {"unknown": -100},
    "the corpus's own prior": "corpus_name corpus_country",
    "the sampler's words": "words",
    "all that the corpus and the sampler add": "corpus_name corpus_country words hint",
}


def without(label: str) -> Weights:
    names = FACTORS[label]
    return {**FITTED, **(dict.fromkeys(names.split(), 0.0) if isinstance(names, str) else names)}


def answers(corpus: str, weights: Weights, settings: ModelSettings = DEFAULTS) -> pd.DataFrame:
    return run_trial(corpus, weights, settings).answers()


def print_row(label: str, cells: Iterable[str]) -> None:
    print("|", " | ".join([label, *cells]), "|", flush=True)


def ablate(corpora: list[str]) -> None:
    """The change in points without each factor. A star marks a paired interval that excludes 0."""
    whole = {corpus: answers(corpus, FITTED) for corpus in corpora}
    print_row("the whole model", (f"{rows['right'].mean():.3f}" for rows in whole.values()))

    def change(corpus: str, weights: Weights) -> str:
        lead = answers(corpus, weights)["right"].astype(int) - whole[corpus]["right"]
        bootstrap = measures.Bootstrap(whole[corpus]["doc_id"], 0)
        value, low, high = bootstrap.estimate(measures.mean(lead.to_numpy())) or (0, 0, 0)
        return f"{100 * value:+.1f}{'*' if low * high > 0 else ''}"

    for label in FACTORS:
        print_row(label, (change(corpus, without(label)) for corpus in corpora))


def measure(corpora: list[str]) -> None:
    """The main figures of `toposcope evaluate`, also for the forms that `trials` makes of a set."""
    found = [_measures(answers(corpus, FITTED)) for corpus in corpora]
    for label in found[0]:
        print_row(label, (f"{values[label]:.3f}" for values in found))


def _measures(rows: pd.DataFrame) -> dict[str, float]:
    right, answered = rows["right"].to_numpy(), rows["lat"].notna().to_numpy(float)
    confidence = rows["confidence"].fillna(0).to_numpy()
    return {
        "within 161 km": right.mean(),
        "places only": (right & rows["place_id"].notna()).mean(),
        "confidence: AUROC": measures.auroc(confidence, right)(answered),
        "confidence: expected error": measures.calibration_error(confidence, right)(answered),
    }


def vary_shards(corpora: list[str]) -> None:
    for shards in (1, 8, 64):
        seeded = [replace(DEFAULTS, shards=shards, seed=seed) for seed in range(3)]
        runs = ([answers(corpus, FITTED, s)["right"].mean() for s in seeded] for corpus in corpora)
        print_row(f"{shards} shards", (f"{np.mean(accuracies):.3f}" for accuracies in runs))


def cross_validate(corpora: list[str]) -> None:
    """Each set that is fitted to, with weights fitted to the others."""
    for corpus in [corpus for corpus in corpora if corpus in TRAINING]:
        weights = fit_weights({name: size for name, size in TRAINING.items() if name != corpus})
        shares = (answers(corpus, own)["right"].mean() for own in (FITTED, weights))
        print_row(corpus, (f"{share:.3f}" for share in shares))


if __name__ == "__main__":
    studies = {
        "figures": measure,
        "ablation": ablate,
        "shards": vary_shards,
        "folds": cross_validate,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("corpora", nargs="*", default=list(CORPORA))
    arguments = parser.parse_args()
    print_row(arguments.study, arguments.corpora)
    studies[arguments.study](arguments.corpora)
