"""The tables about documents, mentions and places, from the fitted model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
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
from toposcope.stages.doubtful_names import doubtful_names
from toposcope.stages.metadata import metadata_columns
from toposcope.stages.sampling.distributed import Model
from toposcope.stages.unchanged import UnchangedRows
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
    counts = "mentions", "documents", "demonyms"
    described = [f.min(name).alias(name) for name in PLACES.schema.names[1:] if name not in counts]
    is_name = ~f.col("demonym") & ~f.col("listed")
    counted = (
        f.count_if(is_name).alias("mentions"),
        f.count_distinct(f.when(is_name, f.col("doc_id"))).alias("documents"),
        f.count_if(f.col("demonym") & ~f.col("listed")).alias("demonyms"),
    )
    places = mentions.where(f.col("resolved_to") == "place").groupBy("place_id")
    rows = places.agg(*described, *counted).select(*PLACES.schema.names).toArrow()
    rows = rows.cast(PLACES.schema)
    return rows.sort_by([("mentions", "descending"), ("place_id", "ascending")])


# Each table that follows from others: its schema, its function, and the tables that it takes.
DERIVED: list[tuple[Any, ...]] = [
    (PLACES, _places, MENTIONS),
    (DOUBTFUL_NAMES, doubtful_names, MENTIONS, DOCUMENTS),
]
