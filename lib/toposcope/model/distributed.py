"""AD-LDA on Spark: shards stay on the executors, and only sparse counts reach the driver."""

import math
import pickle
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark import RDD, Accumulator, Broadcast, StorageLevel
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as f

from toposcope.model.candidates import Candidates
from toposcope.model.chains import Problem, Report, Round, merge_reports, run_round, start_chain
from toposcope.model.checkpoints import Checkpoints
from toposcope.model.decoding import DECODED, decode
from toposcope.model.rounds import (
    Fit,
    LocalChains,
    merge_vocabularies,
    opening_fit,
    run_rounds,
    schedule,
    warm_schedule,
)
from toposcope.model.settings import ModelSettings
from toposcope.model.shards import SHARD_COLUMNS, Shard, build_shard
from toposcope.model.warm import Memory
from toposcope.packing import pack_evenly
from toposcope.spark.arrow import pack, packed_frame, unpack
from toposcope.spark.parquet import load_frame
from toposcope.spark.session import cores_of
from toposcope.store.locations import Location

_SHARD_BYTES = 18_000_000  # About three million words.
_TASK_BYTES = 600_000_000
_DRIVER_BYTE_SWEEPS = 60 * _SHARD_BYTES  # Some seconds of work, which need no checkpoint.
# The system caches the disk anyway, and in the heap the chains leave a checkpoint no room.
_KEEPING = StorageLevel.DISK_ONLY
_SAVED = "state binary"
# A row is a whole chain, so each gets a row group to itself.
_SAVING = {
    "compression": "snappy",
    "parquet.enable.dictionary": "false",
    "parquet.column.statistics.enabled": "false",
    "parquet.block.row.count.limit": "1",
}


@dataclass(frozen=True)
class Model:
    """A fitted model. `tables` are those of `DECODED`, by name."""

    problem: Problem
    fit: Fit
    shards: int
    tables: Mapping[str, DataFrame]
    start: Literal["cold", "warm"]


@dataclass(frozen=True)
class Outset:
    """What earlier runs have left the sampler. `closing` frees Spark's memory after this one."""

    memory: Memory | None = None
    checkpoints: Checkpoints | None = None
    closing: ExitStack = field(default_factory=ExitStack)


class _Parcel(NamedTuple):
    """A shard or a chain, and what the driver is to hear of it.

    Both stay pickled, so that reading one costs nothing for the other.
    """

    state: bytes
    news: bytes | None


def fit_model(
    tagged: DataFrame,
    text_bytes: int,
    candidates: Candidates,
    settings: ModelSettings,
    tell: Callable[[str], None],
    outset: Outset | None = None,
) -> Model:
    """Fit the region-topic model to `TAGGED` documents, whose texts have `text_bytes` in all."""
    outset = outset or Outset()
    count, memory = settings.shards or shard_count(text_bytes), outset.memory
    steps = warm_schedule(settings, memory.change) if memory else list(schedule(settings))
    sweeps = sum(step.sweeps for step in steps)
    chains: SparkChains | DriverChain
    state, checkpoints = None, outset.checkpoints
    if checkpoint := checkpoints and checkpoints.last():
        folder, (vocabulary, tasks, state) = checkpoint
        problem = Problem(settings, candidates, vocabulary)
        chains = SparkChains(_load(tagged.sparkSession, folder, tasks), problem)
        tell(f"resumed from the checkpoint at sweep {state.trace[-1][1]}")
    elif count == 1 and text_bytes * sweeps <= _DRIVER_BYTE_SWEEPS and text_bytes <= _SHARD_BYTES:
        shard = build_shard(0, tagged.select(*SHARD_COLUMNS).toArrow(), settings.passage_words)
        problem = Problem(settings, candidates, merge_vocabularies([shard.words]))
        chains = DriverChain([start_chain(shard, problem)], problem)
    else:
        shards = _build_shards(tagged, count, settings.passage_words)
        outset.closing.callback(_release, shards)
        problem = Problem(settings, candidates, merge_vocabularies(_news(shards)))
        chains = SparkChains(shards, problem)
    outset.closing.callback(chains.release)
    state = state or opening_fit(problem, memory.counts_for(problem) if memory else None)
    for state in run_rounds(chains, problem, state, steps):  # noqa: B020
        _, done, likelihood = state.trace[-1]
        # A warm start is about as quick to redo as to save.
        is_final = done == sweeps and not memory
        if isinstance(chains, SparkChains) and checkpoints and checkpoints.due(is_final):
            chains.checkpoint(tagged.sparkSession, checkpoints, state)
        tell(f"sweep {done} of {sweeps}, log-likelihood {likelihood:,.0f}")
    tables = chains.decode(tagged.sparkSession, state.report)
    return Model(problem, state, count, tables, "warm" if memory else "cold")


