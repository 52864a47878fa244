"""The reading stage: files to a DataFrame of documents and rejects."""

from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as f

from toposcope.corpus.documents import DOCUMENT, READ, Document, Reject, read_batch
from toposcope.corpus.files import CorpusFile
from toposcope.corpus.formats import read_stream
from toposcope.corpus.settings import CorpusSettings
from toposcope.packing import pack_evenly
from toposcope.spark.arrow import map_items

_BATCH_CHARACTERS = 4 << 20
_ROW_COST = 500  # In characters: what a row or a file costs apart from its text.
_TASK_BYTES = 256 << 20


def read_corpus(
    spark: SparkSession, files: Sequence[CorpusFile], settings: CorpusSettings
) -> DataFrame:
    """`READ` rows, in which no two documents have the same id."""
    sizes = [file.size + _ROW_COST for file in files]
    tasks = max(spark.sparkContext.defaultParallelism, sum(sizes) // _TASK_BYTES)
    groups = [[files[position] for position in group] for group in pack_evenly(sizes, tasks)]
    return _reject_duplicates(map_items(spark, groups, partial(_read, settings=settings), READ))


def documents_of(read: DataFrame) -> DataFrame:
    return read.where(f.col("reason").isNull()).select(*DOCUMENT.names)


def rejects_of(read: DataFrame) -> DataFrame:
    return read.where(f.col("reason").isNotNull() & ~f.col("skipped")).select("source", "reason")


def skipped_of(read: DataFrame) -> DataFrame:
    return read.where("skipped").select("source", "reason")


def _read(files: list[CorpusFile], settings: CorpusSettings) -> Iterator[pa.RecordBatch]:
    items: list[tuple[str, Document | Reject]] = []
    characters = 0
    for file in files:
        for item in read_stream(file.open, file.name, settings):
            items.append((file.name, item))
            characters += _ROW_COST + (len(item.text) if isinstance(item, Document) else 0)
            if characters >= _BATCH_CHARACTERS:
                yield read_batch(items)
                items, characters = [], 0
    yield read_batch(items)


def _reject_duplicates(read: DataFrame) -> DataFrame:
    """Of the documents that share an id, keep the first by file name and reject the others."""
    same_id = Window.partitionBy(f.coalesce("doc_id", "source")).orderBy(
        f.col("reason").asc_nulls_first(), "source", "fingerprint"
    )
    is_repeat = f.col("doc_id").isNotNull() & (f.row_number().over(same_id) > 1)
    reason = f.format_string(
        "duplicate doc_id '%s': the document in %s has it",
        "doc_id",
        f.first("source").over(same_id),
    )
    return read.withColumn("reason", f.when(is_repeat, reason).otherwise(f.col("reason")))
