"""What every tagger promises."""

import pytest

from toposcope.spark.arrow import spark_schema
from toposcope.stages.tagging import tag_documents
from toposcope.tagging.settings import TaggingSettings

TEXTS = [
    "🚀🚀 Last spring we flew from Lisbon to Chicago, and 𝒶 week later to Mexico.",
    "",
    "The ambassador said that Canada's exports to Japan had doubled.",
    "nothing to see here",
    "Egyptian farmers protested in Cairo on Sunday.",
]


@pytest.fixture(
    params=[
        "builtin",
        *(pytest.param(n, marks=pytest.mark.heavy) for n in ("spacy", "transformer", "sparknlp")),
    ]
)
def run(request, documents, tag):
    """Tag texts, and give each one's toponyms."""
    if request.param != "builtin":
        pytest.importorskip({"transformer": "transformers"}.get(request.param, request.param))
    if request.param != "sparknlp":
        return lambda texts: [row["toponyms"] for row in tag(texts, tagger=request.param)]
    spark = request.getfixturevalue("spark")
    if not any("spark-nlp" in value for _, value in spark.sparkContext.getConf().getAll()):
        pytest.skip("Spark was started without Spark NLP's jar: see docs/tagging.md")

    def on_spark(texts):
        batch = documents(texts)
        frame = spark.createDataFrame(batch.to_pylist(), spark_schema(batch.schema))
        rows = tag_documents(frame, TaggingSettings("sparknlp")).toArrow().to_pylist()
        return [row["toponyms"] for row in sorted(rows, key=lambda row: int(row["doc_id"]))]

    return on_spark


def test_offsets_count_code_points(run):
    found = [
        [text[t["start"] : t["end"]] for t in own]
        for text, own in zip(TEXTS, run(TEXTS), strict=True)
    ]
    assert found == [
        ["Lisbon", "Chicago", "Mexico"],
        [],
        ["Canada", "Japan"],
        [],
        ["Egyptian", "Cairo"],
    ]


def test_demonyms_are_marked(run):
    assert [toponym["demonym"] for toponym in run(TEXTS[-1:])[0]] == [True, False]


def test_batches_change_nothing(run):
    assert run(TEXTS) == [run([text])[0] for text in TEXTS] == run(TEXTS[::-1])[::-1]


def test_a_book_of_five_million_characters_is_read_to_its_end(run):
    page = "We sailed from Lisbon in the morning. " + "the sea was calm." + " " * 5000 + "\n\n"
    text = page * 1000 + "At last we arrived in Brazil."
    [found] = run([text])
    assert len(text) > 5_000_000
    assert [toponym["text"] for toponym in found] == ["Lisbon"] * 1000 + ["Brazil"]
    assert found[-1]["end"] == len(text) - 1


def test_a_very_long_sentence_is_not_truncated(run):
    [found] = run(["We walked " + "on and on and " * 400 + "at last we arrived in Spain."])
    assert [toponym["text"] for toponym in found] == ["Spain"]
