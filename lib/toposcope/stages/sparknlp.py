"""`--tagger sparknlp`: a Spark NLP pipeline in the JVM."""

import re
import warnings
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.core.errors import InputError
from toposcope.corpus.documents import DOCUMENT
from toposcope.languages import by_language
from toposcope.spark.arrow import map_batches
from toposcope.tagging.entities import pieces
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.sparknlp import ASTRAL, entities_of, toponyms_in
from toposcope.tagging.taggers import languages_of
from toposcope.tagging.tokens import tokenize
from toposcope.tagging.toponyms import TAGGED, spans_of, toponym_lists

MODEL = by_language("models.sparknlp")["en"]
_NEWEST_SPARK = (4, 1, 2)  # That Spark NLP 7.0 lists.
# Spark NLP drops whatever follows a sentence's last permitted word piece, and says nothing. A word
# piece has at least one character, so a piece of text this short is always read whole.
_WORD_PIECES, _LONGEST_PIECE = 512, 500
_PIECE = pa.schema([("doc_id", pa.string()), ("offset", pa.int32()), ("piece", pa.string())])


def package() -> str:
    """The Maven coordinates of the jar that goes with the installed Python package."""
    return f"com.johnsnowlabs.nlp:spark-nlp_2.13:{version('spark-nlp')}"


def version_notes(spark_version: str) -> list[str]:
    """A warning if this Spark is newer than any that Spark NLP says it runs on."""
    if tuple(map(int, re.findall(r"\d+", spark_version)[:3])) <= _NEWEST_SPARK:
        return []
    return [
        f"Spark NLP 7.0 lists Spark up to {'.'.join(map(str, _NEWEST_SPARK))}, and this is "
        f"{spark_version}: if it fails, use --tagger transformer"
    ]


def tag_documents(documents: DataFrame, settings: TaggingSettings) -> DataFrame:
    """`DOCUMENT` rows as `TAGGED` rows."""
    for note in version_notes(documents.sparkSession.version):
        warnings.warn(note, stacklevel=2)
    cut = map_batches(documents.select("doc_id", "text"), _cut, _PIECE)
    annotated = _pipeline(settings.ner_model or MODEL).fit(cut).transform(cut)
    own = annotated.select("doc_id", entities_of("chunks", f.col("offset")).alias("entities"))
    entities = own.groupBy("doc_id").agg(f.flatten(f.collect_list("entities")).alias("entities"))

    def finish(batch: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
        texts, rows = batch["text"].to_pylist(), batch.select(DOCUMENT.names)
        toponyms = toponym_lists(texts, spans_of(toponyms_in(batch, utf16=False)))
        languages = languages_of(rows, tokenize(texts), settings)
        yield pa.table([*rows.columns, languages, toponyms], names=TAGGED.names)

    return map_batches(documents.join(entities, "doc_id", "left"), finish, TAGGED)


def _cut(batch: pa.RecordBatch) -> Iterator[pa.Table]:
    """Pieces in which UTF-16 units, which the JVM counts, are code points."""
    for doc_id, text in zip(batch["doc_id"].to_pylist(), batch["text"].to_pylist(), strict=True):
        plain = ASTRAL.sub(" ", text).replace("_", " ")
        rows = [(doc_id, *piece) for piece in pieces(plain, _LONGEST_PIECE) if piece[1].strip()]
        if rows:
            yield pa.table(list(map(list, zip(*rows, strict=True))), schema=_PIECE)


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
