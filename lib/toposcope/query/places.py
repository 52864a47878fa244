"""Everything about one place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from toposcope.core.quoting import quote
from toposcope.query.contrast import contrast
from toposcope.query.database import Database, Row, Source, literal
from toposcope.query.filters import NO_FILTERS, Filters
from toposcope.query.keys import find_keys
from toposcope.query.names import IDENTITY, find_places
from toposcope.query.selection import select
from toposcope.query.texts import read_texts
from toposcope.query.together import named_with

_SIMILAR_REGIONS = 5
_EDGE_WEIGHT = 0.15  # Of a cell that an area only touches.


@dataclass(frozen=True)
class PlaceReport:
    """`place` and each of its `namesakes` have the columns of `places`, and `region`, a label.

    `named_with` are the places that share its passages beyond chance. With keys, `groups` has a row
    for each group and each word that sets it apart there, with a passage.
    """

    place: Row
    namesakes: list[Row]
    words: list[Row]
    similar_regions: list[Row]
    mentions: list[Row]
    named_with: list[Row]
    groups: list[Row]


def place(
    run: Source,
    name: str | int,
    *,
    mentions: int = 10,
    words: int = 20,
    by: str | Sequence[str] = (),
    filters: Filters = NO_FILTERS,
) -> PlaceReport:
    """Everything about one place: its mentions, its region's words, and the regions most like it.

    Parameters
    ----------
    run : Run, str or Path
        A published run, or its folder.
    name : str or int
        Its name, a spelling in the corpus, a name and country ("London, CA"), or its `place_id`.
    mentions, words : int
        The most mentions to quote, and the most words and other places to list.
    by : str or list of str
        Keys to compare groups by, such as "author" or "date:decade".
    filters : Filters
        Which mentions count.

    Returns
    -------
    PlaceReport

    Examples
    --------
    >>> place("out/demo", "Bergen").place["country"]
    'NO'
    """
    db = Database(run)
    found, *others = find_places(db, str(name))
    identity = found["identity"]
    for row in (found, *others):
        del row["identity"]
    if found["place_id"] is None:  # To ask for such a name is to ask for guesses.
        filters = replace(filters, guesses=True)
    with select(db, filters) as chosen:
        keys = find_keys(db, by)
        own = f"place_id = {identity}" if found["place_id"] else f"{IDENTITY} = {literal(identity)}"
        db.query(f"CREATE TEMP TABLE own_mentions AS FROM kept_mentions WHERE {own}")
        counts = "count(*) AS mentions, count(DISTINCT doc_id) AS documents"
        return PlaceReport(
            found | db.rows(f"SELECT {counts} FROM own_mentions")[0],
            others,
            _words(db, found, words),
            _similar_regions(db, found),
            _mentions(db, mentions),
            named_with(chosen, found["place_id"], "own_mentions", words),
            contrast(chosen, keys, _about(found), words) if keys else [],
        )


def _about(found: Row) -> str:
    """A query for the mentions of a place, and of those in it if it is a country or a state."""
    inside = f"country = {literal(found['country'] or '')}"
    if found["kind"] == "state" and found.get("admin1"):
        inside += f" AND admin1 = {literal(found['admin1'])}"
    elif found["kind"] != "country":
        return "own_mentions"
    return f"(FROM kept_mentions WHERE {inside} OR place_id = {found['place_id']})"


def _similar_regions(db: Database, found: Row) -> list[Row]:
    similar = db.rows(
        "SELECT other_cell, divergence FROM similar_regions WHERE cell = $cell AND rank <= $most "
        "ORDER BY rank",
        cell=-1 if found["cell"] is None else found["cell"],
        most=_SIMILAR_REGIONS,
    )
    return [db.described[row["other_cell"]] | {"divergence": row["divergence"]} for row in similar]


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


def _mentions(db: Database, most: int) -> list[Row]:
    """Documents take turns, and each starts from its middle, away from its table of contents."""
    rows = db.rows(
        """SELECT doc_id, start_char, end_char, page, confidence FROM (
            SELECT *, count(*) OVER own AS uses,
                abs(start_char - median(start_char) OVER own) AS remoteness
            FROM own_mentions WINDOW own AS (PARTITION BY doc_id))
        ORDER BY row_number() OVER (PARTITION BY doc_id ORDER BY demonym, remoteness, start_char)
            / sqrt(uses) + demonym::INT * 1e6, doc_id, start_char LIMIT $most""",
        most=most,
    )
    by_document = defaultdict(list)
    for row in rows:
        by_document[row["doc_id"]].append(row)
    for doc_id, title, text in read_texts(db.run, by_document.keys()) if rows else ():
        for row in by_document[doc_id]:
            row |= {"title": title, "text": quote(text, row["start_char"], row["end_char"])}
    return sorted(rows, key=lambda row: (row["doc_id"], row["start_char"]))
