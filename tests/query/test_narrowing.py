"""Exports and figures with filters and groups."""

import geopandas
import pytest

from toposcope.cli import main
from toposcope.core.errors import InputError
from toposcope.export.layers import LAYERS


def read(file):
    return (geopandas.read_parquet if file.suffix == ".parquet" else geopandas.read_file)(file)


@pytest.mark.parametrize("suffix", [".gpkg", ".parquet", ".geojson"])
def test_an_export_counts_what_the_filters_keep(news, tmp_path, suffix):
    file, where = (
        tmp_path / f"sure{suffix}",
        ["--where", "confidence > 0.5", "--where", "author = 'Cy'"],
    )
    assert main(["export", news.folder, "--to", str(file), *where]) == 0
    places, expected = read(file), news.plain.query("confidence > 0.5 and author == 'Cy'")
    assert dict(places[["name", "mentions"]].values) == expected.name.value_counts().to_dict()
    assert (places.geometry.x.tolist(), places.geometry.y.tolist()) == (
        places.lon.tolist(),
        places.lat.tolist(),
    )
    assert places.crs.is_geographic
    assert "Kansas" in set(places.admin1)


@pytest.mark.parametrize("layer", LAYERS)
def test_each_layer_is_the_same_in_both_formats_even_when_empty(news, tmp_path, layer):
    for km, is_empty in ((400, False), (1, True)):
        files = [tmp_path / f"{km}{suffix}" for suffix in (".gpkg", ".parquet")]
        for file in files:
            news.run.export(file, layer, near=(38.5, -98.3), km=km)
        one, other = map(read, files)
        assert one.geometry.to_wkb().tolist() == other.geometry.to_wkb().tolist()
        assert one.empty == is_empty or layer == "regions"


def test_with_no_filters_a_layer_has_every_row(news, tmp_path):
    news.run.export(tmp_path / "all.parquet", "mentions")
    assert len(read(tmp_path / "all.parquet")) == len(news.every)


def test_a_documents_places_and_a_words_map_follow_the_filters(news, tmp_path):
    doc_id = news.every.query("demonym").doc_id.iloc[0]
    news.run.export(file := tmp_path / "a.parquet", document=doc_id, demonyms=True, listed=True)
    assert read(file).mentions.sum() == news.every[news.every.doc_id == doc_id].name.count()
    news.run.export(file, word="harbour", where="author = 'Cy'")
    assert read(file).label.tolist() == ["Suva"]


@pytest.mark.parametrize("suffix", [".kml", ".html"])
def test_maps_for_browsing_follow_the_filters(demo_dir, tmp_path, suffix):
    whole, part = tmp_path / f"whole{suffix}", tmp_path / f"part{suffix}"
    assert main(["export", str(demo_dir), "--to", str(whole)]) == 0
    assert main(["export", str(demo_dir), "--to", str(part), "--near", "Bergen", "--km", "5"]) == 0
    assert part.stat().st_size < whole.stat().st_size


def test_panels_share_a_frame_and_a_scale(news):
    figure = news.run.draw_map(by="author", title="$1 & $2", extent="-105,35,-90,43")
    assert [axes.get_title("left") for axes in figure.axes] == ["=Ann", "Cy", "O'Bob $x"]
    assert figure.texts[0].get_text() == "$1 & $2"
    assert len({axes.get_xlim() for axes in figure.axes}) == 1
    towns = (
        news.plain.query("kind == 'town' and country == 'US'").groupby(["author", "name"]).size()
    )
    areas = [axes.collections[-1].get_sizes().max() for axes in figure.axes]
    assert (areas / towns.groupby("author").max()).std() < 1e-9


def test_a_chart_has_a_point_for_each_period_with_documents(news):
    (axes,) = news.run.draw_counts(["date:day", "name"], where="name = 'Omaha'").axes
    counts = news.plain.query("name == 'Omaha'").groupby("date").size()
    rates = (1e4 * counts / news.documents.groupby("date").words.sum()).fillna(0)
    assert axes.lines[0].get_ydata().tolist() == pytest.approx(rates.tolist())


@pytest.mark.parametrize("keys", ["", "--by admin1", "--by country --by author", "--by date:year"])
def test_the_command_draws_counts(news, tmp_path, keys):
    assert main(["count", news.folder, *keys.split(), "--to", str(tmp_path / "a.svg")]) == 0
    assert b"<path" in (tmp_path / "a.svg").read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.csv", {"title": "A"}, "are for .png"),
        ("a.png", {"extent": "1,2,3"}, "west,south,east,north"),
        ("a.png", {"by": "doc_id"}, "room for 12"),
        ("a.gpkg", {"where": "author::INT > lat"}, "Could not convert"),
    ],
)
def test_a_refused_export_writes_nothing(news, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        news.run.export(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
