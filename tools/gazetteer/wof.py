"""What Who's On First adds to the known places: seas, and names in the languages that we read."""

from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq
from draft import Index, Place

from toposcope.gazetteer.entries import Match, own_id

# Its translations were matched by name, so those of a small place may be a famous namesake's.
LEAST_TRANSLATED = 20_000
_SAME_SEA_KM = 300


def seas(extracts: Path, places: list[Place]) -> list[Place]:
    """The seas, gulfs and straits that are not known yet."""
    rows = pq.read_table(extracts / "wof.parquet", filters=pc.field("placetype") == "marinearea")
    index, ids, new = (
        Index(p for p in places if p.kind in ("sea", "lake", "river")),
        {p.place_id for p in places},
        [],
    )
    for row in rows.to_pylist():
        place_id = row["geonames_id"] or own_id("wof", row["wof_id"])
        place = Place(place_id, row["name"], row["lat"], row["lon"], "SEA")
        place.radius_km = ((row["area_km2"] or 0) / 3.14) ** 0.5
        names = [name.partition(":")[2] for name in row["names"] if not name.startswith("und:")]
        known = index.named(place.name, *names)
        is_new = all(p.km_to(place) > _SAME_SEA_KM + 2 * p.radius_km for p in known)
        if is_new and place_id not in ids and place.radius_km < 1000:
            place.call(names, Match.USUAL)
            ids.add(place_id)
            new.append(place)
    return new


def villages(extracts: Path, names: list[str]) -> list[Place]:
    """The settlements of these names that have a GeoNames id."""
    wanted = pc.field("name").isin(names) & (pc.field("placetype") == "locality")
    rows = pq.read_table(extracts / "wof.parquet", filters=wanted & (pc.field("geonames_id") > 0))
    return [
        Place(row["geonames_id"], row["name"], row["lat"], row["lon"], "PPL", row["country"])
        for row in rows.to_pylist()
    ]


def name_places(extracts: Path, places: list[Place]) -> None:
    """What the languages of western Europe call the larger places."""
    by_id = {place.place_id: place for place in places if place.population >= LEAST_TRANSLATED}
    wanted = pc.field("geonames_id").isin(list(by_id))
    for row in pq.read_table(extracts / "wof.parquet", filters=wanted).to_pylist():
        place = by_id[row["geonames_id"]]
        if (row["placetype"] == "locality") == (place.kind == "town"):
            tagged = (name.split(":", 1) for name in row["names"])
            names = [name for languages, name in tagged if languages not in ("und", "la")]
            # Only an alias that GeoNames has too is sure to be this place's, and no demonym.
            aliases = [name for name in names if place.names.get(name) == Match.ALIAS]
            place.call(aliases, Match.USUAL)
