import json

import pytest

from toposcope.core.errors import InputError
from toposcope.sphere import distance_km


def box(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def names(news, **filters):
    return set(news.run.places(**filters).name)


@pytest.mark.parametrize(
    ("filters", "query"),
    [
        ({}, "not demonym and not listed and resolved_to == 'place'"),
        ({"demonyms": True}, "not listed and resolved_to == 'place'"),
        ({"listed": True, "guesses": True}, "not demonym"),
        ({"where": "Demonym"}, "demonym and not listed and resolved_to == 'place'"),
        ({"where": "resolved_to = 'region' -- only"}, "resolved_to == 'region'"),
        (
            {"guesses": True, "where": "text = 'Zorb' AND author = 'Cy'"},
            "text=='Zorb' and author=='Cy'",
        ),
    ],
)
def test_demonyms_index_entries_and_guesses_count_only_when_asked(news, filters, query):
    expected = news.every.query(query)[["doc_id", "start_char"]]
    assert news.run.mentions(**filters)[list(expected)].values.tolist() == expected.values.tolist()
    assert news.run.count(**filters).mentions.item() == len(expected)


def test_a_shared_column_is_the_mentions_unless_the_table_is_named(news):
    assert names(news, where="country = 'JP' AND documents.country = 'own'") == {"Kyoto"}
    assert names(news, where="mentions.lat < -15 OR documents.lat > 5") == {"Suva"}


@pytest.mark.parametrize(
    ("near", "km", "expected"),
    [
        ("39.8,-98.6", 50, {"Smith Center"}),  # The centre of the United States.
        ((38.5, -98.3), 300, {"Kansas", "Wichita", "Topeka", "Smith Center"}),
        ("38.5 N, 98.3 W", 150, {"Wichita", "Smith Center"}),
        ("wichita", 0.1, {"Wichita"}),
        ("Lawrence, Kansas", 60, {"Topeka"}),  # Which the corpus does not name.
        ("-16 180", 1000, {"Suva", "Apia"}),
    ],
)
def test_near_takes_the_places_that_are_small_enough(news, near, km, expected):
    assert names(news, near=near, km=km) == expected


@pytest.mark.parametrize(
    ("polygons", "expected"),
    [
        ([[box(-99.5, 39, -98, 40.5)]], {"Smith Center"}),
        ([[box(-103, 36, -94, 40.5)]], {"Kansas", "Wichita", "Topeka", "Smith Center"}),
        ([[box(-98, 37, -95, 42), box(-96, 38.5, -95.5, 39.5)]], {"Wichita", "Omaha"}),
        ([[box(170, -20, 180, -10)], [box(-180, -20, -170, -10)]], {"Suva", "Apia"}),
        ([[box(170, -20, 190, -10)]], {"Suva", "Apia"}),
        ([[box(170, -20, -170, -10), box(-173, -15, -171, -13)]], {"Suva"}),
        ([[box(-180, -90, 180, 0)]], {"Suva", "Apia"}),
        ([[box(0, 0, 1, 1)]], set()),
    ],
)
def test_within_knows_extents_holes_and_the_antimeridian(news, tmp_path, polygons, expected):
    shapes = [None, {"type": "MultiPolygon", "coordinates": polygons}]
    features = [{"type": "Feature", "geometry": shape} for shape in shapes]
    content = json.dumps({"type": "FeatureCollection", "features": features})
    (tmp_path / "it's.geojson").write_text(content, "utf-8-sig")
    found = news.run.mentions(within=tmp_path / "it's.geojson")
    assert (set(found.name), len(found)) == (expected, news.plain.name.isin(expected).sum())


def test_a_guess_lies_in_an_area_that_is_wider_than_its_doubt(news, tmp_path):
    guesses = news.every.query("text == 'Zorb' and country == 'JP'")
    for margin, expected in ((1, len(guesses)), (0.1, 0)):
        lat, lon = guesses.lat.iloc[0], guesses.lon.iloc[0]
        ring = box(lon - margin, lat - margin, lon + margin, lat + margin)
        (tmp_path / "a.json").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
        for area in ({"within": tmp_path / "a.json"}, {"near": (lat, lon), "km": 100 * margin}):
            assert len(news.run.mentions(where="resolved_to = 'region'", **area)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,lat", "is not GeoJSON"),
        ('{"type": "Point", "coordinates": [1, 2]}', "holds no polygon"),
        (json.dumps({"type": "Polygon", "coordinates": [box(0, 0, 5e5, 5e6)]}), "not in degrees"),
    ],
)
def test_a_wrong_area_is_named(news, tmp_path, content, message):
    (tmp_path / "a.geojson").write_text(content)
    with pytest.raises(InputError, match=message):
        news.run.count(within=tmp_path / "a.geojson")


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"near": "Wichita"}, "go together"),
        ({"near": "Wichita", "km": -1}, "0 or more"),
        ({"near": "-97.3,37.7", "km": 1}, "latitude comes first"),
        ({"near": "Qx'); DROP TABLE zz", "km": 1}, "no place called"),
        ({"within": "absent.geojson"}, "cannot read"),
        ({"where": "autor = 1"}, "autor"),
        ({"where": "author > 5"}, "VARCHAR"),
        ({"where": "true) OR (true"}, "cannot read the condition"),
        ({"where": "true; DROP VIEW mentions"}, "cannot read the condition"),
        ({"where": "true UNION SELECT 2"}, "more than a condition"),
    ],
)
def test_a_wrong_filter_is_named(news, filters, message):
    with pytest.raises(InputError, match=message):
        news.run.count(**filters)


def test_sql_has_a_distance(news):
    rows = news.run.sql("SELECT lat, lon, distance_km(lat, lon, -16, 180) AS km FROM places")
    assert rows.km.tolist() == pytest.approx(distance_km(rows.lat, rows.lon, -16, 180))
    unknown, across = news.run.sql(
        "SELECT distance_km(NULL, 0, 0, 0), distance_km(0,0,0,180)"
    ).iloc[0]
    assert (str(unknown), round(across)) == ("nan", 20015)
