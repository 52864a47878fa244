"""`--tagger sparknlp`: a Spark NLP pipeline in the JVM, and the annotations of a user's own."""

import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from toposcope.core.errors import InputError
from toposcope.corpus.documents import DOCUMENT
from toposcope.spark.arrow import map_batches
from toposcope.tagging.entities import Entity, pieces, toponyms_among
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import languages_of
from toposcope.tagging.tokens import tokenize
from toposcope.tagging.toponyms import TAGGED, Found, spans_of, toponym_lists

MODEL = "bert_base_token_classifier_conll03"
# Spark NLP drops whatever follows a sentence's last permitted word piece, and says nothing. A word
# piece has at least one character, so a piece of text this short is always read whole.
_WORD_PIECES, _LONGEST_PIECE = 512, 500
_PIECE = pa.schema([("doc_id", pa.string()), ("offset", pa.int32()), ("piece", pa.string())])
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def package() -> str:
    """The Maven coordinates of the jar that goes with the installed Python package."""
    return f"com.johnsnowlabs.nlp:spark-nlp_2.13:{version('spark-nlp')}"


def tag_documents(documents: DataFrame, settings: TaggingSettings) -> DataFrame:
    """`DOCUMENT` rows as `TAGGED` rows."""
    cut = map_batches(documents.select("doc_id", "text"), _cut, _PIECE)
    annotated = _pipeline(settings.ner_model or MODEL).fit(cut).transform(cut)
    own = annotated.select("doc_id", _entities("chunks", f.col("offset")).alias("entities"))
    entities = own.groupBy("doc_id").agg(f.flatten(f.collect_list("entities")).alias("entities"))

    def finish(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        texts, rows = batch["text"].to_pylist(), batch.select(DOCUMENT.names)
        toponyms = toponym_lists(texts, spans_of(_found(batch, utf16=False)))
        languages = languages_of(rows, tokenize(texts), settings)
        yield pa.table([*rows.columns, languages, toponyms], names=TAGGED.names)

    return map_batches(documents.join(entities, "doc_id", "left"), finish, TAGGED)


def with_toponyms(annotated: DataFrame, chunks: str = "ner_chunk") -> DataFrame:
    """A DataFrame that a Spark NLP pipeline annotated, as a corpus for the tagger `given`.

    `chunks` is the output column of its `NerConverter`, and the offsets refer to the column `text`.
    The annotation columns make way for `toponyms`, and all other columns stay.
    """
    from pyspark.sql.pandas.types import to_arrow_schema

    annotations = [name for name, kind in annotated.dtypes if "annotatorType:" in kind]
    if chunks not in annotations or "text" not in annotated.columns:
        raise InputError(
            f"the DataFrame needs a column text and a NerConverter's output in {chunks}; "
            f"its annotation columns are {', '.join(annotations) or 'none'}"
        )
    rest = annotated.drop(*annotations, "toponyms")
    schema = to_arrow_schema(rest.schema).append(pa.field("toponyms", DOCUMENT.field("given").type))

    def convert(batch: pa.RecordBatch) -> Iterator[pa.Table]:
        spans = [[span[:2] for span in own] for own in _found(batch, utf16=True)]
        toponyms = pa.array(spans, schema.field("toponyms").type)
        yield pa.table([*batch.columns[:-1], toponyms], names=schema.names)

    with_entities = annotated.withColumn("_entities", _entities(chunks, f.lit(0)))
    return map_batches(with_entities.drop(*annotations, "toponyms"), convert, schema)


def _cut(batch: pa.RecordBatch) -> Iterator[pa.Table]:
    """Pieces in which UTF-16 units, which the JVM counts, are code points."""
    for doc_id, text in zip(batch["doc_id"].to_pylist(), batch["text"].to_pylist(), strict=True):
        plain = _ASTRAL.sub(" ", text).replace("_", " ")
        rows = [(doc_id, *piece) for piece in pieces(plain, _LONGEST_PIECE) if piece[1].strip()]
        if rows:
            yield pa.table(list(map(list, zip(*rows, strict=True))), schema=_PIECE)


def _entities(chunks: str, offset: Column) -> Column:
    """Spark NLP's ends are inclusive."""
    return f.transform(
        chunks,
        lambda chunk: f.struct(
            (chunk["begin"] + offset).alias("start"),
            (chunk["end"] + offset + 1).alias("end"),
            chunk["metadata"]["entity"].alias("label"),
        ),
    )


def _found(batch: pa.RecordBatch, utf16: bool) -> list[Found]:
    """The toponyms among the entities in a batch's last column."""
    found = []
    for text, own in zip(batch["text"].to_pylist(), batch.columns[-1].to_pylist(), strict=True):
        entities = [(one["start"], one["end"], one["label"] or "") for one in own or ()]
        text = text or ""
        found.append(toponyms_among(text, _in_code_points(text, entities) if utf16 else entities))
    return found


def _in_code_points(text: str, entities: list[Entity]) -> list[Entity]:
    pairs = np.array([match.start() + n for n, match in enumerate(_ASTRAL.finditer(text))])
    return [
        (start - int(pairs.searchsorted(start)), end - int(pairs.searchsorted(end)), label)
        for start, end, label in entities
    ]


def _pipeline(model: str) -> Any:
    from pyspark.ml import Pipeline
    from sparknlp.annotator import NerConverter, Tokenizer
    from sparknlp.base import DocumentAssembler

    try:
        assembler = DocumentAssembler().setInputCol("piece").setOutputCol("document")
    except TypeError as error:  # How Py4J reports a class that the JVM does not have.
        raise InputError(
            f"this Spark session lacks Spark NLP's jar: start it with --packages {package()}, "
            "or with --jars and a copy of the jar"
        ) from error
    classifier = _classifier(model).setMaxSentenceLength(_WORD_PIECES).setBatchSize(1)
    stages = [
        assembler,
        Tokenizer().setInputCols("document").setOutputCol("tokens"),
        classifier.setInputCols("document", "tokens").setOutputCol("labels"),
        NerConverter().setInputCols("document", "tokens", "labels").setOutputCol("chunks"),
    ]
    return Pipeline(stages=stages)


def _classifier(model: str) -> Any:
    """A model from an ONNX export, from a folder that Spark NLP saved, or else by its name."""
    from py4j.protocol import Py4JJavaError
    from pyspark.sql import SparkSession
    from sparknlp.annotator import BertForTokenClassification as Classifier

    try:
        if (Path(model) / "model.onnx").is_file():
            imported = Classifier.loadSavedModel(str(Path(model).resolve()), SparkSession.active())
            return imported.setCaseSensitive(True)
        return (
            Classifier.load(model)
            if "/" in model or Path(model).is_dir()
            else Classifier.pretrained(model)
        )
    except Py4JJavaError as error:
        reason = error.java_exception.getMessage()
        raise InputError(f"Spark NLP cannot load {model} (tagging.ner_model): {reason}") from error
