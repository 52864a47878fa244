"""The Python half of Spark NLP's tagger, on annotations in that library's layout."""

import pytest
from pyspark.sql import functions as f

from toposcope.core.errors import InputError
from toposcope.spark.arrow import spark_schema
from toposcope.stages import sparknlp
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.sparknlp import with_toponyms

ANNOTATIONS = (
    "array<struct<annotatorType:string,begin:int,end:int,result:string,"
    "metadata:map<string,string>,embeddings:array<float>>>"
)


def test_a_users_annotations_become_given_spans(spark):
    text = "😀😀 Ann left Rome"
    chunks = [
        ("chunk", 5, 7, "Ann", {"entity": "PER"}, []),
        ("chunk", 14, 17, "Rome", {"entity": "LOC"}, []),
    ]
    frame = spark.createDataFrame(
        [("a", text, chunks, 1900)], f"doc_id string, text string, found {ANNOTATIONS}, year int"
    )
    [row] = with_toponyms(frame, "found").toArrow().to_pylist()
    assert row == {
        "doc_id": "a",
        "text": text,
        "year": 1900,
        "toponyms": [{"start": 12, "end": 16}],
    }
    with pytest.raises(InputError, match="annotation columns are found"):
        with_toponyms(frame)


class FindsRome:
    """Stands in for the pipeline in the JVM."""

    def fit(self, frame):
        return self

    def transform(self, frame):
        at = f.instr("piece", "Rome") - 1
        label = f.create_map(f.lit("entity"), f.lit("LOC")).alias("metadata")
        chunk = f.struct(at.alias("begin"), (at + 3).alias("end"), label)
        return frame.withColumn("chunks", f.filter(f.array(chunk), lambda one: one["begin"] >= 0))


def test_pieces_are_put_back_together(spark, documents, monkeypatch):
    monkeypatch.setattr(sparknlp, "_pipeline", lambda model: FindsRome())
    batch = documents([("😀 and on. " * 100 + "Rome. ") * 3, " "])
    frame = spark.createDataFrame(batch.to_pylist(), spark_schema(batch.schema))
    with pytest.warns(UserWarning, match=r"lists Spark up to 4\.1\.2, and this is 4"):
        rows = sparknlp.tag_documents(frame, TaggingSettings("sparknlp")).toArrow().to_pylist()
    assert sparknlp.version_notes("4.1.2") == []
    found = {row["doc_id"]: [(t["start"], t["text"]) for t in row["toponyms"]] for row in rows}
    assert found == {"0": [(1000, "Rome"), (2006, "Rome"), (3012, "Rome")], "1": []}


@pytest.mark.heavy
def test_a_session_without_the_jar_is_told_how_to_get_it(spark):
    pytest.importorskip("sparknlp")
    if any("spark-nlp" in value for _, value in spark.sparkContext.getConf().getAll()):
        pytest.skip("this session has the jar")
    frame = spark.createDataFrame([("a", "Rome")], "doc_id string, text string")
    with pytest.raises(InputError, match=r"--packages com\.johnsnowlabs"):
        sparknlp.tag_documents(frame, TaggingSettings("sparknlp"))
