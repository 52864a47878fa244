"""The index of the collection, and what a corpus does to each document in it. It holds no text."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as f

from toposcope.corpus.documents import DOCUMENT
from toposcope.corpus.metadata import KINDS, column_types, value_kinds
from toposcope.corpus.names import unmatched_note
from toposcope.files.locations import Location
from toposcope.spark.arrow import empty_frame, map_column, spark_schema
from toposcope.spark.parquet import load_frame, save_frame
from toposcope.stages.collection.files import DATAFRAME, Reading
from toposcope.stages.collection.matching import ORIGIN, is_named_by_file, match_documents, with_ids
from toposcope.store.cache import Result
from toposcope.store.plan import Changes, Inputs

# `absent` is true once a document's file has been read, or has gone, without it.
ENTRY = pa.schema(
    [
        *ORIGIN,
        *((name, pa.string()) for name in ("digest", "fingerprint", "id_column")),
        ("text_bytes", pa.int32()),
        ("columns", KINDS),
        ("absent", pa.bool_()),
    ]
)
# A document that was read is `added`, `changed`, `renamed`, `unchanged` or `superseded`. One that
# was not is `unchanged`, `unreadable` if its file or row failed, or else `absent` or `removed`.
_ROW = pa.schema([*ENTRY, ("key", pa.string()), ("change", pa.string()), ("known", pa.bool_())])

_LEFT_OUT = ("removed", "superseded")
_BROADCAST_IDS = 500_000


@dataclass(frozen=True)
class Index:
    """An `ENTRY` for each document, with its `change` in the run that wrote the index.

    `key` leads to the row that was read, and `known` says that its text was tagged already.
    """

    result: Result
    rows: DataFrame

    @classmethod
    def load(cls, spark: SparkSession, result: Result) -> Index:
        return cls(result, load_frame(spark, result.folder / "rows", spark_schema(_ROW)))

    @property
    def entries(self) -> DataFrame:
        return self.rows.where(~f.col("change").isin(*_LEFT_OUT)).select(*ENTRY.names)

    @property
    def changes(self) -> Changes:
        facts = self.result.facts
        return Changes(Counter(facts["counts"]), facts["changed_bytes"], facts["known"])

    @property
    def notes(self) -> list[str]:
        return self.result.facts["notes"]

    @property
    def id_columns(self) -> list[str]:
        """The user's columns that ids came from, where `documents` shows them."""
        return self.result.facts["id_columns"]

    def inputs(self, versions: Mapping[str, str]) -> Inputs:
        return Inputs(versions, *(self.result.facts[k] for k in ("size", "text_bytes", "metadata")))

    def other_ids(self) -> dict[tuple[str, str], str]:
        """By its file and the id that was read, the `doc_id` of each document where they differ."""
        rows = self.rows.where(_has_other_id() & (f.col("doc_id") != ""))
        return {(r[0], r[1]): r[2] for r in rows.select("source", "read_id", "doc_id").collect()}

    def stamps(self) -> dict[str, str]:
        """Those of the files that need not be read again."""
        return (self.result.folder / "stamps.json").read_json() or {}

    def documents(self, reading: Reading) -> DataFrame:
        """The `DOCUMENT` rows that were read, under their final ids."""
        read = _read(reading)
        if self.result.facts["other_ids"]:
            read = with_ids(read, self.rows.where(_has_other_id()).select("key", "doc_id"))
        return read.select(*DOCUMENT.names)

    def ids(self, *changes: str) -> DataFrame | None:
        """The `doc_id` of the documents with these changes, or None if there are none."""
        if not any(self.changes.counts[change] for change in changes):
            return None
        return self.small(self.rows.where(f.col("change").isin(*changes)).select("doc_id"))

    def small(self, rows: DataFrame) -> DataFrame:
        """With few edits, a join to their `rows` leaves the stored text unshuffled."""
        return f.broadcast(rows) if self.changes.edits <= _BROADCAST_IDS else rows