def shard_count(text_bytes: int) -> int:
    """A power of two, so that a growing corpus seldom changes it."""
    return 1 << max(0, math.ceil(math.log2(max(text_bytes, 1) / _SHARD_BYTES)))


class DriverChain(LocalChains):
    """The one shard of a small corpus, whose rounds take less time than a Spark job would."""

    def decode(self, spark: SparkSession, corpus: Report) -> dict[str, DataFrame]:
        tables = decode(self.chains[0], self._problem, corpus)
        return {name: spark.createDataFrame(rows).coalesce(1) for name, rows in tables.items()}

    def release(self) -> None:
        self.chains = []


class SparkChains:
    """Chains in an RDD. Each task holds several, since a task costs more than a small shard."""

    def __init__(self, parcels: RDD[_Parcel], problem: Problem) -> None:
        self._parcels, self._vocabulary = parcels, problem.vocabulary
        self._problem = parcels.context.broadcast(problem)
        # Lost rounds are redone from these. An executor cannot fetch again one that it has dropped.
        self._reports: list[Broadcast[Report]] = []
        self._packed: DataFrame | None = None
        self.sampling = parcels.context.accumulator(0.0)  # The tasks' seconds inside the model.

    def advance(self, step: Round, corpus: Report) -> Sequence[Report]:
        problem, shared, before = self._problem, self._share(corpus), self._parcels
        clock = self.sampling
        after = before.mapPartitions(lambda rows: _advance(rows, problem, step, shared, clock))
        self._parcels = after.persist(_KEEPING)
        reports = _news(self._parcels)
        before.unpersist()
        return reports

    def checkpoint(self, spark: SparkSession, checkpoints: Checkpoints, state: Fit) -> None:
        """Save the chains, and go on from the saved ones."""
        states = self._parcels.flatMap(lambda parcel: [(parcel.state,)] if parcel.state else [])
        frame, tasks = (
            spark.createDataFrame(states, _SAVED, verifySchema=False),
            states.getNumPartitions(),
        )
        folder = checkpoints.save(
            lambda folder: frame.write.options(**_SAVING).parquet(folder.uri),
            (self._vocabulary, tasks, state),
        )
        self._forget()
        self._parcels = _load(spark, folder, tasks)

    def decode(self, spark: SparkSession, corpus: Report) -> dict[str, DataFrame]:
        problem, shared = self._problem, self._share(corpus)

        def tables(parcel: _Parcel) -> Iterator[tuple[str, bytes]]:
            if parcel.state:
                decoded = decode(pickle.loads(parcel.state), problem.value, shared.value)
                yield from ((name, pack(table)) for name, table in decoded.items())

        packed = packed_frame(spark, self._parcels.flatMap(tables))
        self._packed = packed.persist(_KEEPING)
        return {table.name: unpack(packed, table.name, table.schema) for table in DECODED}

    def release(self) -> None:
        with suppress(Py4JError, ConnectionError):  # The JVM's end may be why the run ends.
            self._forget()
            self._problem.destroy()
            if self._packed:
                self._packed.unpersist()

    def _share(self, corpus: Report) -> Broadcast[Report]:
        self._reports.append(self._parcels.context.broadcast(corpus))
        return self._reports[-1]

    def _forget(self) -> None:
        self._parcels.unpersist()
        while self._reports:
            self._reports.pop().destroy()


