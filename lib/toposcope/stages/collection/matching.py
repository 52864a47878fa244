"""Applying the rule of identity on Spark. Only the documents that need a decision reach it."""

from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, fields, replace
from functools import reduce
from operator import or_
from typing import Any

import pyarrow as pa
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as f

from toposcope.spark.arrow import map_batches
from toposcope.store.identity import Version, identify
from toposcope.store.sketches import SKETCHED_CHARACTERS, sketch_of

# Where each stored document was last read from. The columns are those of a `Version`.
ORIGIN = pa.schema(
    [
        *((name, pa.string()) for name in ("doc_id", "read_id", "source", "path", "stamp")),
        *((name, pa.int64()) for name in ("modified", "text_hash", "metadata_hash")),
    ]
)

_SAME = ["read_id", "path", "text_hash", "metadata_hash"]
_SKETCH = pa.schema([("key", pa.string()), ("sketch", pa.binary())])


@dataclass(frozen=True)
class Matched:
    """`ids` has the `key` and `doc_id` of the incoming documents whose id is not as read."""

    ids: DataFrame
    superseded: Mapping[str, int]  # How many versions, by the name of their file.
    clashes: Mapping[str, str]  # The new ids of texts whose own id was taken, with their files.


def match_documents(
    incoming: DataFrame, origins: DataFrame, stored_texts: DataFrame, sync: bool, cleanup: ExitStack
) -> Matched:
    """`incoming` has the columns of `DOCUMENT` and `ORIGIN`, a `key` and a `position`.

    `origins` are the stored documents' `ORIGIN` rows, with `present` as in a `Version`.
    """
    new = incoming.select("key", "position", *ORIGIN.names[1:], f.lit(False).alias("present"))
    new = new.withColumn("shared", f.count("*").over(Window.partitionBy("read_id")) > 1)
    same = origins.groupBy(*_SAME).agg(f.min("doc_id").alias("doc_id"))
    new = new.join(same, _SAME, "left")
    new = new.withColumn("doc_id", f.when(~f.col("shared"), f.col("doc_id"))).persist()
    cleanup.callback(new.unpersist)
    settled = new.where(f.col("doc_id").isNotNull())
    rows = _undecided(new.where(f.col("doc_id").isNull()), origins, settled).toArrow().to_pylist()
    ids = settled.where(f.col("doc_id") != f.col("read_id")).select("key", "doc_id")
    if not rows:
        return Matched(ids, {}, {})
    sides = {side: [row for row in rows if row["side"] == side] for side in ("old", "new", "taken")}
    stored = _versions(sides["old"], stored_texts.withColumnRenamed("doc_id", "key"))
    read = _versions(sides["new"], incoming)
    unchanged: dict[str, int] = dict(settled.groupBy("path").count().collect()) if stored else {}
    found = identify(stored, read, sync, unchanged, {row["key"] for row in sides["taken"]})
    other = {v.key: i for v in read if (i := found.doc_ids.get(v.key, "")) != v.read_id}
    if other:
        decided = pa.table({"key": list(other), "doc_id": list(other.values())})
        ids = ids.unionByName(incoming.sparkSession.createDataFrame(decided))
    return Matched(
        ids,
        Counter(version.source for version in found.superseded),
        {found.doc_ids[version.key]: version.source for version in found.clashes},
    )


def _undecided(new: DataFrame, origins: DataFrame, settled: DataFrame) -> DataFrame:
    """The incoming and stored documents that share an id, a text or a file's name, with `side`."""
    marked = f.format_string("%s~%08x", "read_id", f.col("text_hash").bitwiseAND(0xFFFFFFFF))
    new = new.withColumn("clue", f.explode(f.array(*_clues(), "read_id", marked)))
    is_row = is_named_by_file() & f.col("read_id").rlike(r"#\d+$")
    old_id = f.regexp_replace("doc_id", r"(~[0-9a-f]{8})-\d+$", "$1")
    own_id = f.when(~is_row | (f.col("stamp") == f.col("new_stamp")), f.col("read_id"))
    stamps = new.groupBy("path").agg(f.max("stamp").alias("new_stamp"))
    old = origins.join(stamps, "path", "left")
    old = old.withColumn("clue", f.explode(f.array(*_clues(), old_id, own_id)))
    old = old.join(new, "clue", "left_semi")
    linked = new.join(old.select("clue", f.lit(True).alias("linked")).distinct(), "clue", "left")
    read = linked.where(f.col("shared") | f.col("linked")).withColumn("side", f.lit("new"))
    old = old.join(settled.select("doc_id", f.lit("taken").alias("side")), "doc_id", "left")
    old = old.withColumns({"key": f.col("doc_id"), "position": f.lit(0)}).fillna({"side": "old"})
    names = ["side", *(field.name for field in fields(Version) if field.name != "sketch")]
    return read.select(*names).unionByName(old.select(*names)).distinct()


def _clues() -> list[Column]:
    """What a document keeps when it moves: its text, or its file's own name and its id there."""
    name = f.substring_index("source", "/", -1)
    within = f.substr("read_id", f.length("source") + 1)
    is_file = is_named_by_file() & ~f.col("read_id").rlike(r"#\d+$")
    return [f.col("text_hash").cast("string"), f.when(is_file, f.concat(name, within))]


def is_named_by_file() -> Column:
    """Whether a document has no given id."""
    starts = (f.concat("source", f.lit(joint)) for joint in "/#")
    return reduce(or_, map(f.concat("read_id", f.lit("/")).startswith, starts))


def _versions(rows: list[dict[str, Any]], texts: DataFrame) -> list[Version]:
    """The rows as versions, with the sketches of those among `texts` that have ids."""
    versions = [Version(**{k: v for k, v in row.items() if k != "side"}) for row in rows]
    keys = [version.key for version in versions if version.kind != "row"]
    if not keys:
        return versions
    wanted = f.broadcast(texts.sparkSession.createDataFrame(pa.table({"key": keys})))
    starts = texts.join(wanted, "key", "left_semi")
    starts = starts.select("key", f.substring("text", 1, SKETCHED_CHARACTERS).alias("text"))
    found = map_batches(starts, _sketches, _SKETCH).toArrow().to_pydict()
    sketches = dict(zip(found["key"], found["sketch"], strict=True))
    return [replace(v, sketch=sketches.get(v.key, v.sketch)) for v in versions]


def _sketches(batch: pa.RecordBatch) -> list[pa.Table]:
    sketches = [sketch_of(text) for text in batch["text"].to_pylist()]
    return [pa.table([batch["key"], sketches], schema=_SKETCH)]


def with_ids(incoming: DataFrame, ids: DataFrame) -> DataFrame:
    """The documents under their final ids. A superseded one has an empty id, and is dropped."""
    rows = incoming.join(f.broadcast(ids.withColumnRenamed("doc_id", "new_id")), "key", "left")
    rows = rows.withColumn("doc_id", f.coalesce("new_id", "doc_id")).drop("new_id")
    return rows.where(f.col("doc_id") != "")
