"""The tables about documents, mentions and places, from the fitted model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as f

from toposcope.schema.corpus import DOCUMENTS
from toposcope.schema.geography import (
    DOCUMENT_LOCATIONS,
    DOUBTFUL_NAMES,
    MENTIONS,
    PLACES,
    TRACE,
)
from toposcope.spark.parquet import save_frame
from toposcope.stages.metadata import metadata_columns
from toposcope.stages.sampling.distributed import Model
from toposcope.stages.unchanged import UnchangedRows
from toposcope.store.runs import Draft

_DOUBTFUL_BELOW = 0.6
_MOST_DOUBTFUL = 100_000


@dataclass(frozen=True)
class Geography:
    """Two of the tables as they are stored. The most mentioned place is first."""

    mentions: DataFrame
    places: pa.Table


def write_geography(
    draft: Draft,
    tagged: DataFrame,
    metadata: Mapping[str, str],
    model: Model,
    copied: UnchangedRows | None,
) -> Geography:
    """Write the model's tables with the `copied` rows, and then those that are `DERIVED`."""
    new = dict(model.tables)
    new = {DOCUMENTS.name: _documents(tagged, metadata, new.pop(DOCUMENT_LOCATIONS.name)), **new}
    stored = {name: write_table(draft, name, rows, copied) for name, rows in new.items()}
    for table, derive, *sources in DERIVED:
        rows = derive(*(stored[source.name] for source in sources))
        stored[table.name] = write_table(draft, table.name, rows)
    trace = zip(TRACE.schema.names, zip(*model.fit.trace, strict=True), strict=True)
    write_table(draft, TRACE.name, TRACE.of(dict(trace)))
    return Geography(stored[MENTIONS.name], stored[PLACES.name])


def write_table(
    draft: Draft, name: str, rows: DataFrame | pa.Table, copied: UnchangedRows | None = None
) -> Any:
    """Write a table of `rows` and the `copied` ones, and return it as it is stored."""
    if isinstance(rows, pa.Table):
        draft.write_arrow(name, rows)
        return rows
    folder = draft.add_table(name)
    return save_frame(copied.add_to(name, rows, folder) if copied else rows, folder)


def _documents(tagged: DataFrame, metadata: Mapping[str, str], locations: DataFrame) -> DataFrame:
    own = metadata_columns(metadata, DOCUMENTS.schema.names)
    located = tagged.withColumn("lang", f.col("language")).join(locations, "doc_id", "left")
    return located.select(*DOCUMENTS.schema.names, *own)


def _places(mentions: DataFrame) -> pa.Table:
    described = [f.min(name).alias(name) for name in PLACES.schema.names[1:-2]]
    counted = f.count("*").alias("mentions"), f.count_distinct("doc_id").alias("documents")
    places = mentions.where(f.col("resolved_to") == "place").groupBy("place_id")
    rows = places.agg(*described, *counted).toArrow().cast(PLACES.schema)
    return rows.sort_by([("mentions", "descending"), ("place_id", "ascending")])


def _doubtful_names(mentions: DataFrame) -> DataFrame:
    """Ranked by how many mentions a correction can be expected to give a place."""
    is_place = f.col("resolved_to") == "place"
    is_plain = ~f.col("demonym") & ~f.col("listed")
    doubtful = mentions.where(is_plain & (~is_place | (f.col("confidence") < _DOUBTFUL_BELOW)))
    written = f.trim(f.regexp_replace("text", r"[\s_]+", " "))
    answer = f.struct("resolved_to", "place_id", f.col("name").alias("place"), "lat", "lon")
    # Whole numbers add up the same in any order, so the ranks do not depend on the cores.
    confidence = f.round(f.col("confidence") * 1e6).cast("long")
    names = doubtful.groupBy(f.lower(written).alias("key")).agg(
        f.mode(written, deterministic=True).alias("name"),
        f.count("*").alias("mentions"),
        f.count_distinct("doc_id").alias("documents"),
        f.mode(answer, deterministic=True).alias("answer"),
        (f.sum(confidence) / f.count("*") / 1e6).alias("confidence"),
        f.mode("doc_id", deterministic=True).alias("doc_id"),
        f.sum(f.when(is_place, 1_000_000 - confidence).otherwise(1_000_000)).alias("doubt"),
    )
    order = f.desc("doubt"), f.asc("key")
    ranked = names.orderBy(*order).limit(_MOST_DOUBTFUL).select("*", "answer.*")
    ranked = ranked.withColumn("rank", f.row_number().over(Window.orderBy(*order)))
    return ranked.select(*DOUBTFUL_NAMES.schema.names)


# Each table that follows from others: its schema, its function, and the tables that it takes.
DERIVED: list[tuple[Any, ...]] = [
    (PLACES, _places, MENTIONS),
    (DOUBTFUL_NAMES, _doubtful_names, MENTIONS),
]
