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

CORPORA = ("lgl", "geovirus", "wotr_train", "wiktor")
FACTORS = {
    "prominence": "population extent fame renown capital seat country state division wide_division "
    "feature feature_fame described_prominence",
    "kind of name": "usual_name short_name alias famous_alias abbreviation",
    "respellings and namesakes": {"respelt": -100, "namesake": -100},
    "words beside the name": "kind_said the_feature at_town",
    "the text's language": "language",
    "qualifiers": "qualified loosely_qualified unknown_orphan described_fit unknown_described",
    "nearness": "near any_near wide peers",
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

    def change(corpus: str, weights: Weights, settings: ModelSettings) -> str:
        lead = answers(corpus, weights, settings)["right"].astype(int) - whole[corpus]["right"]
        bootstrap = measures.Bootstrap(whole[corpus]["doc_id"], 0)
        value, low, high = bootstrap.estimate(measures.mean(lead.to_numpy())) or (0, 0, 0)
        return f"{100 * value:+.1f}{'*' if low * high > 0 else ''}"

    trials = {label: (without(label), DEFAULTS) for label in FACTORS}
    trials["background topics"] = FITTED, replace(DEFAULTS, background_topics=0)
    for label, trial in trials.items():
        print_row(label, (change(corpus, *trial) for corpus in corpora))


def vary_shards(corpora: list[str]) -> None:
    for shards in (1, 8, 64):
        seeded = [replace(DEFAULTS, shards=shards, seed=seed) for seed in range(3)]
        runs = ([answers(corpus, FITTED, s)["right"].mean() for s in seeded] for corpus in corpora)
        print_row(f"{shards} shards", (f"{np.mean(accuracies):.3f}" for accuracies in runs))


def cross_validate(corpora: list[str]) -> None:
    for kept in TRAINING:
        weights = fit_weights([kept])
        print_row(
            f"fitted to {kept}", (f"{answers(c, weights)['right'].mean():.3f}" for c in corpora)
        )


if __name__ == "__main__":
    studies = {"ablation": ablate, "shards": vary_shards, "folds": cross_validate}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=studies)
    parser.add_argument("corpora", nargs="*", default=list(CORPORA))
    arguments = parser.parse_args()
    print_row(arguments.study, arguments.corpora)
    studies[arguments.study](arguments.corpora)
