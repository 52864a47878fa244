"""The join of a corpus's toponyms to the gazetteers, on Spark."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.dataset import Scanner
from pyspark.sql import DataFrame, SparkSession

from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import NAMED_ENTRY, Match
from toposcope.gazetteer.files import GazetteerFile
from toposcope.gazetteer.keys import name_keys, name_of
from toposcope.gazetteer.matching import MATCHED, match_embedded
from toposcope.gazetteer.variants import QUERY, queries_of
from toposcope.spark.arrow import Tables, map_batches, map_items
from toposcope.spark.shipping import Shipped, ship

_ALTERNATE = pa.schema([("place_id", pa.int64()), ("key", pa.string())])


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
        parts += _match_supplied(toponyms.sparkSession, queries, files, replace)
    return pa.concat_tables(part.select(MATCHED.names).cast(MATCHED) for part in parts)


def _match_supplied(
    spark: SparkSession, queries: pa.Table, files: Sequence[GazetteerFile], replace: bool
) -> Iterator[pa.Table]:
    def holding(content: str) -> list[GazetteerFile]:
        return [file for file in files if file.content == content]

    is_asked = pc.field("key").isin(queries["key"].unique())
    aliases = _read(spark, holding("alternate names"), _keyed, _ALTERNATE, is_asked)
    has_alias = pc.field("place_id").isin(aliases["place_id"].unique())
    dumped = _read(
        spark, holding("places"), GazetteerFile.tables, NAMED_ENTRY, is_asked | has_alias
    )
    # A scholar's table is small, and may be on the driver's disk alone.
    own = (table for file in holding("own places") for table in file.tables())
    entries = _with(pa.concat_tables([dumped, *own]), "supplied", True)
    yield entries.join(queries, "key", join_type="inner")
    if len(aliases):
        places = [entries.filter(pc.field("match") == int(Match.PRIMARY)).drop(["key", "match"])]
        if not replace:
            places.append(_with(embedded.entries().filter(has_alias), "supplied", False))
        asked = _with(aliases.join(queries, "key", join_type="inner"), "match", int(Match.ALIAS))
        yield from (part.join(asked, "place_id", join_type="inner") for part in places)


def _read(
    spark: SparkSession,
    files: Sequence[GazetteerFile],
    read: Callable[[GazetteerFile], Iterator[pa.Table]],
    schema: pa.Schema,
    wanted: pc.Expression,
) -> pa.Table:
    """The `wanted` rows. Each file is read by one task, to which it is sent from the driver's disk.

    They are picked in Arrow, since handing a dump to the JVM takes far longer than reading it.
    """

    def pick(sent: tuple[GazetteerFile, Shipped]) -> Tables:
        tables = read(dataclasses.replace(sent[0], path=sent[1].path()))
        batches = (batch for table in tables for batch in table.to_batches())
        scanner = Scanner.from_batches(batches, schema=schema, filter=wanted, use_threads=False)
        return [scanner.to_table()]

    if not files:
        return schema.empty_table()
    sent = [(file, ship(spark, file.path)) for file in files]
    return map_items(spark, sent, pick, schema).toArrow()


def _with(table: pa.Table, column: str, value: object) -> pa.Table:
    return table.append_column(column, pa.repeat(value, len(table)))


def _keyed(file: GazetteerFile) -> Iterator[pa.Table]:
    for table in file.tables():
        keys = name_keys(table["name"].combine_chunks())
        yield pa.table([table["place_id"], keys], schema=_ALTERNATE)


def _names(batch: pa.RecordBatch) -> list[str]:
    return sorted({name_of(text) for text in batch["text"].to_pylist()})