def write_index(
    folder: Location, stored: tuple[Index, DataFrame] | None, reading: Reading, sync: bool
) -> dict[str, Any]:
    """Compare what was read with the `stored` index and texts, and write the new index."""
    spark = reading.rows.sparkSession
    old = _with_file_state(stored[0].entries if stored else empty_frame(spark, ENTRY), reading)
    texts = stored[1] if stored else empty_frame(spark, DOCUMENT)
    with ExitStack() as cleanup:
        matched = match_documents(_read(reading), old, texts, sync, cleanup)
        new = with_ids(_read(reading), matched.ids).withColumn("digest", _digest())
        dropped = matched.ids.where(f.col("doc_id") == "").withColumn("change", f.lit("superseded"))
        rows = _compare(old, new, sync).unionByName(dropped, allowMissingColumns=True)
        facts = _facts(save_frame(rows.select(*_ROW.names), folder / "rows"))
    # An older version takes over if the newer one is removed, so its file is read every time.
    stamps = {
        name: stamp for name, stamp in reading.clean.items() if name not in matched.superseded
    }
    (folder / "stamps.json").write(json.dumps(stamps).encode())
    return facts | {"notes": _clash_note(matched.clashes)}


def write_first_index(folder: Location, spark: SparkSession, rows: Location) -> dict[str, Any]:
    """The index of a collection of version 0.1.0, which kept none beside its `rows`."""
    schema = spark_schema(pa.schema([*DOCUMENT, ENTRY.field("digest"), ENTRY.field("absent")]))
    constants = {
        "stamp": "",
        "modified": 0,
        "change": "unchanged",
        "known": False,
        "key": None,
        "id_column": None,
    }
    entries = load_frame(spark, rows, schema).withColumns(
        {name: f.lit(value) for name, value in constants.items()}
        | {"read_id": f.col("doc_id"), "path": f.col("source"), **_measures()}
        | {"columns": map_column(f.col("metadata"), _kinds, KINDS)}
    )
    typed = (f.col(field.name).cast(field.dataType) for field in spark_schema(_ROW))
    return _facts(save_frame(entries.select(*typed), folder / "rows")) | {"notes": []}


def _kinds(metadata: pa.Array) -> pa.Array:
    rows = ([tuple(entry.values()) for entry in row] for row in metadata.to_pylist())
    return pa.array(map(value_kinds, rows), KINDS)


def _read(reading: Reading) -> DataFrame:
    """The documents that were read, with the columns of `ORIGIN` and a `key`."""
    path = f.when(f.col("source") == DATAFRAME, DATAFRAME).otherwise(f.col("location"))
    key = f.concat_ws("#", "location", "position")
    columns = {"key": key, "read_id": f.col("doc_id"), "path": path, **_measures()}
    return reading.rows.where(f.col("reason").isNull()).withColumns(columns)


def _measures() -> dict[str, Column]:
    return {
        "text_hash": f.xxhash64("text"),
        "metadata_hash": f.xxhash64("title", "metadata"),
        "text_bytes": f.octet_length("text"),
    }


def _digest() -> Column:
    """Of all that the tables show of a document. `fingerprint` covers its text."""
    return f.md5(f.to_json(f.struct(*(n for n in DOCUMENT.names if n not in ("source", "text")))))


def _with_file_state(entries: DataFrame, reading: Reading) -> DataFrame:
    """Add `unread`: its file is as it was; `failed`: it could not be read; `present`: either."""
    spark = entries.sparkSession
    unread = spark.createDataFrame(pa.table({"source": pa.array(reading.unread, pa.string())}))
    entries = entries.join(f.broadcast(unread.withColumn("unread", f.lit(True))), "source", "left")
    entries = entries.fillna({"unread": False})
    if any(problem["count"] for problem in reading.problems.values()):
        entries = entries.join(_failed(entries, reading), "doc_id", "left").fillna(
            {"failed": False}
        )
    else:
        entries = entries.withColumn("failed", f.lit(False))
    is_unread = f.col("unread") & ~f.col("absent")
    return entries.withColumns({"unread": is_unread, "present": is_unread | f.col("failed")})


