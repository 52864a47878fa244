"""One shard's side of AD-LDA: its state, and what a round does to it. No Spark."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from toposcope.core.arrays import Floats, Indices
from toposcope.core.ragged import owners_of
from toposcope.core.topic_lists import lists_of, matrix_of
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.evidence import gather_evidence, own_usage
from toposcope.resolver.groups import group_mentions, single_mentions
from toposcope.resolver.interface import Beliefs, Choices, Resolver, Surroundings
from toposcope.resolver.narrative.resolver import Narrative
from toposcope.resolver.shards import Shard
from toposcope.resolver.votes import Lexicon
from toposcope.sampler import kernel
from toposcope.sampler.counts import count_topics, log_likelihood
from toposcope.sampler.settings import ModelSettings
from toposcope.sampler.topic_priors import TopicPriors, full_priors, opening_options, paper_priors


@dataclass(frozen=True)
class Problem:
    """What all shards share, and no round changes."""

    settings: ModelSettings
    candidates: Candidates
    vocabulary: pa.Array
    resolver: Resolver = field(default_factory=Narrative)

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
    """What shards tell each other after a round."""

    word_ids: Indices
    counts: sparse.csr_array  # Those words by topics.
    log_likelihoods: dict[int, float]  # Of each shard's passages.
    usage: sparse.csr_array  # One row: how much each candidate is meant.


class Draws(NamedTuple):
    """The part of a chain that every round changes."""

    topics: Indices
    tally: Floats  # The published model's: each option's probability, summed over the kept sweeps.
    mixtures: sparse.csr_array  # Passages by topics, summed over the kept rounds.


class Chain(NamedTuple):
    shard: Shard
    word_ids: Indices  # The shard's words in the vocabulary.
    beliefs: Beliefs
    usage: sparse.csr_array  # What the beliefs add to a report.
    priors: TopicPriors
    draws: Draws


def start_chain(shard: Shard, problem: Problem) -> Chain:
    """A chain in which no token has a topic yet."""
    candidates = problem.candidates
    if problem.settings.kind == "paper":
        beliefs = _flat_beliefs(shard, candidates)
        priors = paper_priors(shard, beliefs, candidates)
    else:
        beliefs = problem.resolver.weigh(
            Choices(shard, candidates, group_mentions(shard, candidates))
        )
        priors = full_priors(shard, beliefs, candidates, problem.settings.backgrounds)
    word_ids = pc.index_in(shard.words, problem.vocabulary).to_numpy()
    usage = _usage(beliefs, candidates)
    return Chain(shard, word_ids, beliefs, usage, priors, no_draws(shard, problem))


def no_draws(shard: Shard, problem: Problem) -> Draws:
    mixtures = sparse.csr_array((len(shard.passages), problem.topics), dtype=np.float32)
    return Draws(kernel.unassigned(len(shard.tokens.owner), problem.topics), np.zeros(0), mixtures)


def choices_of(chain: Chain, problem: Problem, corpus: Report) -> Choices:
    """The chain's groups, with what the other documents said of them in the last round."""
    groups, cells = chain.beliefs.groups, problem.candidates.cells
    own = own_usage(groups, chain.beliefs.probability), chain.draws.topics
    lexicon = Lexicon(corpus.counts[chain.word_ids], cells, _totals(corpus)[: len(cells)])
    rest = corpus.usage.toarray()[0], lexicon
    evidence = gather_evidence(chain.shard, groups, own, rest, problem.candidates)
    return Choices(chain.shard, problem.candidates, groups, evidence)


def reweighed(chain: Chain, problem: Problem, corpus: Report) -> Chain:
    """The chain with the corpus's evidence in its beliefs."""
    candidates, beliefs = (
        problem.candidates,
        problem.resolver.weigh(choices_of(chain, problem, corpus)),
    )
    priors = full_priors(chain.shard, beliefs, candidates, problem.settings.backgrounds)
    return chain._replace(beliefs=beliefs, usage=_usage(beliefs, candidates), priors=priors)


