"""The join of a corpus's toponyms to the gazetteers, on Spark."""

import dataclasses
from collections.abc import Sequence
from functools import partial

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession

from toposcope.gazetteer.files import GazetteerFile
from toposcope.gazetteer.keys import name_of
from toposcope.gazetteer.matching import MATCHED, match_embedded
from toposcope.gazetteer.supplied import ReadFile, concat_matched, match_supplied, wanted_rows
from toposcope.gazetteer.variants import QUERY, queries_of
from toposcope.spark.arrow import Tables, map_batches, map_items
from toposcope.spark.shipping import Shipped, ship


def join_gazetteers(toponyms: DataFrame, files: Sequence[GazetteerFile], replace: bool) -> pa.Table:
    """The `MATCHED` rows of every distinct `text` of the toponyms.

    Each executor has the embedded gazetteer, so that side of the join needs no shuffle. The user's
    dumps stream past the corpus's keys, and only the rows that match are kept.
    """
    written = toponyms.select("text").distinct()
    parts = []
    if not replace:
        matched = map_batches(written, lambda batch: [match_embedded(_names(batch))], MATCHED)
        parts.append(matched.toArrow())
    if files:
        queries = map_batches(written, lambda batch: [queries_of(_names(batch))], QUERY).toArrow()
        parts += match_supplied(queries, files, replace, partial(_read, toponyms.sparkSession))
    return concat_matched(parts)


def _read(
    spark: SparkSession,
    files: Sequence[GazetteerFile],
    read: ReadFile,
    schema: pa.Schema,
    wanted: pc.Expression,
) -> pa.Table:
    """The `wanted` rows. Each file is read by one task, to which it is sent from the driver's disk.

    They are picked in Arrow, since handing a dump to the JVM takes far longer than reading it.
    """

    def pick(sent: tuple[GazetteerFile, Shipped]) -> Tables:
        tables = read(dataclasses.replace(sent[0], path=sent[1].path()))
        return [wanted_rows(tables, schema, wanted)]

    if not files:
        return schema.empty_table()
    sent = [(file, ship(spark, file.path)) for file in files]
    return map_items(spark, sent, pick, schema).toArrow()


def _names(batch: pa.RecordBatch) -> list[str]:
    return sorted({name_of(text) for text in batch["text"].to_pylist()})
