"""The user's own columns of `documents`, from the values that are stored as text."""

from collections.abc import Iterable, Mapping, Sequence

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from toposcope.corpus.dates import parse_date
from toposcope.spark.arrow import map_column
from toposcope.stages.collection.matching import is_named_by_file


def with_given_ids(documents: DataFrame, entries: DataFrame, names: Sequence[str]) -> DataFrame:
    """Add each document's id to its `metadata` as it was given, from the index's `entries`.

    `names` are the columns that ids came from. Version 0.1.0 did not record a document's.
    """
    if not names:
        return documents
    guess = f.when(
        ~is_named_by_file() & (f.col("stamp") == ""), names[0] if len(names) == 1 else None
    )
    name = f.coalesce("id_column", guess).alias("name")
    entry = f.struct(name, f.lit("string").alias("type"), f.col("read_id").alias("value"))
    documents = documents.join(entries.select("doc_id", entry.alias("given_id")), "doc_id", "left")
    return documents.withColumn("metadata", f.array_append("metadata", f.col("given_id")))


def metadata_columns(types: Mapping[str, str], taken: Iterable[str]) -> list[Column]:
    """One typed column for each name. A name that is taken gets `meta_` before it."""
    columns, used = [], {name.lower() for name in taken}
    # A column that is really called meta_lat keeps its name; the user's `lat` gives way.
    for name in sorted(types, key=lambda name: name.lower() in used):
        label = name
        while not label or label.lower() in used:  # Spark and DuckDB ignore case in names.
            label = f"meta_{label}"
        used.add(label.lower())
        columns.append(_typed(name, types[name]).alias(label))
    return columns


def _typed(name: str, kind: str) -> Column:
    value = f.get(f.filter("metadata", lambda entry: entry["name"] == name), 0)["value"]
    kind, _, order = kind.partition(" ")

    def as_iso(texts: pa.Array) -> pa.Array:
        dates = (text and parse_date(text, order == "dmy") for text in texts.to_pylist())
        return pa.array([date.isoformat() if date else None for date in dates], pa.string())

    if order:
        value = map_column(value, as_iso, pa.string())
    return f.from_json(value, kind) if kind.startswith("array") else value.try_cast(kind)
