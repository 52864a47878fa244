"""The join of a corpus's toponyms to the gazetteers, on Spark."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from functools import reduce

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import ENTRY, NAMED_ENTRY, Match
from toposcope.gazetteer.files import GazetteerFile
from toposcope.gazetteer.keys import name_keys, name_of
from toposcope.gazetteer.matching import MATCHED, match_embedded
from toposcope.gazetteer.variants import QUERY, queries_of
from toposcope.spark.arrow import Tables, map_batches, map_items
from toposcope.spark.shipping import ship

_ALTERNATE = pa.schema([("place_id", pa.int64()), ("key", pa.string())])


def join_gazetteers(
    toponyms: DataFrame, files: Sequence[GazetteerFile], replace: bool
) -> DataFrame:
    """The `MATCHED` rows of every distinct `text` of the toponyms.

    Each executor has the embedded gazetteer, so that side of the join needs no shuffle. The user's
    dumps stream past the corpus's keys, and only the rows that match are kept.
    """
    written = toponyms.select("text").distinct()
    parts = []
    if not replace:
        parts.append(map_batches(written, lambda batch: [match_embedded(_names(batch))], MATCHED))
    if files:
        queries = map_batches(written, lambda batch: [queries_of(_names(batch))], QUERY)
        parts.append(_match_supplied(f.broadcast(queries), files, replace))
    return reduce(DataFrame.unionByName, parts)


def _match_supplied(queries: DataFrame, files: Sequence[GazetteerFile], replace: bool) -> DataFrame:
    spark = queries.sparkSession
    dumps = [file for file in files if file.content == "places"]
    entries = _read(spark, dumps, GazetteerFile.tables, NAMED_ENTRY)
    # A scholar's table is small, and may be on the driver's disk alone.
    for file in (file for file in files if file.content == "own places"):
        entries = entries.unionByName(spark.createDataFrame(pa.concat_tables(file.tables())))
    entries = entries.withColumn("supplied", f.lit(True))
    matched = entries.join(queries, "key", "inner")
    if alternates := [file for file in files if file.content == "alternate names"]:
        aliases = _read(spark, alternates, _keyed, _ALTERNATE).join(queries, "key", "inner")
        places = _places(spark, entries, replace).join(f.broadcast(aliases), "place_id", "inner")
        matched = matched.unionByName(places.withColumn("match", f.lit(int(Match.ALIAS))))
    return matched.withColumn("match", f.col("match").cast("byte")).select(*MATCHED.names)


def _read(
    spark: SparkSession,
    files: Sequence[GazetteerFile],
    read: Callable[[GazetteerFile], Tables],
    schema: pa.Schema,
) -> DataFrame:
    """Each file is read by one task, to which it is sent from the driver's disk."""
    sent = [(file, ship(spark, file.path)) for file in files]
    return map_items(
        spark, sent, lambda pair: read(dataclasses.replace(pair[0], path=pair[1].path())), schema
    )


def _places(spark: SparkSession, entries: DataFrame, replace: bool) -> DataFrame:
    """The places that alternate names may belong to."""
    places = entries.where(f.col("match") == int(Match.PRIMARY)).select(*ENTRY.names, "supplied")
    if replace:
        return places
    own = map_items(spark, [None], lambda _: [embedded.entries()], ENTRY)
    return places.unionByName(own.withColumn("supplied", f.lit(False)))


def _keyed(file: GazetteerFile) -> Iterator[pa.Table]:
    for table in file.tables():
        keys = name_keys(table["name"].combine_chunks())
        yield pa.table([table["place_id"], keys], schema=_ALTERNATE)


def _names(batch: pa.RecordBatch) -> list[str]:
    return sorted({name_of(text) for text in batch["text"].to_pylist()})
