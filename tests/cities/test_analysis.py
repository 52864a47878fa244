import base64
import math
import re
from pathlib import Path

import numpy as np
import pytest
from lxml import etree, html

from toposcope.cities import settings, tables
from toposcope.cities.maps import Plane
from toposcope.cities.report.figures import spread_out
from toposcope.settings import setting_types
from toposcope.sphere import distance_km


def results(run):
    return run.table("results").set_index("statistic")


@pytest.mark.parametrize(
    ("name", "slope", "r"), [("spacy_lg", 0.1609, 0.1796604), ("minilm", 0.1907, 0.2128811)]
)
def test_the_us_cities_give_the_reference_values(command, no_figures, shared_data, name, slope, r):
    run = command("cities", "--vectors", shared_data / "stats" / f"us_cities_{name}.csv")
    found = results(run)["estimate"]
    assert (round(found["slope"], 4), round(found["r"], 7)) == (slope, r)
    assert found["factor"] == pytest.approx(np.exp(found["slope"]))


def test_the_tables_agree_and_odd_cities_are_listed(command, vector_table, no_figures, monkeypatch):
    monkeypatch.setattr(tables, "_PAIRS_PER_PART", 50)
    file = vector_table(
        "Gotham,40.71427,-74.00597,1,1,2,3",
        "Denver,39.7,-105,1,0,0,0",
        "Reno,39.5,-119.8,1,1,,3",
        "Chicago,41.9,-87.6,1,1,2,3",
    )
    run = command("cities", "--vectors", file, "--control", "frequency", "--permutations", 99)
    assert [reason.split()[:3] for reason in run.table("left_out")["reason"]] == [
        ["same", "coordinates", "as"],
        ["its", "vector", "is"],
        ["its", "vector", "has"],
        ["repeats", "Chicago,", "Illinois"],
    ]
    cities, pairs, found = run.table("cities"), run.table("distances"), results(run)
    assert len(pairs) == len(set(zip(pairs.a, pairs.b, strict=True))) == 66
    a, b = (cities.iloc[pairs[side]].reset_index() for side in "ab")
    assert pairs.km.to_numpy() == pytest.approx(distance_km(a.lat, a.lon, b.lat, b.lon))
    z = (pairs.semantic - pairs.semantic.mean()) / pairs.semantic.std()
    line = found.estimate[["slope", "intercept"]].tolist()
    assert line == pytest.approx(np.polyfit(z, np.log(pairs.km), 1))
    r = np.corrcoef([z, np.log(pairs.km), abs(np.log(a.frequency / b.frequency))])
    partial = (r[0, 1] - r[0, 2] * r[1, 2]) / np.sqrt((1 - r[:2, 2] ** 2).prod())
    assert found.estimate["partial_r"] == pytest.approx(partial)
    for statistic, null in run.table("permutations").groupby("statistic").r:
        assert found.p_value[statistic] == (1 + sum(null >= found.estimate[statistic])) / 100
    assert np.corrcoef(cities.x_km, cities.map_x_km)[0, 1] > 0.9
    assert len(run.table("replicates")) == 1999


def test_the_report_stands_alone_and_names_stay_text(command, vector_table):
    name = "<b>$x^$ & 東京</b>"
    run = command(
        "cities", "--vectors", vector_table(f"{name},25,-100,1,1,2,3", f"{name}!,,,1,1,2,3")
    )
    page = html.fromstring(Path(run.folder, "report.html").read_text("utf-8"))
    assert run.manifest["sentence"] in page.text_content()
    assert f"{name}!" in page.text_content()
    assert not page.xpath("//b | //script | //link")
    images = [source.partition("data:image/svg+xml;base64,")[2] for source in page.xpath("//@src")]
    assert len(images) == 8
    assert name in "".join(etree.fromstring(base64.b64decode(images[0])).itertext())


