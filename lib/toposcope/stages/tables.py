"""The tables about documents, mentions and places, from the fitted model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.schema import TABLES
from toposcope.schema.corpus import DOCUMENTS
from toposcope.schema.geography import (
    DOCUMENT_LOCATIONS,
    DOUBTFUL_NAMES,
    MENTIONS,
    PLACES,
    TRACE,
)
from toposcope.schema.geometry import with_points
from toposcope.spark.parquet import append_frame, load_frame
from toposcope.stages.doubtful_names import doubtful_names
from toposcope.stages.metadata import metadata_columns
from toposcope.stages.sampling.distributed import Model
from toposcope.stages.unchanged import UnchangedRows
from toposcope.store.points import add_points
from toposcope.store.runs import Draft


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
    has_points = name in TABLES and TABLES[name].has_points
    if isinstance(rows, pa.Table):
        draft.write_arrow(name, with_points(rows) if has_points else rows)
        return rows
    folder = draft.add_table(name)
    rows = copied.add_to(name, rows, folder) if copied else rows
    append_frame(rows, folder)
    if has_points:
        add_points(folder)
    return load_frame(rows.sparkSession, folder, rows.schema)


def _documents(tagged: DataFrame, metadata: Mapping[str, str], locations: DataFrame) -> DataFrame:
    own = metadata_columns(metadata, DOCUMENTS.schema.names)
    located = tagged.withColumn("lang", f.col("language")).join(locations, "doc_id", "left")
    return located.select(*DOCUMENTS.schema.names, *own)


def _places(mentions: DataFrame) -> pa.Table:
    own = "place_id", "mentions", "documents", "demonyms", "names"
    described = [f.min(name).alias(name) for name in PLACES.schema.names if name not in own]
    is_name = ~f.col("demonym") & ~f.col("listed")
    counted = (
        f.count_if(is_name).alias("mentions"),
        f.count_distinct(f.when(is_name, f.col("doc_id"))).alias("documents"),
        f.count_if(f.col("demonym") & ~f.col("listed")).alias("demonyms"),
    )
    placed = mentions.where(f.col("resolved_to") == "place")
    places = placed.groupBy("place_id").agg(*described, *counted).join(_names(placed), "place_id")
    rows = places.select(*PLACES.schema.names).toArrow()
    rows = rows.cast(PLACES.schema)
    return rows.sort_by([("mentions", "descending"), ("place_id", "ascending")])


def _names(mentions: DataFrame) -> DataFrame:
    """Each place's spellings, without their line breaks. One with only demonyms has none."""
    written = f.when(~f.col("demonym"), f.trim(f.regexp_replace("text", r"[\s_]+", " ")))
    spellings = mentions.groupBy("place_id", written.alias("written")).count()
    ranked = f.sort_array(f.collect_list(f.struct(-f.col("count"), "written")))
    return spellings.groupBy("place_id").agg(f.array_compact(ranked["written"]).alias("names"))


# Each table that follows from others: its schema, its function, and the tables that it takes.
DERIVED: list[tuple[Any, ...]] = [
    (PLACES, _places, MENTIONS),
    (DOUBTFUL_NAMES, doubtful_names, MENTIONS, DOCUMENTS),
]
