"""Check the model-written points against outlines and sources: `check.py EXTRACTS`.

It prints each place that is not in its country, or that a source puts somewhere else in it.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import shapely
import supplement
from draft import Place

from toposcope.gazetteer import embedded
from toposcope.gazetteer.keys import name_keys
from toposcope.sphere import distance_km

_SOURCES = ("wof", "gnis", "geonames_gb", "pleiades", "geonames_postal_places")
_SLACK_KM, _ELSEWHERE_KM = 30, 250


def namesakes(extracts: Path, keys: pa.Array) -> pd.DataFrame:
    """The `key`, `lat` and `lon` of the places in the sources that bear one of the keys."""
    names = embedded.names().filter(pc.field("key").isin(keys))
    known = embedded.entries().take(names["entry"]).append_column("key", names["key"])
    tables = [known.filter(~pc.field("is_model_written"))]
    for source in _SOURCES:
        table = pq.read_table(extracts / f"{source}.parquet", columns=["name", "lat", "lon"])
        titles = pc.replace_substring_regex(table["name"], r"(/| \().*", "").combine_chunks()
        tables.append(
            table.append_column("key", name_keys(titles)).filter(pc.field("key").isin(keys))
        )
    return pd.concat(table.select(["key", "lat", "lon"]).to_pandas() for table in tables)


def verdict(place: Place, land: shapely.Geometry, others: pd.DataFrame) -> tuple[str, float]:
    """What speaks for or against a place's point, and the distance in km that says so."""
    nearest = distance_km(place.lat, place.lon, others.lat, others.lon).min(initial=np.inf)
    reach = _SLACK_KM + 2 * place.radius_km
    if nearest < reach:
        return "confirmed by a source", nearest
    if not land:
        return "in no one country", 0
    lon, lat = shapely.shortest_line(land, shapely.Point(place.lon, place.lat)).coords[0]
    if (abroad := float(distance_km(place.lat, place.lon, lat, lon))) > reach:
        return "doubtful: outside its country's outline", abroad
    if nearest < _ELSEWHERE_KM:
        return "doubtful: a source has a namesake not far off", nearest
    return "in its country's outline", 0


def check(extracts: Path) -> None:
    listed = supplement.listed_features()
    keys = [name_keys(names).to_pylist() for _, names in listed]
    others = namesakes(extracts, pa.array({key for own in keys for key in own}))
    countries = embedded.entries().filter(pc.field("kind") == "country").to_pandas()
    outlines = embedded.outlines(countries.place_id)
    lands = dict(zip(countries.country, countries.place_id.map(outlines.get), strict=True))
    counts: Counter[str] = Counter()
    for (place, _), own in zip(listed, keys, strict=True):
        found, km = verdict(place, lands.get(place.country), others[others.key.isin(own)])
        counts[found] += 1
        if found.startswith("doubtful"):
            print(f"{place.name} ({place.country}): {found}, {km:.0f} km")
    print(dict(counts))


if __name__ == "__main__":
    check(Path(sys.argv[1]))