def test_the_report_speaks_plainly(command, vector_table, us_cities):
    run = command("cities", "--vectors", vector_table(), "--top", 11, "--permutations", 99)
    page = html.fromstring(Path(run.folder, "report.html").read_text("utf-8"))
    text = " ".join(page.text_content().split())
    assert "tend to lie closer together, and the link is strong" in text
    assert "99 times, and none of the shuffles gave as much" in text
    assert "the 11 most populous cities (United States)" in text
    assert page.xpath("//ol/li/text()") == [city.full_name for city in us_cities[:11]]
    logarithmic = etree.fromstring(base64.b64decode(page.xpath("//@src")[2].partition(",")[2]))
    assert {"km on the ground", "1,000"} <= {text.strip() for text in logarithmic.itertext()}
    assert len(page.xpath("//source")) == 4


def test_a_map_that_is_a_strip_is_thickened():
    strip = np.array([[0, 0], [1000, 1000], [495, 505], [505, 495.0]])
    spread, factor = spread_out(strip)
    assert factor == pytest.approx(40, abs=1)
    assert math.dist(*spread[:2]) == pytest.approx(math.dist(*strip[:2]))
    assert math.dist(*spread[2:]) == pytest.approx(factor * math.dist(*strip[2:]))


@pytest.mark.parametrize("master", ["local[2]", "yarn"])
def test_spark_gives_what_one_process_gives(
    command, vector_table, no_figures, spark, monkeypatch, master
):
    monkeypatch.setattr(spark.sparkContext, "master", master)  # It decides how matrices travel.
    words = "cities", "--vectors", vector_table(), "--replicates", 700, "--permutations", 600
    here, there = command(*words), command(*words, out="spark", engine="spark")
    for table in ("results", "permutations", "replicates"):
        assert here.table(table).equals(there.table(table))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--vectors", "lsa"], "give --from"),
        (["--vectors", "absent.bin"], "cannot read the vectors in absent.bin"),
        (["--vectors", "absent.csv"], "cannot read absent.csv"),
        (["--country", "DE"], "too few cities: 0 can be used.*\n  Berlin.*: has no vector"),
        (["--top", "3"], "cities.count must lie between 5 and 20,000"),
        (["--control", "size"], "must be one of none, frequency, population"),
    ],
)
def test_mistakes_are_named(command, vector_table, words, message):
    assert re.search(message, command("cities", "--vectors", vector_table(), *words))


def test_equal_vectors_are_named(command, tmp_path, us_cities):
    file = tmp_path / "same.txt"
    file.write_text("".join(f"{city.name.replace(' ', '_')} 0.1 0.7 0.3\n" for city in us_cities))
    assert "semantic distance is constant" in command("cities", "--vectors", file)


def test_a_corpus_folder_is_refused(command, vector_table, demo_dir):
    assert "folder of its own" in command("cities", "--vectors", vector_table(), out=demo_dir)


def test_the_plane_is_not_cut_between_neighbours():
    lat, lon = np.array([-17.0, -17.0]), np.array([179.0, -179.0])
    west, east = Plane.around(lat, lon).project(lat, lon)
    assert east - west == pytest.approx([212.7, 0], abs=0.1)


def test_the_appendix_is_a_job(command):
    run = command("appendix", "--simulations", 120, "--sizes", 10, 20, "--replicates", 99)
    assert run.table("simulations").groupby("n").simulation.nunique().tolist() == [120, 120]
    assert run.table("coverage").rho.tolist() == pytest.approx([0.67, 0.67], abs=0.002)


def test_the_docs_name_every_setting_and_column(repository):
    page = (repository / "docs" / "cities.md").read_text("utf-8")
    roots = settings.CitiesSettings, settings.CompareSettings
    names = [key for root in roots for key, _ in setting_types(root) if "spark" not in key]
    names += [name for table in tables.TABLES for name in (table.name, *table.schema.names)]
    assert [name for name in names if f"`{name}`" not in page] == []
