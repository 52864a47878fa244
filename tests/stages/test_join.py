import zipfile

import pytest

from toposcope.core.errors import InputError
from toposcope.gazetteer.settings import GazetteerSettings
from toposcope.gazetteer.sources import open_gazetteers
from toposcope.sampler.settings import ModelSettings
from toposcope.spark.failures import plain_failures
from toposcope.stages.candidates import find_candidates


def dump_row(place_id, name, aliases, lat, lon, country):
    fields = [place_id, name, name, aliases, lat, lon, "P", "PPL", country, "", "01", "", "", ""]
    return "\t".join(map(str, [*fields, 120, "", 5, "UTC", "2020-01-01"])) + "\n"


DUMP = dump_row(11, '"Quoted Wells', "Kwotid,QWL", -22.5, 17.5, "NA") + dump_row(
    12, "Zorbel", "", 90, 180, "NO"
)


def gazetteers(*paths, replace=False):
    return open_gazetteers(GazetteerSettings(tuple(map(str, paths)), replace))


@pytest.fixture
def files(tmp_path):
    with zipfile.ZipFile(tmp_path / "NA.zip", "w") as archive:
        archive.writestr("readme.txt", "About this dump")
        archive.writestr("NA.txt", DUMP)
    alternates = "1\t12\ten\tOld Zorb\t\t\t\t\t\t\n2\t12\tlink\tZqxlink\t\t\t\t\t\t\n"
    (tmp_path / "alternateNamesV2.txt").write_text(alternates + "3\t2643743\t\tSmoke\t\t\t\t\t\t\n")
    (tmp_path / "own.csv").write_text("Name;Latitude;Longitude\nParis;-4,5;33,25\n")
    return tmp_path


@pytest.mark.parametrize("replace", [False, True])
def test_dumps_alternate_names_and_own_tables_are_joined(spark, tagged_of, files, replace):
    text = "[Kwotid] [QWL] [Quoted Wells] [old zorb] [Zqxlink] [Smoke] [Paris] [Oslo]"
    tagged = spark.createDataFrame(tagged_of([text]))
    candidates = find_candidates(tagged, gazetteers(files, replace=replace), ModelSettings("paper"))
    best = candidates.table.to_pandas().groupby("toponym").first()

    assert best.loc["kwotid", ["name", "country"]].tolist() == ['"Quoted Wells', "NA"]
    assert best.place_id["quoted wells"] == 11
    assert best.loc["old zorb", ["place_id", "cell"]].tolist() == [12, 7080]
    assert best.loc["paris", ["lat", "lon"]].tolist() == [-4.5, 33.25]
    assert not {"qwl", "zqxlink"} & set(best.index)
    assert ("oslo" in best.index, "smoke" in best.index) == (not replace, not replace)
    assert set(candidates.cells) == set(candidates.table["cell"].to_pylist())


def test_real_dumps_are_read_whole(shared_data):
    for name, places in (("cities15000.txt.gz", None), ("no-country.txt", 6643)):
        (file,) = gazetteers(shared_data / "formats" / "geonames" / name).files
        ids = {place for table in file.tables() for place in table["place_id"].to_pylist()}
        with file.open() as lines:
            assert len(ids) == sum(1 for _ in lines) == (places or len(ids))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.csv", None, "cannot read the gazetteer .*absent.csv"),
        ("bad.zip", "no archive", "cannot read the gazetteer .*bad.zip"),
        ("own.csv", "name,lat,lon\nA,95,0\n", "line 2"),
        ("own.csv", "name,lat,lon\nA,,\n", "line 2: a place needs"),
        ("own.csv", "town,height\nA,3\n", "lat"),
        ("own.csv", "name,lat,lon\n", "no places|no rows"),
    ],
)
def test_a_bad_gazetteer_is_refused_before_spark_starts(tmp_path, name, content, message):
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        gazetteers(tmp_path / name)


def test_the_fingerprint_follows_the_contents(files):
    before = gazetteers(files).fingerprint()
    assert gazetteers(files).fingerprint() == before
    (files / "own.csv").write_text("name,lat,lon\nParis,1,2\n")
    assert gazetteers(files).fingerprint() != before


def test_a_dump_that_breaks_off_is_named(spark, tagged_of, tmp_path):
    (tmp_path / "cut.txt").write_text(DUMP + "13\tHalf a row")
    tagged = spark.createDataFrame(tagged_of(["[Zorbel]"]))
    with pytest.raises(InputError, match=r"cannot read the gazetteer .*cut\.txt"), plain_failures():
        find_candidates(tagged, gazetteers(tmp_path), ModelSettings())


@pytest.mark.parametrize("replace", [False, True])
def test_a_corpus_without_names_has_no_candidates(spark, tagged_of, files, replace):
    tagged = spark.createDataFrame(tagged_of(["No names here."]))
    assert not find_candidates(tagged, gazetteers(files, replace=replace), ModelSettings()).table


def test_the_feature_class_tells_buildings_from_areas(tmp_path):
    features = {"S CSTL": "other", "S CSTM": "other", "S ADMF": "other", "V STMX": "other"}
    features |= {"L CST": "region", "A ADM3": "district", "P PPLX": "town", " PPL": "town"}
    rows = (
        dump_row(at, "Zorbel", "", 1, 2, "NO").replace("P\tPPL", feature.replace(" ", "\t"))
        for at, feature in enumerate(features)
    )
    (tmp_path / "NO.txt").write_text("".join(rows))
    (file,) = gazetteers(tmp_path / "NO.txt").files
    assert next(file.tables())["kind"].to_pylist() == list(features.values())
