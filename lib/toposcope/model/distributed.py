"""AD-LDA on Spark: shards stay on the executors, and only sparse counts reach the driver."""

import math
import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa
from pyspark import RDD, Broadcast, StorageLevel
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from toposcope.model.candidates import Candidates
from toposcope.model.chains import Problem, Report, Round, merge_reports, run_round, start_chain
from toposcope.model.decoding import DECODED, decode
from toposcope.model.rounds import Fit, fit, merge_vocabularies
from toposcope.model.settings import ModelSettings
from toposcope.model.shards import SHARD_COLUMNS, Shard, build_shard
from toposcope.packing import pack_evenly
from toposcope.spark.arrow import pack, packed_frame, unpack

_SHARD_BYTES = 18_000_000  # About three million words.
_TASK_BYTES = 600_000_000


@dataclass(frozen=True)
class Model:
    """A fitted model. `tables` are those of `DECODED`, by name."""

    problem: Problem
    fit: Fit
    shards: int
    tables: Mapping[str, DataFrame]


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
) -> Model:
    """Fit the region-topic model to `TAGGED` documents, whose texts have `text_bytes` in all."""
    count = settings.shards or shard_count(text_bytes)
    shards = _build_shards(tagged, count, settings.passage_words)
    problem = Problem(settings, candidates, merge_vocabularies(_news(shards)))
    chains = SparkChains(shards, problem)
    fitted = fit(chains, problem, tell)
    packed = packed_frame(tagged.sparkSession, chains.decode(fitted.report)).persist(
        StorageLevel.DISK_ONLY
    )
    tables = {table.name: unpack(packed, table.name, table.schema) for table in DECODED}
    return Model(problem, fitted, count, tables)


def shard_count(text_bytes: int) -> int:
    """A power of two, so that a growing corpus seldom changes it."""
    return 1 << max(0, math.ceil(math.log2(max(text_bytes, 1) / _SHARD_BYTES)))


class SparkChains:
    """Chains in an RDD. Each task holds several, since a task costs more than a small shard."""

    def __init__(self, shards: RDD[_Parcel], problem: Problem) -> None:
        self._parcels = shards
        self._problem = shards.context.broadcast(problem)

    def advance(self, step: Round, corpus: Report) -> Sequence[Report]:
        problem, shared = self._problem, self._parcels.context.broadcast(corpus)
        before = self._parcels
        after = before.mapPartitions(lambda parcels: _advance(parcels, problem, step, shared))
        self._parcels = after.persist(StorageLevel.MEMORY_AND_DISK)
        reports = _news(self._parcels)
        before.unpersist()
        shared.unpersist()  # The driver keeps it, so that a lost executor's rounds can be redone.
        return reports

    def decode(self, corpus: Report) -> RDD[tuple[str, bytes]]:
        problem, shared = self._problem, self._parcels.context.broadcast(corpus)

        def tables(parcel: _Parcel) -> Iterator[tuple[str, bytes]]:
            for name, table in decode(
                pickle.loads(parcel.state), problem.value, shared.value
            ).items():
                yield name, pack(table)

        return self._parcels.filter(lambda parcel: bool(parcel.state)).flatMap(tables)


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
    return rows.map(lambda row: _Parcel(*map(bytes, row))).persist(StorageLevel.MEMORY_AND_DISK)


def _tasks(documents: DataFrame) -> tuple[int, Column]:
    """How many tasks there are, and each document's. Shards are dealt out to even the loads."""
    sizes = documents.groupBy("shard").agg(f.sum(f.octet_length("text"))).collect()
    cores = documents.sparkSession.sparkContext.defaultParallelism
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
) -> Iterator[_Parcel]:
    reports = []
    for parcel in parcels:
        if parcel.state:
            state = pickle.loads(parcel.state)
            chain = start_chain(state, problem.value) if isinstance(state, Shard) else state
            chain, report = run_round(chain, problem.value, step, corpus.value)
            reports.append(report)
            yield _Parcel(pickle.dumps(chain), None)
    yield _Parcel(b"", pickle.dumps(merge_reports(reports, problem.value)))


def _news(parcels: RDD[_Parcel]) -> list[Any]:
    pickled = parcels.flatMap(lambda parcel: [parcel.news] if parcel.news else []).collect()
    return [pickle.loads(news) for news in pickled]
