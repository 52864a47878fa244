"""Dealing a DataFrame's documents out to shards, and the shards to tasks."""

import math
import pickle
from collections.abc import Iterable, Iterator

import pyarrow as pa
from pyspark import RDD
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from toposcope.core.packing import pack_evenly
from toposcope.resolver.shards import HOME, PREVIOUS, SHARD_COLUMNS, Shard, build_shard
from toposcope.spark.pickles import keep
from toposcope.spark.session import cores_of

SHARD_BYTES = 18_000_000  # About three million words.

_TASK_BYTES = 600_000_000


def shard_count(text_bytes: int) -> int:
    """A power of two, so that a growing corpus seldom changes it."""
    return 1 << max(0, math.ceil(math.log2(max(text_bytes, 1) / SHARD_BYTES)))


def stated_home() -> Column:
    """The user's column `home`, in any letter case."""
    stated = f.filter("metadata", lambda entry: f.lower(f.trim(entry["name"])) == HOME)
    return f.get(stated, 0)["value"].alias(HOME)


def shard_rows(tagged: DataFrame, answers: DataFrame | None) -> DataFrame:
    """What a shard is built from. `answers` are the earlier `mentions` of some of the documents."""
    rows = tagged.select(*SHARD_COLUMNS, stated_home())
    if not answers:
        return rows
    listed = f.sort_array(f.collect_list(f.struct("start_char", "end_char", "place_id")))
    return rows.join(
        answers.groupBy("doc_id").agg(listed["place_id"].alias(PREVIOUS)), "doc_id", "left"
    )


def build_shards(
    tagged: DataFrame, answers: DataFrame | None, count: int, passage_words: int
) -> RDD[Shard]:
    """Each task holds several shards, since a task costs more than a small shard."""
    shard = f.pmod(f.xxhash64("doc_id"), f.lit(count))
    tasks, task = _tasks(tagged.withColumn("shard", shard))
    documents = shard_rows(tagged, answers).withColumn("shard", shard)
    grouped = documents.repartitionById(tasks, task).sortWithinPartitions("shard")

    def build(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for number, rows in _by_shard(batches):
            built = build_shard(number, rows, passage_words)
            yield pa.record_batch({"shard": [pickle.dumps(built)]})

    return keep(grouped.mapInArrow(build, "shard binary").rdd.map(lambda row: pickle.loads(row[0])))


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
