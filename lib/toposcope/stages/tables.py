"""The tables about documents, mentions and places, from the fitted model."""

from collections.abc import Mapping

import pyarrow as pa
from pyspark.sql import DataFrame, Window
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
from toposcope.stages.sampling.distributed import Model
from toposcope.store.runs import Draft

_DOUBTFUL_BELOW = 0.6
_MOST_DOUBTFUL = 100_000


def write_geography(
    draft: Draft, tagged: DataFrame, metadata: Mapping[str, str], model: Model
) -> tuple[DataFrame, pa.Table]:
    """Write the tables, and return `mentions` and `places`, the most mentioned place first."""
    tables = dict(model.tables)
    draft.extend(DOCUMENTS.name, _documents(tagged, metadata, tables.pop(DOCUMENT_LOCATIONS.name)))
    stored = {name: draft.extend(name, rows) for name, rows in tables.items()}
    places = _places(stored[MENTIONS.name])
    draft.write_arrow(PLACES.name, places)
    draft.write(DOUBTFUL_NAMES.name, _doubtful_names(stored[MENTIONS.name]))
    trace = zip(TRACE.schema.names, zip(*model.fit.trace, strict=True), strict=True)
    draft.write_arrow(TRACE.name, TRACE.of(dict(trace)))
    return stored[MENTIONS.name], places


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
