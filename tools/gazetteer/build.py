"""Build the embedded gazetteer: `build.py PACKAGES EXTRACTS`.

PACKAGES is the folder that `fetch.sh` fills. docs/gazetteers.md lists the files in EXTRACTS.
"""

import math
import sys
from collections import Counter
from pathlib import Path

import census
import demonyms
import geonames
import minor
import natural_earth
import placing
import pyarrow as pa
import pyarrow.parquet as pq
import spelling
import supplement
import wof
import wordnet
from draft import Place, entry_table, keyed_names

from toposcope.gazetteer import embedded
from toposcope.gazetteer.embedded import DATA
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.index import write_index
from toposcope.gazetteer.locating import Locator
from toposcope.gazetteer.matching import MINOR_PLACES

_STEPS = 400  # A minor place's point is kept to a 400th of a degree, which is within 200 m.


def known_places(sources: Path) -> list[Place]:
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
    return list({p.place_id: p for p in places if not math.isnan(p.lat)}.values())


def complete(sources: Path, extracts: Path, places: list[Place]) -> Locator:
    """Add the places, names and divisions that the packages lack."""
    places += supplement.features(extracts, places)
    places += wof.seas(extracts, places)
    wordnet.name_places(sources, places)
    wof.name_places(extracts, places)
    supplement.name_places(places)
    demonyms.derive(places)
    locator = placing.place_in_divisions(extracts, places)
    places.sort(key=lambda place: (*place.codes, place.place_id))
    return locator


def write_known(places: list[Place]) -> None:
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
    _save("spellings", spelling.learn_rules(named))
    marks = [place.is_model_written for place in places]
    _save("entries", entry_table(places).append_column("is_model_written", [marks]), "name")
    drawn = {place.place_id: place.outline.wkb for place in places if place.outline}
    _save("outlines", pa.table({"place_id": list(drawn), "outline": list(drawn.values())}))


def write_divisions(extracts: Path) -> None:
    """GeoNames' names of all states and counties, but those of the known ones as we show them."""
    listed = pq.read_table(extracts / "geonames_admin_codes.parquet")
    names = dict(zip(listed["code"].to_pylist(), listed["name"].to_pylist(), strict=True))
    for entry in embedded.entries().to_pandas().query("kind in ('state', 'county')").itertuples():
        codes = (entry.country, entry.admin1, entry.admin2)[: 2 if entry.kind == "state" else 3]
        names[".".join(codes)] = entry.name
    _save(
        "divisions", pa.table({"code": list(names), "name": list(names.values())}).sort_by("code")
    )


def write_minor(entries: pa.Table) -> None:
    count = write_index([entries], MINOR_PLACES, _STEPS, compression_level=19)
    print(f"minor: {count:,} rows, {MINOR_PLACES.stat().st_size:,} bytes")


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


def build(sources: Path, extracts: Path) -> None:
    places = known_places(sources)
    locator = complete(sources, extracts, places)
    write_known(places)
    write_divisions(extracts)
    write_minor(minor.minor_entries(extracts, locator))


if __name__ == "__main__":
    build(Path(sys.argv[1]), Path(sys.argv[2]))
