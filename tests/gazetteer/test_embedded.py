import gzip
import json

import numpy as np
import pandas as pd
import pytest

import toposcope
from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.keys import name_keys
from toposcope.gazetteer.locating import codes_at
from toposcope.gazetteer.matching import match_embedded
from toposcope.sphere import distance_km


def test_it_is_small_and_well_formed():
    entries = embedded.entries().to_pandas()
    assert sum(file.stat().st_size for file in embedded.DATA.iterdir()) < 60e6
    assert entries.place_id.is_unique
    assert entries.lat.between(-90, 90).all()
    assert entries.lon.between(-180, 180).all()
    assert "Namibia" in set(entries[entries.country == "NA"].name)


@pytest.mark.parametrize(
    ("name", "kind", "has_outline"),
    [
        ("Mailand", "town", False),
        ("Kent County", "county", False),
        ("Etna", "mountain", False),
        ("Mesopotamia", "region", False),
        ("Icelandic", "country", True),
        ("Tenn.", "state", True),
        ("Asia", "continent", True),
        ("Red Sea", "sea", True),
        ("Danube", "river", True),
        ("Lake Titicaca", "lake", True),
        ("Borneo", "island", True),
    ],
)
def test_it_holds_every_kind_of_place(name, kind, has_outline):
    found = embedded.look_up(name_keys([name]))[1].to_pandas().query("kind == @kind")
    assert len(found)
    assert not has_outline or embedded.outlines(found.place_id)


@pytest.mark.parametrize(
    ("written", "kind", "name", "country"),
    [
        ("java", "island", "Java", "ID"),
        ("tahiti", "island", "Tahiti", "PF"),
        ("siberia", "region", "Siberia", "RU"),
        ("borneo", "island", "Borneo", ""),
        ("victoria nyanza", "lake", "Lake Victoria", ""),
        ("xiva", "town", "Khiva", "UZ"),
        ("suez canal", "river", "Suez Canal", "EG"),
        ("thera", "island", "Santorini", "GR"),
        ("antietam creek", "river", "Antietam Creek", "US"),
        ("wasdale head", "town", "Wasdale Head", "GB"),
        ("ouro sogui", "town", "Ouro Sogui", "SN"),
        ("vindolanda", "other", "Vindolanda", "GB"),
    ],
)
def test_a_place_has_its_known_name_and_its_country(written, kind, name, country):
    found = match_embedded([written]).to_pandas().query("kind == @kind and variant == 0")
    best = found.sort_values("fame").iloc[-1]
    assert (best["name"], best.country) == (name, country)


@pytest.mark.parametrize("word", ["Kenyan", "Egyptian", "Italian", "Dutch", "Greek", "Japanese"])
def test_a_demonym_is_no_plain_name_of_its_country(word):
    found = embedded.look_up(name_keys([word]))[1].to_pandas().query("kind == 'country'")
    assert set(found["match"]) == {Match.DEMONYM}


def test_a_city_of_several_counties_is_given_none():
    found = toposcope.geoparse(["She lives in New York City."])
    assert found[["admin1", "admin2"]].fillna("").values.tolist() == [["New York", ""]]


def test_a_mention_has_its_divisions_and_its_extent():
    found = toposcope.geoparse(["He left Austin, Texas, for the Pacific Ocean."])
    assert found.admin1.fillna("").tolist() == ["Texas", "Texas", ""]
    assert found.admin2.fillna("").tolist() == ["Travis County", "", ""]
    assert found.radius_km.tolist() == pytest.approx([11, 470, 7000], rel=0.3)


@pytest.mark.parametrize(
    ("lat", "lon", "codes"),
    [
        (47.56, 7.59, ["CH", "BS", "1200"]),
        (-25, 125, ["AU", "08", ""]),
        (0, -30, ["", "", ""]),
    ],
)
def test_a_point_gets_only_the_divisions_that_are_sure(lat, lon, codes):
    assert list(codes_at(lat, lon).values()) == codes


def test_keys_before_between_and_after_all_others_find_nothing():
    assert not len(embedded.look_up(name_keys(["", "0" * 40, "londonzz", "\U0002fa1d" * 9]))[1])


@pytest.mark.heavy
# Not Humboldt: its coordinates are copied from the reference, down to the points of large areas.
@pytest.mark.parametrize("corpus", ["lgl", "geovirus", "wotr_train", "wiktor"])
def test_it_covers_as_many_gold_mentions_as_the_reference(shared_data, reference, corpus):
    with gzip.open(shared_data / "gold" / f"{corpus}.jsonl.gz") as lines:
        gold = pd.DataFrame(t for line in lines for t in json.loads(line)["toponyms"])
    gold = gold.dropna(subset=["lat"]).reset_index(drop=True)
    gold["key"] = name_keys(gold.text.tolist()).to_pylist()
    ours = match_embedded(gold.text.unique().tolist()).to_pandas().query("variant == 0")

    def covered(entries):
        pairs = gold.reset_index().merge(entries[["key", "lat", "lon"]], on="key")
        near = distance_km(pairs.lat_x, pairs.lon_x, pairs.lat_y, pairs.lon_y) <= 161
        return pairs["index"][np.asarray(near)].nunique()

    print(corpus, covered(ours) / len(gold), covered(reference) / len(gold))
    assert covered(ours) >= covered(reference)


@pytest.fixture(scope="module")
def reference(shared_data):
    options = {
        "sep": "\t",
        "header": None,
        "usecols": range(1, 6),
        "quoting": 3,
        "na_filter": False,
    }
    rows = pd.concat(pd.read_csv(file, **options) for file in (shared_data / "gazetteer").iterdir())
    rows["name"] = (rows[1] + "," + rows[2] + "," + rows[3]).str.split(",")
    rows = rows.explode("name").rename(columns={4: "lat", 5: "lon"})
    return rows.assign(key=name_keys(rows.name.tolist()).to_pylist())
