"""Finding a place by what a user calls it."""

import re
import unicodedata
from contextlib import suppress

from toposcope.core.errors import InputError
from toposcope.query.database import Database, Row
from toposcope.query.lookup import nearest_spellings

# A name that the gazetteer lacks has no id, and is known by its spelling.
IDENTITY = r"coalesce(place_id::VARCHAR, lower(regexp_replace(text, '\s+', ' ', 'g')))"
_CODES = {"country": ["country"], "state": ["country", "admin1"]}
_CODES["county"] = ["country", "admin1", "admin2"]


def point_of(db: Database, name: str) -> tuple[float, float]:
    """Where the corpus's place of that name is, or else the gazetteer's."""
    with suppress(InputError):
        if (place := find_places(db, name)[0])["place_id"] is not None:
            return place["lat"], place["lon"]
    first, *holders = name.split(",")
    found = _entries(first)
    for holder in holders:
        areas = [area for area in _entries(holder) if area["kind"] in _CODES]
        found = [
            place
            for place in found
            if place["country"] == holder.strip().upper()
            or any(
                all(place[code] == area[code] for code in _CODES[area["kind"]]) for area in areas
            )
        ]
    if not found:
        raise InputError(f"there is no place called {name!r}; give its point, as in 37.69,-97.34")
    best = min(
        found, key=lambda place: (place["obscurity"], place["is_alias"], -place["population"])
    )
    return best["lat"], best["lon"]


def _entries(name: str) -> list[Row]:
    """The embedded gazetteer's places that bear a name as it is written."""
    from toposcope.gazetteer.entries import Match
    from toposcope.gazetteer.keys import name_of
    from toposcope.gazetteer.matching import match_embedded
    from toposcope.gazetteer.variants import Variant

    rows = match_embedded([name_of(name)]).to_pylist() if re.search(r"[^\W_]", name) else []
    return [
        row | {"is_alias": row["match"] > Match.USUAL}
        for row in rows
        if row["variant"] <= Variant.REWORDED
    ]


def _key(value: str) -> str:
    folded = rf"regexp_replace(strip_accents(lower({value})), '^the\s+', '')"
    return rf"regexp_replace({folded}, '[^\pL\pN]+', '', 'g')"


def _bearers(db: Database, name: str) -> list[Row]:
    """The places that are called so. Those that the text most often means by it come first."""
    divisions = [column for column in ("admin1", "admin2") if column in db.columns("mentions")]
    rows = db.rows(
        f"""WITH spellings AS (
            SELECT {IDENTITY} AS identity, place_id, name, text, count(*) AS uses
            FROM mentions GROUP BY ALL
        ), bearers AS (
            SELECT identity, sum(uses) AS uses FROM spellings
            WHERE {_key("$name")} IN ({_key("name")}, {_key("text")}) OR identity = $name
            GROUP BY identity
        )
        SELECT identity, min(place_id) AS place_id, coalesce(min(name), min(text)) AS name,
            min(kind) AS kind, first(country ORDER BY confidence DESC, cell) AS country,
            {"".join(f"min({column}) AS {column}, " for column in divisions)}
            first(lat ORDER BY confidence DESC, cell) AS lat,
            first(lon ORDER BY confidence DESC, cell) AS lon,
            first(cell ORDER BY confidence DESC, cell) AS cell,
            count(*) FILTER (is_plain) AS mentions,
            count(DISTINCT doc_id) FILTER (is_plain) AS documents
        FROM (SELECT *, {IDENTITY} AS identity, NOT (demonym OR listed) AS is_plain FROM mentions)
        JOIN bearers USING (identity)
        GROUP BY identity ORDER BY min(uses) DESC, identity""",
        name=name,
    )
    return [row | {"region": db.described.get(row["cell"], {}).get("label")} for row in rows]


def find_places(db: Database, name: str) -> list[Row]:
    """The corpus's places by a name or a spelling of it, perhaps with what they lie in."""
    name = unicodedata.normalize("NFC", name).strip()
    if found := _bearers(db, name) if re.search(r"[^\W_]", name) else []:
        return found
    first, _, within = (part.strip() for part in name.rpartition(","))
    if first and (found := _bearers(db, first)):
        areas = _bearers(db, within)
        countries = {within.upper()} | {a["country"] for a in areas if a["kind"] == "country"}
        ids = [area["place_id"] for area in areas if area["kind"] != "country" and area["place_id"]]
        (cells,) = db.arrays("SELECT cell FROM place_regions WHERE place_id IN $ids", ids=ids)

        named = {within.title()} | {area["name"] for area in areas}

        def is_inside(row: Row) -> bool:
            labelled = (row["region"] or "").lower().endswith(f", {within.lower()}")
            labelled |= within.lower() in ((row.get(c) or "").lower() for c in ("admin1", "admin2"))
            return labelled or row["country"] in countries or row["cell"] in cells.tolist()

        if not any(map(is_inside, found)):
            listed = "; ".join(f"{row['name']}, {row['country']}" for row in found)
            raise InputError(f"this corpus mentions no {first} in {within}, only {listed}")
        return sorted(
            found, key=lambda row: (row.get("admin1") in named, is_inside(row)), reverse=True
        )
    names = "SELECT name, mentions AS count FROM places"
    near = nearest_spellings(db, name.lower(), names)
    raise InputError(f"this corpus mentions no place called {name!r}{near}")
