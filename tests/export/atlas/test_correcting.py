"""Corrections made in the page."""

import csv
import io
import json
import shutil

import pytest

import toposcope
from toposcope.cli import main

pytestmark = pytest.mark.heavy


def lines_of(content):
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
    return [
        {column: cell for column, cell in row.items() if cell and column != "note"} for row in rows
    ]


def correct(reader, place, figure="figure"):
    reader.press("Places", "nav button")
    reader.press(place, ".rows button")
    return reader.press("Wrong place?", f"{figure} button")


def test_three_corrections_survive_a_reload_and_join_the_run_s_own(reader):
    reader.open()
    panel = correct(reader, "Cairo")
    assert not reader.find("#add").is_enabled()
    assert "In Up the Nile: 2 mentions" in panel
    assert "Everywhere: 3 mentions in 2 documents" in panel
    reader.press("Illinois")
    reader.press("This mention alone")
    reader.press("Correct 1 mention")
    assert reader.texts("figure .link").count("Corrected in your list") == 1

    correct(reader, "Senna", "article:last-of-type")
    reader.click_map(-20, 33)
    assert "in Mozambique" in reader.panel()
    assert "between -90 and 90" in reader.type("#meaning", "135, -17")
    assert not reader.find("#add").is_enabled()
    reader.type("#meaning", "17°24'S 35°E")
    reader.press("The point")
    reader.press("Everywhere")
    reader.press("Correct 2 mentions")

    correct(reader, "Hilo")
    reader.type("#meaning", "honolullu")
    reader.press("town, Hawaii", "label")
    reader.press("Correct 1 mention")

    reader.reload()
    assert "the 1 correction that this run applied" in reader.press("Corrections")
    assert lines_of(reader.download()) == [
        {"name": "Kazeh", "lat": "-5.02", "lon": "32.8", "source": "Burton"},
        {"name": "Cairo", "doc_id": "nile.txt", "start_char": "534", "place_id": "4234985"},
        {"name": "Senna", "lat": "-17.4", "lon": "35"},
        {"name": "Hilo", "doc_id": "pacific.txt", "place_id": "5856195"},
    ]
    reader.press("Remove")
    assert len(reader.texts(".corrections li")) == 2


def test_a_second_thought_replaces_the_first_and_no_cell_is_a_formula(reader):
    reader.open()
    for meaning in ("Illinois", "It is not a place"):
        reader.press("Places", "nav button")
        reader.press("Cairo", ".rows button")
        reader.press("", "article:last-of-type figure button:last-child")
        reader.press(meaning)
        reader.press("Correct 1 mention")
    reader.press("Corrections")
    assert lines_of(reader.download())[1:] == [
        {"name": "Cairo", "doc_id": "'=cmd.txt", "place_id": "none"}
    ]


def test_the_queue_works_through_the_doubtful_names(reader):
    reader.open({"tab": "corrections"})
    assert reader.names() == ["Senna", "Luxor"]
    assert "Name 1 of 2" in reader.press("Start")
    assert reader.texts("mark")[0] == "Senna"
    reader.press("It is not a place")
    assert "Name 2 of 2" in reader.press("Correct 2 mentions")
    assert "Senna → no place" in reader.press("Skip")
    assert reader.names() == ["Luxor"]


def test_coordinates_are_read_as_people_write_them(reader):
    good = ["-17.5, 35.25", "−17.5 35.25", "-17,5; 35,25", "-17,5, 35,25", "(-17.5,35.25)"]
    good += ["17.5S 35.25e", "35.25°E, 17.5°S", "17°30′S 35°15′0″E"]
    bad = ["17.5", "1, 2, 3", "-17,5,35,25", "91, 0", "0, 181", "17S 35N", "-17S 35E", "17°61'S 3E"]
    reader.open()
    points = reader.evaluate("corrections/points", f"{json.dumps(good + bad)}.map(it.parsePoint)")
    assert points[: len(good)] == [{"lat": -17.5, "lon": 35.25}] * len(good)
    assert all(isinstance(problem, str) for problem in points[len(good) :])


@pytest.fixture(scope="module")
def collection(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("collection")
    text = "We flew from Sydney to Perth. We liked Perth, and sailed from Hobart to Zorbville."
    (folder / "tour.txt").write_text(text)
    (folder / "own.csv").write_text("name,lat,lon,source\nZorbville,-43,147,my notes\n")
    options = ["--out", str(folder / "out"), "--corrections", str(folder / "own.csv")]
    assert main(["run", str(folder / "tour.txt"), *options]) == 0
    return folder / "out"


def test_corrections_made_in_the_page_change_the_tables(reader, collection, tmp_path):
    out, file = tmp_path / "out", tmp_path / "corrections.csv"
    shutil.copytree(collection, out, symlinks=True)
    reader.open(file=out / "latest" / "atlas" / "index.html")
    correct(reader, "Perth", "figure:nth-child(2)")
    reader.press("town, Scotland")
    reader.press("This mention alone")
    reader.press("Correct 1 mention")
    correct(reader, "Hobart")
    reader.press("It is not a place")
    reader.press("Correct 1 mention")
    reader.press("Corrections")
    file.write_bytes(reader.download())

    corpus = collection.parent / "tour.txt"
    assert main(["run", str(corpus), "--out", str(out), "--corrections", str(file)]) == 0
    mentions = toposcope.open(out).table("mentions").sort_values("start_char")
    assert mentions.text.tolist() == ["Sydney", "Perth", "Perth", "Zorbville"]
    assert mentions.country[:3].tolist() == ["AU", "AU", "GB"]
    assert mentions.lat.iloc[3] == -43
    panel = reader.reload()
    assert "None yet" in panel
    assert "the 3 corrections that this run applied" in panel
