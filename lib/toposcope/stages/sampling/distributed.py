"""The sampling stage: AD-LDA from tagged documents to the model's tables."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession

from toposcope.resolver.candidates import Candidates
from toposcope.resolver.shards import build_shard
from toposcope.sampler.chains import Problem, Round, start_chain
from toposcope.sampler.decoding import DECODED, decode
from toposcope.sampler.rounds import (
    Chains,
    Fit,
    LocalChains,
    merge_vocabularies,
    opening_fit,
    run_rounds,
    schedule,
    warm_schedule,
)
from toposcope.sampler.settings import ModelSettings
from toposcope.sampler.warm import WarmCounts
from toposcope.spark.arrow import PACKED, to_frame, unpack
from toposcope.spark.parquet import load_frame, save_blobs
from toposcope.spark.pickles import release
from toposcope.stages.sampling.checkpoints import Checkpoints
from toposcope.stages.sampling.executors import SparkChains
from toposcope.stages.sampling.sharding import SHARD_BYTES, build_shards, shard_count, shard_rows

_DRIVER_BYTE_SWEEPS = 60 * SHARD_BYTES  # Some seconds of work, which need no checkpoint.

Tables = Mapping[str, DataFrame]


@dataclass(frozen=True)
class Model:
    """A fitted model. `tables` are those of `DECODED`, by name."""

    problem: Problem
    fit: Fit
    shards: int
    tables: Tables


@dataclass(frozen=True)
class Start:
    """What earlier runs have left the sampler. `cleanup` frees Spark's memory after this one."""

    warm: WarmCounts | None = None
    answers: DataFrame | None = None  # The last run's `mentions` of the unchanged documents.
    checkpoints: Checkpoints | None = None
    cleanup: ExitStack = field(default_factory=ExitStack)


def fit_model(
    tagged: DataFrame,
    text_bytes: int,
    candidates: Candidates,
    settings: ModelSettings,
    tell: Callable[[str], None],
    start: Start | None = None,
) -> Model:
    """Fit the region-topic model to `TAGGED` documents, whose texts have `text_bytes` in all."""
    sampler = _Sampler(candidates, settings, tell, start or Start())
    count = settings.shards or shard_count(text_bytes)
    # The rounds of one small shard take less time than Spark's jobs would.
    is_small = text_bytes <= SHARD_BYTES and text_bytes * sampler.sweeps <= _DRIVER_BYTE_SWEEPS
    if not text_bytes or (count == 1 and is_small):
        problem, fit, tables = sampler.on_driver(tagged)
    else:
        problem, fit, tables = sampler.on_executors(tagged, count)
    return Model(problem, fit, count, tables)


class _Sampler:
    def __init__(
        self,
        candidates: Candidates,
        settings: ModelSettings,
        tell: Callable[[str], None],
        start: Start,
    ) -> None:
        self._candidates, self._settings, self._tell = candidates, settings, tell
        self._warm, self._checkpoints = start.warm, start.checkpoints
        self._answers, self._cleanup = start.answers, start.cleanup
        self._steps: list[Round] = list(schedule(settings))
        if self._warm and not self._warm.is_kept:
            self._steps = warm_schedule(settings, self._warm.change)
        self.sweeps = sum(step.sweeps for step in self._steps)

    def on_driver(self, tagged: DataFrame) -> tuple[Problem, Fit, Tables]:
        rows = shard_rows(tagged, self._answers).toArrow()
        shards = [build_shard(0, rows, self._settings.passage_words)] if len(rows) else []
        problem, fit = self._open([shard.words for shard in shards])
        chains = LocalChains([start_chain(shard, problem) for shard in shards], problem)
        fit = self._run(chains, problem, fit, lambda _: None)
        tables = {table.name: table.schema.empty_table() for table in DECODED}
        for chain in chains.chains:
            tables = decode(chain, problem, fit.report)
        spark = tagged.sparkSession
        return problem, fit, {n: to_frame(spark, t).coalesce(1) for n, t in tables.items()}

    def on_executors(self, tagged: DataFrame, count: int) -> tuple[Problem, Fit, Tables]:
        spark, checkpoints = tagged.sparkSession, self._checkpoints
        if checkpoint := checkpoints and checkpoints.last():
            folder, tasks, (vocabulary, fit) = checkpoint
            self._tell(f"resumed from the checkpoint at sweep {fit.trace[-1][1]}")
            problem = Problem(self._settings, self._candidates, vocabulary)
            if not tasks:
                return problem, fit, _unpacked(load_frame(spark, folder, PACKED))
            chains = self._chains(spark, problem)
            chains.load(folder, tasks)
        else:
            shards = build_shards(tagged, self._answers, count, self._settings.passage_words)
            self._cleanup.callback(release, shards)
            words = shards.mapPartitions(lambda own: [merge_vocabularies(s.words for s in own)])
            problem, fit = self._open(words.collect())
            chains = self._chains(spark, problem)
            chains.start(shards)

        def save_if_due(fit: Fit) -> None:
            if checkpoints and len(fit.trace) < len(self._steps) and checkpoints.due():
                chains.load(*checkpoints.save(chains.save, (problem.vocabulary, fit)))

        fit = self._run(chains, problem, fit, save_if_due)
        packed = chains.decode(fit.report)
        if not checkpoints:
            self._cleanup.callback(packed.unpersist)
            return problem, fit, _unpacked(packed.persist(StorageLevel.DISK_ONLY))
        # The last checkpoint holds the tables, and no chains.
        folder, _ = checkpoints.save(lambda to: save_blobs(packed, to), (problem.vocabulary, fit))
        return problem, fit, _unpacked(load_frame(spark, folder, PACKED))

    def _chains(self, spark: SparkSession, problem: Problem) -> SparkChains:
        chains = SparkChains(spark, problem)
        self._cleanup.callback(chains.release)
        return chains

    def _open(self, words: list[pa.Array]) -> tuple[Problem, Fit]:
        warm = self._warm
        if warm and warm.is_kept:
            words = [*words, *warm.counts["word"].chunks]
        problem = Problem(self._settings, self._candidates, merge_vocabularies(words))
        if not warm:
            return problem, opening_fit(problem)
        return problem, opening_fit(problem, warm.report_for(problem), warm.is_kept)

    def _run(
        self, chains: Chains, problem: Problem, fit: Fit, after_round: Callable[[Fit], None]
    ) -> Fit:
        for fit in run_rounds(chains, problem, fit, self._steps):  # noqa: B020
            after_round(fit)
            _, done, likelihood = fit.trace[-1]
            self._tell(f"sweep {done} of {self.sweeps}, log-likelihood {likelihood:,.0f}")
        return fit


def _unpacked(packed: DataFrame) -> Tables:
    return {table.name: unpack(packed, table.name, table.schema) for table in DECODED}
