"""The tables about documents, mentions and places, from the fitted model."""

from collections.abc import Mapping

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.corpus.metadata import metadata_columns
from toposcope.schema.corpus import DOCUMENTS
from toposcope.schema.geography import (
    DOCUMENT_LOCATIONS,
    DOUBTFUL_NAMES,
    MENTIONS,
    PLACES,
    TRACE,
)
from toposcope.stages.doubtful_names import doubtful_names
from toposcope.stages.sampling.distributed import Model
from toposcope.store.runs import Draft


def write_geography(
    draft: Draft, tagged: DataFrame, metadata: Mapping[str, str], model: Model
) -> tuple[DataFrame, pa.Table]:
    """Write the tables, and return `mentions` and `places`, the most mentioned place first."""
    tables = dict(model.tables)
    located = _documents(tagged, metadata, tables.pop(DOCUMENT_LOCATIONS.name))
    documents = draft.extend(DOCUMENTS.name, located)
    stored = {name: draft.extend(name, rows) for name, rows in tables.items()}
    places = _places(stored[MENTIONS.name])
    draft.write_arrow(PLACES.name, places)
    draft.write_arrow(DOUBTFUL_NAMES.name, doubtful_names(stored[MENTIONS.name], documents))
    trace = zip(TRACE.schema.names, zip(*model.fit.trace, strict=True), strict=True)
    draft.write_arrow(TRACE.name, TRACE.of(dict(trace)))
    return stored[MENTIONS.name], places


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
