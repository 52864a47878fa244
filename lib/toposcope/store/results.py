"""The tables about documents, mentions and places, from the fitted model."""

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.corpus.metadata import metadata_columns
from toposcope.model.distributed import Model
from toposcope.store.runs import Draft
from toposcope.store.tables.corpus import DOCUMENTS
from toposcope.store.tables.geography import DOCUMENT_LOCATIONS, MENTIONS, PLACES, TRACE


def write_geography(draft: Draft, tagged: DataFrame, model: Model) -> tuple[DataFrame, pa.Table]:
    """Write the tables, and return `mentions` and `places`, the most mentioned place first."""
    tables = dict(model.tables)
    draft.write(DOCUMENTS.name, _documents(tagged, tables.pop(DOCUMENT_LOCATIONS.name)))
    stored = {name: draft.write(name, rows) for name, rows in tables.items()}
    places = _places(stored[MENTIONS.name])
    draft.write_arrow(PLACES.name, places)
    trace = zip(TRACE.schema.names, zip(*model.fit.trace, strict=True), strict=True)
    draft.write_arrow(TRACE.name, TRACE.of(dict(trace)))
    return stored[MENTIONS.name], places


def _documents(tagged: DataFrame, locations: DataFrame) -> DataFrame:
    own = metadata_columns(tagged, DOCUMENTS.schema.names)
    located = tagged.withColumn("lang", f.col("language")).join(locations, "doc_id", "left")
    return located.select(*DOCUMENTS.schema.names, *own)


def _places(mentions: DataFrame) -> pa.Table:
    described = [f.min(name).alias(name) for name in PLACES.schema.names[1:-2]]
    counted = f.count("*").alias("mentions"), f.count_distinct("doc_id").alias("documents")
    places = mentions.where(f.col("resolved_to") == "place").groupBy("place_id")
    rows = places.agg(*described, *counted).toArrow().cast(PLACES.schema)
    return rows.sort_by([("mentions", "descending"), ("place_id", "ascending")])