def run_round(chain: Chain, problem: Problem, step: Round, corpus: Report) -> tuple[Draws, Report]:
    """Sweep one shard against the whole `corpus` as it stood when the round began."""
    settings, size, tokens = problem.settings, problem.topics, chain.shard.tokens
    draws, (options, priors) = chain.draws, chain.priors
    topics = draws.topics.copy()
    tally = draws.tally.copy() if len(draws.tally) else np.zeros(len(options.topic))
    if (is_paper := settings.kind == "paper") and step.number == 0:
        options = opening_options(chain.shard, options)
    others = lists_of(
        corpus.counts[chain.word_ids] - count_topics(tokens.word_bounds, topics, size)
    )
    totals, seating = _totals(corpus), kernel.seat_tokens(tokens, topics, priors, size)
    smoothing = settings.alpha, settings.beta, len(problem.vocabulary) * settings.beta
    seeds = np.random.SeedSequence([settings.seed, chain.shard.number, step.number])
    state, given = (
        kernel.State(topics, seating, totals, tally),
        kernel.Given(options, others, smoothing),
    )
    for seed in seeds.generate_state(step.sweeps, np.uint64):
        kernel.sweep(tokens, state, given, seed)
    prior = matrix_of(priors, size).copy()
    prior.sum_duplicates()
    mixtures = matrix_of(kernel.seated_lists(seating, size), size)
    likelihood = log_likelihood(mixtures, settings.alpha) - log_likelihood(prior, settings.alpha)
    draws = draws._replace(topics=topics)
    if step.keep:
        draws = Draws(topics, tally if is_paper else draws.tally, draws.mixtures + mixtures)
    counts = count_topics(tokens.word_bounds, topics, size)
    return draws, Report(chain.word_ids, counts, {chain.shard.number: likelihood}, chain.usage)


def opening_report(problem: Problem) -> Report:
    """The report of no documents."""
    shape = len(problem.vocabulary), problem.topics
    counts = sparse.csr_array(shape, dtype=np.int32)
    unused = sparse.csr_array((1, len(problem.candidates.table)), dtype=np.int64)
    return Report(np.arange(shape[0], dtype=np.int32), counts, {}, unused)


def merge_reports(reports: Sequence[Report], problem: Problem) -> Report:
    """One report with a row for each word of the vocabulary."""
    words = len(problem.vocabulary)
    rows = np.concatenate([report.word_ids for report in reports])
    ones = np.ones(len(rows), np.int32), (rows, np.arange(len(rows), dtype=np.int32))
    stacked = sparse.vstack([report.counts for report in reports], format="csr")
    counts = sparse.csr_array(ones, shape=(words, len(rows))) @ stacked
    likelihoods = {k: value for report in reports for k, value in report.log_likelihoods.items()}
    usage = sum((report.usage for report in reports[1:]), reports[0].usage)
    return Report(np.arange(words, dtype=np.int32), counts, likelihoods, usage)


def _flat_beliefs(shard: Shard, candidates: Candidates) -> Beliefs:
    """Each mention on its own, with equal weights and no unknown places."""
    groups, nothing = single_mentions(shard, candidates), np.zeros(len(shard.mentions))
    probability = 1 / np.diff(groups.bounds)[owners_of(groups.bounds)]
    return Beliefs(groups, probability, Surroundings(np.full(len(nothing), -1), nothing, nothing))


def _totals(corpus: Report) -> Floats:
    counts = corpus.counts
    return np.bincount(counts.indices, counts.data, counts.shape[1]).astype(np.float64)


def _usage(beliefs: Beliefs, candidates: Candidates) -> sparse.csr_array:
    own = own_usage(beliefs.groups, beliefs.probability)
    usage = np.bincount(beliefs.groups.candidate, own, len(candidates.table))
    return sparse.csr_array(usage.astype(np.int64)[None])
