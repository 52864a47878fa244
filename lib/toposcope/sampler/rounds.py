"""The driver's side of AD-LDA: the schedule of rounds, and the counts between them. No Spark."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pyarrow as pa
from scipy import sparse

from toposcope.sampler.chains import (
    Chain,
    Problem,
    Report,
    Round,
    merge_reports,
    opening_report,
    reweighed,
    run_round,
)
from toposcope.sampler.counts import log_likelihood
from toposcope.sampler.settings import ModelSettings

_WARM_SHARE = 0.2  # Of the sweeps of a cold start.


class Chains(Protocol):
    """All the shards' chains, wherever they are."""

    def advance(self, step: Round, corpus: Report) -> Sequence[Report]: ...


@dataclass(frozen=True)
class Fit:
    """The sampler's state on the driver after some rounds."""

    report: Report  # Of the whole corpus, after the last round.
    kept: sparse.csr_array  # The sum of its counts over the rounds after burn-in.
    samples: int = 0
    trace: tuple[tuple[int, int, float], ...] = ()  # Round, sweeps so far, log-likelihood.
    unchanged: tuple[Report, ...] = ()  # Of documents that count, but are not sampled again.

    @property
    def mean_counts(self) -> sparse.csr_array:
        return self.kept / max(self.samples, 1)


class LocalChains:
    """Chains in this process."""

    def __init__(self, chains: Iterable[Chain], problem: Problem) -> None:
        self.chains, self._problem = list(chains), problem

    def advance(self, step: Round, corpus: Report) -> Sequence[Report]:
        reports = []
        for at, before in enumerate(self.chains):
            chain = reweighed(before, self._problem, corpus) if step.reweigh else before
            draws, report = run_round(chain, self._problem, step, corpus)
            self.chains[at] = chain._replace(draws=draws)
            reports.append(report)
        return reports


def schedule(settings: ModelSettings) -> Iterator[Round]:
    """Short rounds while the counts change quickly, then long ones. The last one is always kept."""
    done = number = 0
    while done < settings.sweeps:
        sweeps = min(number + 1, settings.sweeps_per_round, settings.sweeps - done)
        is_last = done + sweeps == settings.sweeps
        keep = is_last or done >= settings.burn_in * settings.sweeps
        yield Round(number, sweeps, keep, reweigh=number == 2 and settings.kind == "full")
        done, number = done + sweeps, number + 1


def merge_vocabularies(vocabularies: Iterable[pa.Array]) -> pa.Array:
    return pa.chunked_array(vocabularies, pa.string()).unique().sort()


def warm_schedule(settings: ModelSettings, change: float) -> list[Round]:
    """After a `change` to this share of the corpus: a long round against the old counts, in which
    the passages find their regions again, and then a kept one, or more as the change grows."""
    sweeps = max(2, math.ceil(settings.sweeps * min(1, _WARM_SHARE + change) - 0.5))
    first = min((sweeps + 1) // 2, settings.sweeps_per_round)
    rounds = [Round(0, first, keep=False, reweigh=False)]
    for done in range(first, sweeps, settings.sweeps_per_round):
        length = min(settings.sweeps_per_round, sweeps - done)
        reweigh = len(rounds) == 1 and settings.kind == "full"
        rounds.append(Round(len(rounds), length, keep=True, reweigh=reweigh))
    return rounds


def opening_fit(problem: Problem, earlier: Report | None = None, is_kept: bool = False) -> Fit:
    """The state before the first round. With an `earlier` report, the start is warm.

    That report `is_kept` in every round if its documents are not sampled again.
    """
    opening = earlier or opening_report(problem)
    nothing = sparse.csr_array(opening.counts.shape, dtype=np.int64)
    return Fit(opening, nothing, unchanged=(opening,) * is_kept)


def run_rounds(
    chains: Chains, problem: Problem, state: Fit, steps: Sequence[Round]
) -> Iterator[Fit]:
    """The state after each of the rounds that `state` has not had yet."""
    for step in steps[len(state.trace) :]:
        report = merge_reports([*chains.advance(step, state.report), *state.unchanged], problem)
        report.counts.sort_indices()  # Whichever task had which shard, the counts look the same.
        sweeps = sum(done.sweeps for done in steps[: step.number + 1])
        state = Fit(
            report,
            state.kept + report.counts if step.keep else state.kept,
            state.samples + step.keep,
            (*state.trace, (step.number, sweeps, _log_likelihood(report, problem.settings.beta))),
            state.unchanged,
        )
        yield state


def fit(chains: Chains, problem: Problem) -> Fit:
    """Run every round from a cold start."""
    steps = list(schedule(problem.settings))
    return deque(run_rounds(chains, problem, opening_fit(problem), steps), maxlen=1).pop()


def _log_likelihood(report: Report, beta: float) -> float:
    """log p(words, topics), with the Dirichlet distributions integrated out."""
    words = log_likelihood(report.counts.T.tocsr(), beta)
    return math.fsum([words, *report.log_likelihoods.values()])
