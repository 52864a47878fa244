"""A collection over several nights, in the tests' own Spark session."""

import json
import shutil

import pyarrow as pa
import pytest

import toposcope
from toposcope.core.errors import InputError
from toposcope.core.progress import Progress
from toposcope.settings import load_settings
from toposcope.spark.arrow import map_items
from toposcope.spark.session import spark_session

pytestmark = [pytest.mark.heavy, pytest.mark.usefixtures("spark")]


def night(corpus, out, **settings):
    return toposcope.run(corpus, out, load_settings(None, settings))


def changes(summary):
    found = (summary.idle or summary.run.manifest)["changes"]
    return {fate: count for fate, count in found.items() if count and fate != "unchanged"}


def test_a_collection_grows(corpus, tmp_path, assert_same_tables):
    texts, out = shutil.copytree(corpus, tmp_path / "texts"), tmp_path / "map [1],a"
    feed = texts / "feed.jsonl"
    feed.write_text(json.dumps({"doc_id": "d", "text": "We left Paris.", "year": 1890}) + "\n")
    first = night(texts, out)
    assert changes(first) == {"added": 41, "tagged": 41}

    (texts / "00.txt").touch()
    (texts / "01.txt").unlink()
    feed = feed.rename(texts / "moved.jsonl")
    idle = night(texts, out)
    assert (idle.published, idle.run, changes(idle)) == (False, first.run, {"absent": 1})

    (texts / "02.txt").write_text("We came to Lisbon in May.")
    (texts / "copy.txt").write_text((texts / "03.txt").read_text())
    feed.write_text("{broken\n")
    third = night(texts, out, sync=True)
    assert changes(third) == {"added": 1, "changed": 1, "removed": 1, "unreadable": 1, "tagged": 1}
    assert third.run.manifest["sampler"]["start"] == "warm"
    for table in map(third.run.arrow, set(third.run.tables) - {"changes"}):
        assert (
            "doc_id" not in table.column_names or "texts/01.txt" not in table["doc_id"].to_pylist()
        )
    assert third.run.table("documents").set_index("doc_id").year["d"] == 1890
    assert "could not be read" in str(third)

    feed.write_text(json.dumps({"doc_id": "d", "text": "We left Paris.", "year": 1890}) + "\n")
    mended = night(texts, out, sync=True)
    assert (mended.run.manifest["causes"], changes(mended)) == (["rejects"], {})
    assert mended.run.arrow("mentions") == third.run.arrow("mentions")

    fresh = night([], out, fresh=True)
    assert changes(fresh) == {}
    assert_same_tables(fresh.run, night(texts, tmp_path / "scratch").run)

    shutil.rmtree(texts)
    texts.mkdir()
    with pytest.raises(InputError, match="has no files"):
        night(texts, out, sync=True)
    assert toposcope.open(out) == fresh.run


def test_a_dataframe_leaves_its_session_as_it_was(spark, tmp_path):
    frame = spark.createDataFrame([("a", "We left Bergen, Norway.")], "doc_id string, text string")

    def session():
        cached = spark.sparkContext._jsc.getPersistentRDDs().size()
        return spark.conf.getAll, cached, spark.getActiveSession()._jsparkSession

    before = session()
    first = night(frame, tmp_path, shards=2, sweeps=2)
    assert "Bergen" in set(first.run.table("mentions").text)
    retagged = night(frame, tmp_path, tagger="given")
    assert (changes(retagged), len(retagged.run.table("mentions"))) == ({"tagged": 1}, 0)
    assert session() == before


def test_an_input_error_in_a_task_reaches_the_user_as_it_is():
    def refuse(_):
        raise InputError("row 3 has no latitude")

    schema, settings = pa.schema([("n", pa.int8())]), load_settings().spark
    with (
        pytest.raises(InputError, match=r"^row 3 has no latitude$"),
        spark_session(settings) as spark,
    ):
        map_items(spark, [1], refuse, schema).collect()


def test_an_interrupted_sampler_resumes_from_its_checkpoint(corpus, tmp_path, assert_same_tables):
    class Interrupting(Progress):
        def update(self, detail):
            if detail.startswith("sweep 3"):
                raise KeyboardInterrupt

    settings = load_settings(None, {"shards": 2, "sweeps": 4, "checkpoint_seconds": 0})
    with pytest.raises(KeyboardInterrupt):
        toposcope.run(corpus, tmp_path / "map", settings, Interrupting(quiet=True))
    resumed = toposcope.run(corpus, tmp_path / "map", settings).run
    assert resumed.manifest["reused"] == ["read", "tag", "join", "sample"]
    assert_same_tables(resumed, night(corpus, tmp_path / "calm", shards=2, sweeps=4).run)
