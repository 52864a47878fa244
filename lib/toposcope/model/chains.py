"""One shard's side of AD-LDA: its state, and what a round does to it. No Spark."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from toposcope.model import kernel
from toposcope.model.anchors import Anchors, full_anchors, paper_anchors
from toposcope.model.candidates import Candidates
from toposcope.model.kernel import UNASSIGNED, Lists
from toposcope.model.settings import ModelSettings
from toposcope.model.shards import Shard
from toposcope.model.weights import Beliefs, flat_beliefs, weigh
from toposcope.ragged import Array


@dataclass(frozen=True)
class Problem:
    """What all shards share, and no round changes."""

    settings: ModelSettings
    candidates: Candidates
    vocabulary: pa.Array

    @property
    def topics(self) -> int:
        """The regions and then the background topics. With neither, one topic takes every word."""
        return max(len(self.candidates.cells) + self.settings.backgrounds, 1)


@dataclass(frozen=True)
class Round:
    number: int
    sweeps: int
    keep: bool  # Whether burn-in is over, so that this round's samples count.
    reweigh: bool  # Whether it starts by weighing the candidates again, with the corpus's evidence.


class Report(NamedTuple):
    """Counts of words (rows, those of `word_ids`) by topic, and the passages' log-likelihood."""

    word_ids: Array
    counts: sparse.csr_array
    log_likelihoods: dict[int, float]  # By shard.


@dataclass(frozen=True)
class Chain:
    shard: Shard
    word_ids: Array  # The shard's words in the vocabulary.
    beliefs: Beliefs
    anchors: Anchors
    topics: Array
    tally: Array  # Each option's probability, summed over the kept sweeps.
    mixtures: sparse.csr_array  # Passages by topics, summed over the kept rounds.


def start_chain(shard: Shard, problem: Problem) -> Chain:
    """A chain in which no token has a topic yet."""
    candidates = problem.candidates
    if problem.settings.kind == "paper":
        beliefs = flat_beliefs(shard, candidates)
        anchors = paper_anchors(shard, beliefs, candidates)
    else:
        beliefs = weigh(shard, candidates)
        anchors = full_anchors(shard, beliefs, candidates, problem.settings.backgrounds)
    return Chain(
        shard,
        pc.index_in(shard.words, problem.vocabulary).to_numpy(),
        beliefs,
        anchors,
        np.full(len(shard.tokens.owner), UNASSIGNED, np.int32),
        np.zeros(len(anchors.options.topic)),
        sparse.csr_array((len(shard.passages), problem.topics), dtype=np.float32),
    )


def run_round(chain: Chain, problem: Problem, step: Round, corpus: Report) -> tuple[Chain, Report]:
    """Sweep one shard against the whole `corpus` as it stood when the round began."""
    counts = corpus.counts
    settings, size, tokens = problem.settings, problem.topics, chain.shard.tokens
    topics, tally, priors = chain.topics.copy(), chain.tally.copy(), chain.anchors.priors
    others = _lists(counts[chain.word_ids] - _count(chain, topics, size))
    totals = np.bincount(counts.indices, counts.data, size).astype(np.float64)
    mixtures = kernel.gather_mixtures(tokens, topics, priors, size)
    smoothing = settings.alpha, settings.beta, len(problem.vocabulary) * settings.beta
    seeds = np.random.SeedSequence([settings.seed, chain.shard.number, step.number])
    for seed in seeds.generate_state(step.sweeps, np.uint64):
        options = chain.anchors.options
        kernel.sweep(tokens, topics, mixtures, options, others, totals, smoothing, seed, tally)
    mixed = kernel.list_mixtures(mixtures)
    likelihood = kernel.log_beta(mixed.bounds, mixed.weight, settings.alpha, size)
    likelihood -= kernel.log_beta(priors.bounds, priors.weight, settings.alpha, size)
    chain = replace(chain, topics=topics)
    if step.keep:
        chain = replace(chain, tally=tally, mixtures=chain.mixtures + _matrix(mixed, size))
    report = Report(chain.word_ids, _count(chain, topics, size), {chain.shard.number: likelihood})
    return chain, report


def opening_report(problem: Problem, counts: sparse.csr_array | None = None) -> Report:
    """What the first round draws against: nothing, or an earlier run's counts for a warm start."""
    shape = len(problem.vocabulary), problem.topics
    counts = sparse.csr_array(shape, dtype=np.int32) if counts is None else counts
    return Report(np.arange(shape[0], dtype=np.int32), counts, {})


def merge_reports(reports: Sequence[Report], problem: Problem) -> Report:
    """One report with a row for each word of the vocabulary."""
    words = len(problem.vocabulary)
    rows = np.concatenate([report.word_ids for report in reports])
    ones = np.ones(len(rows), np.int32), (rows, np.arange(len(rows), dtype=np.int32))
    stacked = sparse.vstack([report.counts for report in reports], format="csr")
    counts = sparse.csr_array(ones, shape=(words, len(rows))) @ stacked
    likelihoods = {k: value for report in reports for k, value in report.log_likelihoods.items()}
    return Report(np.arange(words, dtype=np.int32), counts, likelihoods)


def _count(chain: Chain, topics: Array, size: int) -> sparse.csr_array:
    return _matrix(kernel.count_words(chain.shard.tokens.word_bounds, topics, size), size)


def _matrix(lists: Lists, size: int) -> sparse.csr_array:
    parts = lists.weight, lists.topic, lists.bounds.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(lists.bounds) - 1, size))


def _lists(matrix: sparse.csr_array) -> Lists:
    weights = matrix.data.astype(np.float32)
    return Lists(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), weights)
