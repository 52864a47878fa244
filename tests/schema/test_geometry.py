import duckdb
import geopandas
import pandas as pd
import pytest


@pytest.mark.parametrize("name", ["mentions", "places", "passages", "stops"])
def test_a_table_opens_as_geoparquet_and_as_plain_parquet(demo, spark, name):
    folder = demo.path(name)
    rows = geopandas.read_parquet(folder)
    assert rows.crs.equals("OGC:CRS84")
    assert rows.geometry.isna().tolist() == rows.lat.isna().tolist()
    assert rows.geometry.dropna().x.tolist() == rows.lon.dropna().tolist()
    assert rows.geometry.dropna().y.tolist() == rows.lat.dropna().tolist()
    (kind,) = duckdb.sql(f"SELECT geometry FROM '{folder}/*.parquet'").types
    assert str(kind).startswith("GEOMETRY")
    assert spark.read.parquet(folder).count() == len(pd.read_parquet(folder)) == len(rows)


def test_a_place_has_its_names_as_they_are_written(demo):
    mentions = demo.table("mentions").query("not demonym")
    written = mentions.text.str.split().str.join(" ").groupby(mentions.place_id).agg(set)
    places = demo.table("places").set_index("place_id").names
    assert {place: set(names) for place, names in places.items() if len(names)} == written.to_dict()
