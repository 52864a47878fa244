import itertools

import numpy as np
import pytest

from toposcope.sampler.chains import Problem, Round, merge_reports, opening_report, start_chain
from toposcope.sampler.local import build_shards, embedded_candidates, fit_locally
from toposcope.sampler.rounds import LocalChains, merge_vocabularies
from toposcope.sampler.settings import ModelSettings

PLANTED = {
    "Reykjavik": "geyser puffin lava sulphur".split(),
    "Timbuktu": "dune caravan saltcake oasis".split(),
    "Kathmandu": "sherpa yak prayerflag avalanche".split(),
}
GENERAL = "morning breakfast letter friend weather journey".split()


@pytest.fixture(scope="module")
def planted(tagged_of):
    generator, texts = np.random.default_rng(0), []
    for number in range(90):
        town = list(PLANTED)[number % 3]
        words = [*generator.choice(PLANTED[town], 15), *generator.choice(GENERAL, 25)]
        texts.append(
            f"[{town}] {' '.join(words)} [{town}] again [{town}] at last [Springfield]"
            if number < 6
            else f"[{town}] {' '.join(words)} [{town}] again [{town}]"
        )
    return tagged_of(texts)


@pytest.mark.parametrize("kind", ["paper", "full"])
def test_counts_are_conserved_across_rounds_and_shards(planted, kind):
    settings = ModelSettings(kind, shards=4)
    shards = build_shards(planted, settings)
    problem = Problem(
        settings, embedded_candidates(shards, kind), merge_vocabularies(s.words for s in shards)
    )
    chains, corpus = [start_chain(shard, problem) for shard in shards], opening_report(problem)
    frequencies = np.zeros(len(problem.vocabulary))
    for chain in chains:
        frequencies[chain.word_ids] += np.diff(chain.shard.tokens.word_bounds)
    running = LocalChains(chains, problem)
    for number in range(4):
        step = Round(number, sweeps=2, keep=True, reweigh=number == 2 and kind == "full")
        corpus = merge_reports(running.advance(step, corpus), problem)
        assert np.array_equal(corpus.counts.sum(axis=1), frequencies)
        topics = np.concatenate([chain.draws.topics for chain in running.chains])
        assert np.array_equal(
            corpus.counts.sum(axis=0), np.bincount(topics, minlength=problem.topics)
        )


def test_a_toponym_of_the_published_model_never_leaves_the_cells_of_its_entries(planted):
    settings = ModelSettings("paper", shards=3, sweeps=12, burn_in=0)
    shards = build_shards(planted, settings)
    candidates = embedded_candidates(shards, "paper")
    _, problem, fitted = fit_locally(shards, candidates, settings)
    entries = candidates.table.to_pandas()
    for name, cells in entries.groupby("toponym").cell:
        row = fitted.mean_counts[[problem.vocabulary.index(name).as_py()]]
        assert set(candidates.cells[row.indices]) <= set(cells)


def peaks_of(planted, settings):
    """For each town, the regions in which its words peak and that in which its name does."""
    built = build_shards(planted[6:], settings)
    candidates = embedded_candidates(built, settings.kind)
    _, problem, fitted = fit_locally(built, candidates, settings)
    regional = fitted.mean_counts[:, : len(candidates.cells)].toarray()
    assert fitted.trace[-1][2] > fitted.trace[0][2]

    def peak(word):
        return regional[problem.vocabulary.index(word).as_py()].argmax()

    return [({*map(peak, words)}, {peak(town.lower())}) for town, words in PLANTED.items()]


STRAYS = "with the published alpha, a town's words may settle in a cell that no name takes"


@pytest.mark.parametrize(
    ("kind", "seeds"),
    [("full", 1), pytest.param("paper", 3, marks=pytest.mark.xfail(strict=True, reason=STRAYS))],
)
def test_planted_regions_are_recovered(planted, kind, seeds):
    for shards, seed in itertools.product((1, 8), range(seeds)):
        for words, name in peaks_of(planted, ModelSettings(kind, seed, shards, sweeps=100)):
            assert words == name


@pytest.mark.parametrize("shards", [1, 8])
def test_the_published_model_keeps_each_towns_words_together(planted, shards):
    peaks = [words for words, _ in peaks_of(planted, ModelSettings("paper", 0, shards, sweeps=100))]
    assert [len(own) for own in peaks] == [1, 1, 1]
    assert len(set.union(*peaks)) == 3


def test_the_papers_london_example_resolves_to_england(model_tables):
    text = "From [Piccadilly] we walked to [Hyde Park], as all [London] does. " * 3
    # The published priors presume a real corpus's vocabulary.
    other = " ".join(map("".join, itertools.product("bcdfgklmnp", "aeiou", "bcdfgklmnp", "ao")))
    for kind in ("paper", "full"):
        mentions = model_tables([text] * 4 + [other], kind=kind)["mentions"]
        assert set(mentions.country) == {"GB"}


@pytest.mark.parametrize("kind", ["paper", "full"])
@pytest.mark.parametrize("texts", [["Nothing to see."], ["", " \n"], ["[Xqzzt] only"], ["[...]"]])
def test_a_corpus_without_places_has_tables_too(model_tables, texts, kind):
    tables = model_tables(texts, kind=kind)
    assert len(tables["passages"]) == len(texts)
    assert tables["passages"].lat.isna().all()
    assert set(tables["mentions"].resolved_to) <= {"none"}
