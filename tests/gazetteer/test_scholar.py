import json

import pytest

import toposcope
from toposcope.core.errors import InputError
from toposcope.gazetteer.scholar import read_own_places


def feature(geometry, title="Zorbis", **rest):
    return {"type": "Feature", "properties": {"title": title}, "geometry": geometry} | rest


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


POINT = {"type": "Point", "coordinates": [27.28, 37.53]}
NAMES = [{"toponym": "Zorb", "lang": "de"}, {"toponym": "Zorbo", "lang": "it"}]
PLEIADES = "id,title,representative_latitude,representative_longitude,location_precision\n"


def read(content):
    return read_own_places(content.encode(), "places")


@pytest.mark.parametrize(
    "content",
    [
        "name\tvariants\tlon\tlat\nZorbis\tZorb@de;Zorbo@it-Latn\t27.28\t37.53\n",
        "id\ttitle\tccodes\tvariants\tlon\tlat\np1\tZorbis\tTR\tZorb@de; Zorbo@it\t27.28\t37.53\n",
        "id\ttitle\tvariants\tgeowkt\np1\tZorbis\tZorb;Zorbo\tPOINT (27.28 37.53)\n",
        PLEIADES + "1,Zorbis/*Zorb/Zorbo? (river),37.53,27.28,precise\n2,Untitled,1,1,rough\n",
        "title,reprLat,reprLong,locationPrecision\nZorbis/Zorb/Zorbo,37.53,27.28,precise\n",
        collection(feature(POINT, names=NAMES)),
        collection(feature({"type": "GeometryCollection", "geometries": [POINT]}, names=NAMES)),
        collection(feature({"type": "Point", "geowkt": "POINT(27.28 37.53)"}, names=NAMES)),
    ],
)
def test_every_format_gives_the_same_place(content):
    entries = read(content).entries.to_pandas()
    assert entries.key.tolist() == ["zorbis", "zorb", "zorbo"]
    described = entries[["name", "lat", "lon", "country", "admin1"]].drop_duplicates()
    assert described.values.tolist() == [["Zorbis", 37.53, 27.28, "TR", "09"]]


def test_an_outline_gives_a_point_and_an_extent():
    square = {"type": "Polygon", "coordinates": [[[20, 0], [21, 0], [21, 1], [20, 1], [20, 0]]]}
    (entry,) = read(collection(feature(square))).entries.to_pylist()
    assert (entry["lat"], entry["lon"], round(entry["radius_km"])) == (0.5, 20.5, 56)


@pytest.mark.parametrize(
    ("content", "first"),
    [
        ("name,lat,lon\nZorbis,37.53,27.28\nLost,,\nGone,n/a,n/a\n", "line 3"),
        (collection(feature(POINT), feature(None), feature({"geometries": []})), "feature 2"),
    ],
)
def test_places_without_a_point_are_skipped_and_counted(tmp_path, content, first):
    (tmp_path / "places").write_text(content)
    with pytest.warns(UserWarning, match=f"skipped 2 places without a point.*first at {first}"):
        found = toposcope.geoparse(["We sailed to Zorbis."], gazetteer=tmp_path / "places")
    described = found[["name", "country", "admin1", "admin2", "radius_km"]]
    assert described.values.tolist() == [["Zorbis", "TR", "Aydın", "Didim", 1]]


def test_all_of_pleiades_is_no_reason_to_prefer_the_ancient_memphis(tmp_path):
    rows = [f"{number},Zorb{number},30,31,rough\n" for number in range(2000)]
    (tmp_path / "places.csv").write_text(PLEIADES + "".join(rows) + "9999,Memphis,29.8,31.2,rough")
    found = toposcope.geoparse(["Elvis moved to Memphis in 1948."], gazetteer=tmp_path)
    assert found.country.tolist() == ["US"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"features": [', "not valid JSON"),
        ('{"places": []}', "no GeoJSON FeatureCollection"),
        (collection(), "has no places"),
        (collection(feature(POINT), 7), "feature 2 is no GeoJSON feature"),
        (collection(feature(POINT, title="")), "feature 1: a place needs its name"),
        (collection(feature({"type": "Point", "coordinates": [5e5, 4e6]})), "not in degrees"),
        ("title\tgeowkt\nZorbis\tsomewhere\n", "line 2: 'somewhere' is not a shape"),
        ("name,lat,lon,radius_km\nZorbis,1,2,-3\n", "line 2: radius_km"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_the_reported_files_are_read(shared_data):
    for path in (shared_data / "faults" / "files").glob("gazetteer-*"):
        places = read_own_places(path.read_bytes(), path.name)
        keys = set(places.entries["key"].to_pylist())
        assert keys & {"miletus", "kazeh"}
        assert "miletde" not in keys
        assert len(places.unlocated) == ("unlocated" in path.name)