def _failed(entries: DataFrame, reading: Reading) -> DataFrame:
    """A document fails with its row, its file, or its own member of an archive."""
    names = reading.rows.where(f.col("reason").isNotNull()).select(f.col("doc_id").alias("name"))
    paths = pa.table({"name": pa.array(reading.failed, pa.string())})
    names = names.unionByName(entries.sparkSession.createDataFrame(paths))
    parts = f.split("read_id", "(?=[/#])")
    holders = f.transform(parts, lambda _, at: f.array_join(f.slice(parts, 1, at + 1), ""))
    own = f.when(is_named_by_file(), holders).otherwise(f.array("read_id"))
    named = entries.select("doc_id", f.explode(own).alias("name")).join(names, "name", "left_semi")
    unsure = entries.where(~is_named_by_file() & f.col("source").isin(reading.unsure))
    ids = named.select("doc_id").union(unsure.select("doc_id"))
    return ids.distinct().withColumn("failed", f.lit(True))


def _compare(old: DataFrame, new: DataFrame, sync: bool) -> DataFrame:
    tagged = old.select("fingerprint", f.lit(True).alias("known")).distinct()
    new = new.withColumn("absent", f.lit(False)).join(tagged, "fingerprint", "left")
    was, now = (f.struct(*ENTRY.names).alias(side) for side in ("was", "now"))
    old, new = (
        old.select("doc_id", was, "unread", "failed"),
        new.select("doc_id", now, "key", "known"),
    )
    was_read = f.col("key").isNotNull()
    is_renamed = (f.col("now.source") != f.col("was.source")) & (
        f.col("now.read_id") != f.col("was.read_id")
    )
    change = (
        f.when(f.col("was").isNull(), "added")
        .when(f.col("now.digest") != f.col("was.digest"), "changed")
        .when(is_renamed, "renamed")
        .when(was_read | f.col("unread"), "unchanged")
        .when(f.col("failed"), "unreadable")
        .otherwise("removed" if sync else "absent")
    )
    known = change.isin("added", "changed") & f.col("known").isNotNull()
    both = old.join(new, "doc_id", "full").select(
        f.coalesce("now", "was").alias("entry"), "key", change.alias("change"), known.alias("known")
    )
    is_absent = f.col("absent") | (f.col("change") == "absent")
    return both.select("entry.*", "key", "change", "known").withColumn("absent", is_absent)


def _has_other_id() -> Column:
    return f.col("key").isNotNull() & ~f.col("doc_id").eqNullSafe(f.col("read_id"))


def _facts(rows: DataFrame) -> dict[str, Any]:
    groups = (
        rows.groupBy("change")
        .agg(
            f.count("*").alias("size"),
            f.count_if("known").alias("known"),
            f.count_if(_has_other_id()).alias("other_ids"),
            f.sum("text_bytes").alias("bytes"),
            f.array_distinct(f.flatten(f.collect_set("columns"))).alias("kinds"),
            f.collect_set("id_column").alias("id_columns"),
            f.max(f.col("id_column").isNotNull() & (f.col("doc_id") != f.col("read_id"))).alias(
                "marked"
            ),
        )
        .collect()
    )
    kept = [group for group in groups if group.change not in _LEFT_OUT]
    types = column_types(tuple(kind) for group in kept for kind in group.kinds)
    id_columns = {name for group in kept for name in group.id_columns}
    if not any(group.marked for group in kept):  # A mere copy of `doc_id` would say nothing.
        copies = {
            name for name in id_columns if (name.lower(), types[name]) == ("doc_id", "string")
        }
        types = {name: kind for name, kind in types.items() if name not in copies}
    return {
        "counts": {group.change: group.size for group in groups},
        "known": sum(group.known for group in groups),
        "other_ids": sum(group.other_ids for group in groups),
        "size": sum(group.size for group in kept),
        "text_bytes": sum(group.bytes for group in kept),
        "changed_bytes": sum(group.bytes for group in kept if group.change in ("added", "changed")),
        "metadata": types,
        "id_columns": sorted(id_columns & types.keys()),
    }


def _clash_note(clashes: Mapping[str, str]) -> list[str]:
    what = "documents whose id belongs to another text, so that both are kept"
    return unmatched_note(what, {f"{doc_id} in {name}": () for doc_id, name in clashes.items()})
