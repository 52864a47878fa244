"""Everything about one place."""

import re
import unicodedata
from dataclasses import dataclass

from toposcope.core.errors import InputError
from toposcope.core.quoting import quote
from toposcope.query.database import Database, Row, Source
from toposcope.query.lookup import nearest_spellings

_SIMILAR_REGIONS = 5
_EDGE_WEIGHT = 0.15  # Of a cell that an area only touches.
# A name that the gazetteer lacks has no id, and is known by its spelling.
_IDENTITY = r"coalesce(place_id::VARCHAR, lower(regexp_replace(text, '\s+', ' ', 'g')))"


@dataclass(frozen=True)
class PlaceReport:
    """`place` and each of its `namesakes` have the columns of `places`, and `region`, a label."""

    place: Row
    namesakes: list[Row]
    words: list[Row]
    similar_regions: list[Row]
    mentions: list[Row]


def place(run: Source, name: str | int, *, mentions: int = 10, words: int = 20) -> PlaceReport:
    """Everything about one place: its mentions, its region's words, and the regions most like it.

    Parameters
    ----------
    run : Run, str or Path
        A published run, or its folder.
    name : str or int
        Its name, a spelling in the corpus, a name and country ("London, CA"), or its `place_id`.
    mentions, words : int
        The most mentions to quote, and the most words to list.

    Returns
    -------
    PlaceReport

    Examples
    --------
    >>> place("out/demo", "Bergen").place["country"]
    'NO'
    """
    db = Database(run)
    chosen, *others = _find(db, unicodedata.normalize("NFC", str(name)).strip())
    identity = chosen["identity"]
    for row in (chosen, *others):
        del row["identity"]
    similar = db.rows(
        "SELECT other_cell, divergence FROM similar_regions WHERE cell = $cell AND rank <= $most "
        "ORDER BY rank",
        cell=-1 if chosen["cell"] is None else chosen["cell"],
        most=_SIMILAR_REGIONS,
    )
    return PlaceReport(
        chosen,
        others,
        _words(db, chosen, words),
        [db.described[row["other_cell"]] | {"divergence": row["divergence"]} for row in similar],
        _mentions(db, identity, mentions),
    )


def _key(value: str) -> str:
    folded = rf"regexp_replace(strip_accents(lower({value})), '^the\s+', '')"
    return rf"regexp_replace({folded}, '[^\pL\pN]+', '', 'g')"


def _bearers(db: Database, name: str) -> list[Row]:
    """The places that are called so. Those that the text most often means by it come first."""
    rows = db.rows(
        f"""WITH spellings AS (
            SELECT {_IDENTITY} AS identity, place_id, name, text, count(*) AS uses
            FROM mentions GROUP BY ALL
        ), bearers AS (
            SELECT identity, sum(uses) AS uses FROM spellings
            WHERE {_key("$name")} IN ({_key("name")}, {_key("text")}) OR identity = $name
            GROUP BY identity
        )
        SELECT identity, min(place_id) AS place_id, coalesce(min(name), min(text)) AS name,
            min(kind) AS kind, first(country ORDER BY confidence DESC, cell) AS country,
            first(lat ORDER BY confidence DESC, cell) AS lat,
            first(lon ORDER BY confidence DESC, cell) AS lon,
            first(cell ORDER BY confidence DESC, cell) AS cell,
            count(*) AS mentions, count(DISTINCT doc_id) AS documents
        FROM (SELECT *, {_IDENTITY} AS identity FROM mentions) JOIN bearers USING (identity)
        GROUP BY identity ORDER BY min(uses) DESC, identity""",
        name=name,
    )
    return [row | {"region": db.described.get(row["cell"], {}).get("label")} for row in rows]


def _find(db: Database, name: str) -> list[Row]:
    if found := _bearers(db, name) if re.search(r"[^\W_]", name) else []:
        return found
    first, _, within = (part.strip() for part in name.rpartition(","))
    if first and (found := _bearers(db, first)):
        areas = _bearers(db, within)
        countries = {within.upper()} | {a["country"] for a in areas if a["kind"] == "country"}
        ids = [area["place_id"] for area in areas if area["kind"] != "country" and area["place_id"]]
        (cells,) = db.arrays("SELECT cell FROM place_regions WHERE place_id IN $ids", ids=ids)

        def is_inside(row: Row) -> bool:
            labelled = (row["region"] or "").lower().endswith(f", {within.lower()}")
            return labelled or row["country"] in countries or row["cell"] in cells.tolist()

        if not any(map(is_inside, found)):
            listed = "; ".join(f"{row['name']}, {row['country']}" for row in found)
            raise InputError(f"this corpus mentions no {first} in {within}, only {listed}")
        return sorted(found, key=is_inside, reverse=True)
    names = "SELECT name, mentions AS count FROM places"
    near = nearest_spellings(db, name.lower(), names)
    raise InputError(f"this corpus mentions no place called {name!r}{near}")


def _words(db: Database, chosen: Row, most: int) -> list[Row]:
    """The distinctive words of a place's region, or of all the regions of an area."""
    cells = f"SELECT cell, if(inside, 1, {_EDGE_WEIGHT}) FROM place_regions WHERE place_id = $key"
    key = chosen["place_id"]
    if key is None:
        cells, key = "SELECT $key, 1", -1 if chosen["cell"] is None else chosen["cell"]
    return db.rows(
        f"""SELECT word, round(sum(score * weight), 9) AS score
        FROM region_words JOIN ({cells}) AS own(cell, weight) USING (cell)
        GROUP BY word ORDER BY 2 DESC, word LIMIT $most""",
        key=key,
        most=most,
    )


def _mentions(db: Database, identity: str, most: int) -> list[Row]:
    """Documents take turns, and each starts from its middle, away from its table of contents."""
    rows = db.rows(
        f"""SELECT doc_id, start_char, end_char, page, confidence FROM (
            SELECT *, count(*) OVER own AS uses,
                abs(start_char - median(start_char) OVER own) AS remoteness
            FROM mentions WHERE {_IDENTITY} = $identity WINDOW own AS (PARTITION BY doc_id))
        ORDER BY row_number() OVER (PARTITION BY doc_id ORDER BY demonym, remoteness, start_char)
            / sqrt(uses) + demonym::INT * 1e6, doc_id, start_char LIMIT $most""",
        identity=identity,
        most=most,
    )
    asked = "SELECT doc_id, title, text FROM documents WHERE doc_id IN $doc_ids"
    documents = {d["doc_id"]: d for d in db.rows(asked, doc_ids={row["doc_id"] for row in rows})}
    for row in rows:
        document = documents[row["doc_id"]]
        row["title"] = document["title"]
        row["text"] = quote(document["text"], row["start_char"], row["end_char"])
    return sorted(rows, key=lambda row: (row["doc_id"], row["start_char"]))
