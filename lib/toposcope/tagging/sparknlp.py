"""Spark NLP's annotations as toponyms."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from toposcope.core.errors import InputError
from toposcope.corpus.documents import DOCUMENT
from toposcope.tagging.entities import Entity, toponyms_among
from toposcope.tagging.toponyms import Found

ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def with_toponyms(annotated: DataFrame, chunks: str = "ner_chunk") -> DataFrame:
    """A DataFrame that a Spark NLP pipeline annotated, as a corpus for the tagger `given`.

    Parameters
    ----------
    annotated : pyspark.sql.DataFrame
        The pipeline's output. The offsets must refer to its column `text`.
    chunks : str
        The output column of the pipeline's `NerConverter`.

    Returns
    -------
    pyspark.sql.DataFrame
        The annotation columns make way for `toponyms`, and all other columns stay.
        `docs/tagging.md` has an example.
    """
    annotations = [name for name, kind in annotated.dtypes if "annotatorType:" in kind]
    if chunks not in annotations or "text" not in annotated.columns:
        raise InputError(
            f"the DataFrame needs a column text and a NerConverter's output in {chunks}; "
            f"its annotation columns are {', '.join(annotations) or 'none'}"
        )
    rest = annotated.drop(*annotations, "toponyms")
    schema = to_arrow_schema(rest.schema).append(pa.field("toponyms", DOCUMENT.field("given").type))

    def convert(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            spans = [[span[:2] for span in own] for own in toponyms_in(batch, utf16=True)]
            toponyms = pa.array(spans, schema.field("toponyms").type)
            yield pa.record_batch([*batch.columns[:-1], toponyms], names=schema.names)

    with_entities = annotated.withColumn("_entities", entities_of(chunks, f.lit(0)))
    return with_entities.drop(*annotations, "toponyms").mapInArrow(
        convert, from_arrow_schema(schema)
    )


def entities_of(chunks: str, offset: Column) -> Column:
    """The start, end and label of each chunk. Spark NLP's own ends are inclusive."""
    return f.transform(
        chunks,
        lambda chunk: f.struct(
            (chunk["begin"] + offset).alias("start"),
            (chunk["end"] + offset + 1).alias("end"),
            chunk["metadata"]["entity"].alias("label"),
        ),
    )


def toponyms_in(batch: pa.RecordBatch, utf16: bool) -> list[Found]:
    """The toponyms among the entities in a batch's last column."""
    found = []
    for text, own in zip(batch["text"].to_pylist(), batch.columns[-1].to_pylist(), strict=True):
        entities = [(one["start"], one["end"], one["label"] or "") for one in own or ()]
        text = text or ""
        found.append(toponyms_among(text, _in_code_points(text, entities) if utf16 else entities))
    return found


def _in_code_points(text: str, entities: list[Entity]) -> list[Entity]:
    pairs = np.array([match.start() + n for n, match in enumerate(ASTRAL.finditer(text))])
    return [
        (start - int(pairs.searchsorted(start)), end - int(pairs.searchsorted(end)), label)
        for start, end, label in entities
    ]
