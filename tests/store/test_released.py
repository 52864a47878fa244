"""A collection that the released toposcope wrote. `released/write.sh` says what is in it."""

import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import toposcope
from toposcope.cli import main
from toposcope.schema import TABLES


@pytest.fixture
def released(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).parent / "released/format-1.tar.xz") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return toposcope.open("map")


def rows(run, table, *columns):
    return sorted(
        (tuple(row.values()) for row in run.arrow(table, list(columns)).to_pylist()), key=str
    )


def corrected(run):
    mentions = rows(run, "mentions", "text", "lat", "lon", "confidence")
    return [row for row in mentions if row[0] in ("Kazeh", "Perth", "Florence")]


def test_it_opens_whole(released):
    assert len(released.tables) > 10
    for name in released.tables:
        stored = pq.read_table(f"map/latest/{name}")
        assert released.arrow(name, stored.column_names).equals(stored), name
    assert len(released.table("documents")) == 8
    assert [row[0] for row in corrected(released)] == ["Kazeh", "Perth"]


@pytest.mark.parametrize(
    "command",
    [
        "status map",
        "word map steamer",
        "place map Bergen",
        "corrections map",
        "count map --by author --by year:decade --near Bergen --km 300",
        "place map Bergen --by author",
        "word map steamer --by author --where confidence>0.1",
        "export map --to a.gpkg --layer mentions --near 60,5 --km 500",
        "export map --to a.parquet",
        "export map --to a.kml",
        "export map --to a.geojson",
        "export map --to a.html",
    ],
)
def test_the_commands_read_it(released, command):
    assert main(command.split()) == 0


def test_it_goes_on_nightly(released, spark):
    columns = "doc_id", "text", "author", "year", "desk"
    before, answers = rows(released, "documents", *columns), corrected(released)
    Path("texts/andes.txt").write_text("We rode from Quito to Guayaquil.")

    assert main("run texts --out map --metadata catalogue.csv".split()) == 0
    run = toposcope.open("map")
    new = "texts/andes.txt", "We rode from Quito to Guayaquil.", None, None, None
    assert rows(run, "documents", *columns) == sorted([*before, new], key=str)
    assert corrected(run) == answers
    for name in ("mentions", "places", "passages", "stops"):
        assert run.dataset(name).schema.names == [*TABLES[name].schema.names, "geometry"]
    assert [run.manifest["changes"][kind] for kind in ("added", "changed", "unchanged")] == [
        1,
        0,
        8,
    ]

    assert main("run texts --out map --metadata catalogue.csv".split()) == 0
    assert toposcope.open("map") == run