def _load(spark: SparkSession, folder: Location, tasks: int) -> RDD[_Parcel]:
    rows = load_frame(spark, folder, _SAVED).coalesce(tasks).rdd
    return rows.map(lambda row: _Parcel(bytes(row[0]), None))


def _release(parcels: RDD[_Parcel]) -> None:
    with suppress(Py4JError, ConnectionError):
        parcels.unpersist()


def _build_shards(tagged: DataFrame, count: int, passage_words: int) -> RDD[_Parcel]:
    shard = f.pmod(f.xxhash64("doc_id"), f.lit(count))
    documents = tagged.select(*SHARD_COLUMNS, shard.alias("shard"))
    tasks, task = _tasks(documents)
    grouped = documents.repartitionById(tasks, task).sortWithinPartitions("shard")

    def build(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for number, rows in _by_shard(batches):
            built = build_shard(number, rows, passage_words)
            parcel = _Parcel([pickle.dumps(built)], [pickle.dumps(built.words)])  # type: ignore[arg-type]
            yield pa.record_batch(parcel._asdict())

    rows = grouped.mapInArrow(build, "state binary, news binary").rdd
    return rows.map(lambda row: _Parcel(*map(bytes, row))).persist(_KEEPING)


def _tasks(documents: DataFrame) -> tuple[int, Column]:
    """How many tasks there are, and each document's. Shards are dealt out to even the loads."""
    sizes = documents.groupBy("shard").agg(f.sum(f.octet_length("text"))).collect()
    cores = cores_of(documents.sparkSession)
    waves = math.ceil(sum(size + 1 for _, size in sizes) / _TASK_BYTES / cores)
    groups = pack_evenly([size for _, size in sizes], waves * cores)
    task_of = {sizes[at][0]: task for task, group in enumerate(groups) for at in group}
    listed = ",".join(str(task_of.get(shard, 0)) for shard in range(max(task_of) + 1))
    return len(groups), f.expr(f"array({listed})[shard]")


def _by_shard(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[int, pa.Table]]:
    """The rows of one shard at a time, from batches that are sorted by shard."""
    number = -1
    pieces: list[pa.RecordBatch] = []
    for batch in batches:
        for run in batch["shard"].value_counts().to_pylist():
            if pieces and run["values"] != number:
                yield number, pa.Table.from_batches(pieces)
                pieces = []
            number = run["values"]
            pieces.append(batch[: run["counts"]])
            batch = batch[run["counts"] :]
    if pieces:
        yield number, pa.Table.from_batches(pieces)


def _advance(
    parcels: Iterable[_Parcel],
    problem: Broadcast[Problem],
    step: Round,
    corpus: Broadcast[Report],
    clock: "Accumulator[float]",
) -> Iterator[_Parcel]:
    reports = []
    for parcel in parcels:
        if parcel.state:
            state, counts = pickle.loads(parcel.state), corpus.value
            started = time.perf_counter()
            chain = start_chain(state, problem.value) if isinstance(state, Shard) else state
            chain, report = run_round(chain, problem.value, step, counts)
            clock.add(time.perf_counter() - started)
            reports.append(report)
            yield _Parcel(pickle.dumps(chain), None)
    if reports:
        yield _Parcel(b"", pickle.dumps(merge_reports(reports, problem.value)))


def _news(parcels: RDD[_Parcel]) -> list[Any]:
    pickled = parcels.flatMap(lambda parcel: [parcel.news] if parcel.news else []).collect()
    return [pickle.loads(news) for news in pickled]
