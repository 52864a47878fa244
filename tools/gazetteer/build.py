"""Build the embedded gazetteer: `tools/gazetteer/fetch.sh FOLDER`, then `build.py FOLDER`."""

import math
import sys
from collections import Counter
from pathlib import Path

import census
import demonyms
import geonames
import natural_earth
import pyarrow as pa
import pyarrow.parquet as pq
import supplement
import wordnet
from draft import Place, keyed_names

from toposcope.gazetteer.embedded import DATA
from toposcope.gazetteer.entries import ENTRY, Match


def assemble(sources: Path) -> list[Place]:
    towns, continents = geonames.towns(sources), geonames.continents(sources)
    countries = geonames.countries(sources, towns)
    divisions = geonames.divisions(sources, towns, 1) + geonames.divisions(sources, towns, 2)
    natural_earth.outline_countries(sources, countries)
    supplement.move_countries(countries)
    places = towns + continents + countries + divisions
    places += census.extend(sources, places)
    places += natural_earth.outline_states(sources, divisions)
    features = natural_earth.physical_features(sources, continents)
    places += natural_earth.merge_islands(features, countries + divisions)
    places = list({p.place_id: p for p in places if not math.isnan(p.lat)}.values())
    places += supplement.features(places)
    wordnet.name_places(sources, places)
    supplement.name_places(places)
    demonyms.derive(places)
    return sorted(places, key=lambda p: (p.country, p.admin1, p.admin2, p.place_id))


def write(places: list[Place]) -> None:
    rows = {place: row for row, place in enumerate(places)}
    matches: dict[tuple[str, int], Match] = {}
    for key, place, match in keyed_names(places):
        known = matches.get((key, rows[place]), match)
        # "Calif." stays an abbreviation, even where a source lists it among the usual names.
        is_abbreviation = Match.ABBREVIATION in (known, match)
        matches[key, rows[place]] = Match.ABBREVIATION if is_abbreviation else min(known, match)
    for row, count in Counter(row for _, row in matches).items():
        place = places[row]
        place.fame += count
        place.lat, place.lon = round(place.lat, 5), round(place.lon, 5)
    keys, entries = zip(*matches, strict=True)
    names = {"key": keys, "match": pa.array(matches.values(), pa.int8())}
    named = pa.table(names | {"entry": pa.array(entries, pa.int32())})
    _save("names", named.sort_by([("key", "ascending"), ("entry", "ascending")]), "key")
    columns = {name: [getattr(place, name) for place in places] for name in ENTRY.names}
    _save("entries", pa.table(columns, schema=ENTRY), "name")
    drawn = {place.place_id: place.outline.wkb for place in places if place.outline}
    _save("outlines", pa.table({"place_id": list(drawn), "outline": list(drawn.values())}))


def _save(name: str, table: pa.Table, sorted_text: str | None = None) -> None:
    pq.write_table(
        table,
        DATA / f"{name}.parquet",
        compression="zstd",
        compression_level=19,
        use_dictionary=["kind", "feature_code", "country", "admin1", "admin2", "match"],
        column_encoding={sorted_text: "DELTA_BYTE_ARRAY"} if sorted_text else None,
        row_group_size=len(table),
        data_page_size=16 << 20,
    )
    print(f"{name}: {len(table):,} rows, {(DATA / f'{name}.parquet').stat().st_size:,} bytes")


if __name__ == "__main__":
    write(assemble(Path(sys.argv[1])))
