"""Nights that model only the documents that changed."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import toposcope
from toposcope.settings import load_settings
from toposcope.spark.arrow import to_frame
from toposcope.stages import linking
from toposcope.stages.words import _count, _documents
from toposcope.words.tables import word_tables
from toposcope.words.tally import merge_tallies

pytestmark = [pytest.mark.heavy, pytest.mark.usefixtures("spark")]

BY_DOCUMENT = """documents mentions runners_up passages passage_regions document_regions expressions
    stops"""


def night(corpus, out, **settings):
    settings = {"shards": 2, "sweeps": 4, "sync": True, "resample_share": 0.3} | settings
    return toposcope.run(corpus, out, load_settings(None, settings)).run


def rows(run, name, wanted):
    return sorted(repr(row) for row in run.arrow(name).to_pylist() if wanted(row["doc_id"]))


def assert_words_follow_the_other_tables(run, spark):
    from toposcope.sampler.local import embedded_candidates

    tables = {name: to_frame(spark, run.arrow(name)) for name in BY_DOCUMENT.split()}
    documents = _documents(tables["documents"].withColumnRenamed("lang", "language"), tables)
    cells, candidates = np.array(run.arrow("regions")["cell"]), embedded_candidates([])
    assert set(run.table("passage_regions").cell) <= set(cells)
    tally = merge_tallies(_count(documents, candidates, cells)[0], len(cells))
    for name, table in word_tables(tally, candidates.grid, cells, run.arrow("places")).items():
        assert run.arrow(name).equals(table), name


@pytest.mark.parametrize("has_links", [False, True])
def test_a_small_change_reaches_every_table_and_leaves_the_other_documents_alone(
    corpus, tmp_path, spark, monkeypatch, has_links
):
    if has_links:
        monkeypatch.setattr(linking, "_SMALL_BYTES", (0, 0))
    texts, out = shutil.copytree(corpus, tmp_path / "texts"), tmp_path / "map [1]"
    (texts / "gone.txt").write_text("We saw quokkas in Ulaanbaatar, 60 miles east of Darkhan.")
    first = night(texts, out)
    (texts / "gone.txt").unlink()
    (texts / "02.txt").write_text("We came to Lisbon in May, and ate sardines.")
    (texts / "new.txt").write_text("The lemurs live 20 miles north of Antananarivo.")
    (texts / "03.txt").rename(texts / "renamed.txt")  # It keeps its id and its rows.
    run = night(texts, out)

    assert run.manifest["sampler"] == {"start": "warm", "sweeps": 4, "documents": 2}
    gone = {"texts/gone.txt"}
    new = {"texts/02.txt", "texts/new.txt"}
    for name in BY_DOCUMENT.split():
        assert rows(run, name, lambda doc: doc not in new) == rows(
            first, name, lambda doc: doc not in gone | new
        )
    assert dict(run.table("changes").values) == {
        "texts/gone.txt": "removed",
        "texts/02.txt": "changed",
        "texts/new.txt": "added",
        "texts/03.txt": "renamed",
    }
    assert len(run.table("documents")) == run.manifest["counts"]["documents"] == 41
    assert list(run.table("mentions").query("doc_id == 'texts/02.txt'").name) == ["Lisbon"]
    assert list(run.table("expressions").query("doc_id == 'texts/new.txt'").bearing) == [0]
    places, words = set(run.table("places").name), set(run.table("word_regions").word)
    assert ({"Antananarivo"} <= places, {"lemurs", "sardines"} <= words) == (True, True)
    assert not {"Ulaanbaatar", "Ulan Bator"} & places
    assert "quokkas" not in {*words, *run.table("words").word}
    assert not any("Mongolia" in label for label in run.table("regions").query("tokens > 0").label)
    assert_words_follow_the_other_tables(run, spark)

    (texts / "new.txt").unlink()
    last = night(texts, out)
    assert last.manifest["sampler"]["documents"] == 0
    assert "lemurs" not in set(last.table("words").word)
    assert_words_follow_the_other_tables(last, spark)
    shared = [file.stat().st_nlink > 1 for file in Path(last.path("documents")).iterdir()]
    assert any(shared) == has_links


def journey(*towns):
    page = " The mules were slow and the dust lay thick on everything that we ate." * 14
    days = "That evening we reached {}.", "We stayed at {}.", "Next morning we left {}."
    return "\n\n".join(day.format(town) + page for town in towns for day in days)


def test_stops_and_places_follow_the_books_that_come_and_go(corpus, tmp_path):
    texts, out = shutil.copytree(corpus, tmp_path / "texts"), tmp_path / "map"
    peru = "Lima", "Huancayo", "Ayacucho", "Abancay", "Cusco", "Juliaca", "Puno"
    spain = "Madrid", "Toledo", "Ciudad Real", "Granada", "Malaga", "Gibraltar", "Cadiz"
    japan = "Tokyo", "Yokohama", "Shizuoka", "Nagoya", "Kyoto", "Osaka", "Kobe"
    (texts / "kept.txt").write_text(journey(*peru))
    (texts / "gone.txt").write_text(journey(*spain))
    first = night(texts, out)
    (texts / "gone.txt").unlink()
    (texts / "new.txt").write_text(journey(*japan))
    run = night(texts, out)

    assert run.manifest["sampler"]["documents"] == 1
    for name in ("stops", "passages", "mentions"):
        assert rows(run, name, "texts/kept.txt".__eq__) == rows(
            first, name, "texts/kept.txt".__eq__
        )
    stops = run.table("stops").sort_values("stop").groupby("doc_id")["name"].agg(tuple)
    assert "texts/gone.txt" in set(first.table("stops").doc_id) - set(stops.index)
    assert (stops["texts/kept.txt"], stops["texts/new.txt"]) == (peru, japan)
    plain = run.table("mentions").query("resolved_to == 'place' and not demonym and not listed")
    counted = run.table("places").query("mentions > 0").set_index("place_id").mentions
    assert counted.to_dict() == plain.place_id.value_counts().to_dict()


def test_everything_is_sampled_again_once_the_changes_add_up(corpus, tmp_path, assert_same_tables):
    texts, out = shutil.copytree(corpus, tmp_path / "texts"), tmp_path / "map"
    night(texts, out)
    sampled, files = [], []
    for number in range(4):
        (texts / f"new-{number}.txt").write_text((texts / f"0{number}.txt").read_text() + " Oslo.")
        run = night(texts, out, resample_share=0.09)
        sampled.append(run.manifest["sampler"]["documents"])
        files.append(len(list(Path(run.path("mentions")).iterdir())))
    assert sampled == [1, 1, 1, 44]
    assert max(files) <= 5

    row = {"doc_id": "d", "text": "We left Paris.", "year": 1890}
    (texts / "feed.jsonl").write_text(json.dumps(row))
    assert night(texts, out).table("documents").year.dropna().tolist() == [1890]

    shutil.rmtree(toposcope.open(out).path("passages"))
    (texts / "00.txt").write_text("Snow fell on Oslo.")
    assert night(texts, out).table("passages").doc_id.nunique() == 45
    assert_same_tables(night(texts, out, fresh=True), night(texts, tmp_path / "scratch"))
