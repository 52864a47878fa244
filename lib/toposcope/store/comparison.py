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
from toposcope.corpus.names import unmatched_note
from toposcope.files.locations import Location
from toposcope.spark.arrow import empty_frame, spark_schema
from toposcope.spark.parquet import load_frame, save_frame
from toposcope.store.intake import DATAFRAME, Intake
from toposcope.store.matching import ORIGIN, is_named_by_file, match_documents, with_ids
from toposcope.store.stages import Result

# `absent` is true once a document's file has been read, or has gone, without it.
ENTRY = pa.schema(
    [*ORIGIN, ("digest", pa.string()), ("fingerprint", pa.string()), ("absent", pa.bool_())]
)
# A document that was read is `added`, `changed`, `renamed`, `unchanged` or `superseded`. One that
# was not is `unchanged`, `unreadable` if its file or row failed, or else `absent` or `removed`.
_ROW = pa.schema([*ENTRY, ("key", pa.string()), ("change", pa.string()), ("known", pa.bool_())])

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
        return self.rows.where(~f.col("change").isin("removed", "superseded")).select(*ENTRY.names)

    @property
    def counts(self) -> Counter[str]:
        """How many documents have each `change`."""
        return Counter(self.result.facts["counts"])

    @property
    def edits(self) -> int:
        return sum(self.counts[change] for change in ("added", "changed", "removed"))

    @property
    def known(self) -> int:
        return self.result.facts["known"]

    def stamps(self) -> dict[str, str]:
        """Those of the files that need not be read again."""
        return (self.result.folder / "stamps.json").read_json() or {}

    def documents(self, intake: Intake) -> DataFrame:
        """The `DOCUMENT` rows that were read, under their final ids."""
        read = _read(intake)
        if self.result.facts["other_ids"]:
            read = with_ids(read, self.rows.where(_has_other_id()).select("key", "doc_id"))
        return read.select(*DOCUMENT.names)

    def ids(self, *changes: str) -> DataFrame | None:
        """The `doc_id` of the documents with these changes, or None if there are none."""
        if not any(self.counts[change] for change in changes):
            return None
        return self.small(self.rows.where(f.col("change").isin(*changes)).select("doc_id"))

    def small(self, rows: DataFrame) -> DataFrame:
        """With few edits, a join to their `rows` leaves the stored text unshuffled."""
        return f.broadcast(rows) if self.edits <= _BROADCAST_IDS else rows


def write_index(
    folder: Location, stored: tuple[Index, DataFrame] | None, intake: Intake, sync: bool
) -> dict[str, Any]:
    """Compare what was read with the `stored` index and texts, and write the new index."""
    spark = intake.rows.sparkSession
    old = _with_file_state(stored[0].entries if stored else empty_frame(spark, ENTRY), intake)
    texts = stored[1] if stored else empty_frame(spark, DOCUMENT)
    with ExitStack() as closing:
        matched = match_documents(_read(intake), old, texts, sync, closing)
        new = with_ids(_read(intake), matched.ids).withColumn("digest", _digest())
        dropped = matched.ids.where(f.col("doc_id") == "").withColumn("change", f.lit("superseded"))
        rows = _compare(old, new, sync).unionByName(dropped, allowMissingColumns=True)
        facts = _facts(save_frame(rows.select(*_ROW.names), folder / "rows"))
    # An older version takes over if the newer one is removed, so its file is read every time.
    stamps = {name: stamp for name, stamp in intake.clean.items() if name not in matched.superseded}
    (folder / "stamps.json").write(json.dumps(stamps).encode())
    return facts | {"notes": _clash_note(matched.clashes)}


def write_first_index(folder: Location, spark: SparkSession, rows: Location) -> dict[str, Any]:
    """The index of a collection of version 0.1.0, which kept none beside its `rows`."""
    schema = spark_schema(pa.schema([*DOCUMENT, ENTRY.field("digest"), ENTRY.field("absent")]))
    constants = {"stamp": "", "modified": 0, "change": "unchanged", "known": False}
    entries = load_frame(spark, rows, schema).withColumns(
        {name: f.lit(value) for name, value in constants.items()}
        | {"read_id": f.col("doc_id"), "path": f.col("source"), "key": f.lit(None), **_hashes()}
    )
    typed = (f.col(field.name).cast(field.dataType) for field in spark_schema(_ROW))
    return _facts(save_frame(entries.select(*typed), folder / "rows")) | {"notes": []}


def _read(intake: Intake) -> DataFrame:
    """The documents that were read, with the columns of `ORIGIN` and a `key`."""
    path = f.when(f.col("source") == DATAFRAME, DATAFRAME).otherwise(f.col("location"))
    key = f.concat_ws("#", "location", "position")
    columns = {"key": key, "read_id": f.col("doc_id"), "path": path, **_hashes()}
    return intake.rows.where(f.col("reason").isNull()).withColumns(columns)


def _hashes() -> dict[str, Column]:
    return {"text_hash": f.xxhash64("text"), "metadata_hash": f.xxhash64("title", "metadata")}


def _digest() -> Column:
    """Of all that the tables show of a document. `fingerprint` covers its text."""
    return f.md5(f.to_json(f.struct(*(n for n in DOCUMENT.names if n not in ("source", "text")))))


def _with_file_state(entries: DataFrame, intake: Intake) -> DataFrame:
    """Add `unread`: its file is as it was; `failed`: it could not be read; `present`: either."""
    spark = entries.sparkSession
    unread = spark.createDataFrame(pa.table({"source": pa.array(intake.unread, pa.string())}))
    entries = entries.join(f.broadcast(unread.withColumn("unread", f.lit(True))), "source", "left")
    entries = entries.fillna({"unread": False})
    if any(problem["count"] for problem in intake.problems.values()):
        entries = entries.join(_failed(entries, intake), "doc_id", "left").fillna({"failed": False})
    else:
        entries = entries.withColumn("failed", f.lit(False))
    is_unread = f.col("unread") & ~f.col("absent")
    return entries.withColumns({"unread": is_unread, "present": is_unread | f.col("failed")})


def _failed(entries: DataFrame, intake: Intake) -> DataFrame:
    """A document fails with its row, its file, or its own member of an archive."""
    names = intake.rows.where(f.col("reason").isNotNull()).select(f.col("doc_id").alias("name"))
    paths = pa.table({"name": pa.array(intake.failed, pa.string())})
    names = names.unionByName(entries.sparkSession.createDataFrame(paths))
    parts = f.split("read_id", "(?=[/#])")
    holders = f.transform(parts, lambda _, at: f.array_join(f.slice(parts, 1, at + 1), ""))
    own = f.when(is_named_by_file(), holders).otherwise(f.array("read_id"))
    named = entries.select("doc_id", f.explode(own).alias("name")).join(names, "name", "left_semi")
    unsure = entries.where(~is_named_by_file() & f.col("source").isin(intake.unsure))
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
    counted = f.count("*"), f.count_if("known"), f.count_if(_has_other_id())
    groups = rows.groupBy("change").agg(*counted).collect()
    return {
        "counts": {group[0]: group[1] for group in groups},
        "known": sum(group[2] for group in groups),
        "other_ids": sum(group[3] for group in groups),
    }


def _clash_note(clashes: Mapping[str, str]) -> list[str]:
    what = "documents whose id belongs to another text, so that both are kept"
    return unmatched_note(what, {f"{doc_id} in {name}": () for doc_id, name in clashes.items()})
