"""The places that share passages with a place more often than chance would have it."""

import math

from toposcope.query.database import Row
from toposcope.query.selection import Selection

_FALSE_DISCOVERIES = 0.05


def named_with(chosen: Selection, place_id: int | None, own: str, most: int) -> list[Row]:
    """The surest first. `own` is the view of the place's mentions.

    `passages` name both places, where `expected` would if the two were independent. `p` is Fisher's
    exact test, one-sided, and the places are those that Benjamini and Hochberg's rule keeps at 5%.
    """
    db = chosen.db
    ((total, mine),) = db.query(
        f"""SELECT (SELECT count(*) FROM passages SEMI JOIN kept_documents USING (doc_id)),
            (SELECT count(DISTINCT (doc_id, passage)) FROM {own})"""
    ).fetchall()
    rows = db.rows(
        f"""SELECT place_id, name, kind, country, passages, theirs FROM (
            SELECT place_id, count(is_shared) AS passages, count(*) AS theirs
            FROM (SELECT DISTINCT place_id, doc_id, passage FROM kept_mentions)
            LEFT JOIN (SELECT DISTINCT doc_id, passage, true AS is_shared FROM {own})
            USING (doc_id, passage) GROUP BY place_id
        ) JOIN places USING (place_id) WHERE place_id != $place_id""",
        place_id=place_id or 0,
    )
    tested, rows = len(rows), [row for row in rows if row["passages"] > 1]
    for row in rows:
        theirs = row.pop("theirs")
        row["expected"] = mine * theirs / total
        row["p"] = _at_least(row["passages"], mine, theirs, total)
    rows.sort(key=lambda row: (row["p"], -row["passages"], row["place_id"]))
    passing = (n for n, row in enumerate(rows, 1) if row["p"] <= _FALSE_DISCOVERIES * n / tested)
    return rows[: min(max(passing, default=0), most)]


def _at_least(both: int, one: int, other: int, total: int) -> float:
    """The upper tail of the hypergeometric distribution, or 1 at or below its mean.

    >>> round(_at_least(3, 4, 4, 8), 4)  # Fisher's cups of tea.
    0.2429
    """
    if both * total <= one * other:
        return 1.0
    log_term = _log_ways(one, both) + _log_ways(total - one, other - both) - _log_ways(total, other)
    tail, term = 0.0, math.exp(log_term)
    while term > 1e-12 * tail:
        tail += term
        term *= (one - both) * (other - both) / ((both + 1) * (total - one - other + both + 1))
        both += 1
    return min(tail, 1.0)


def _log_ways(size: int, taken: int) -> float:
    return math.lgamma(size + 1) - math.lgamma(taken + 1) - math.lgamma(size - taken + 1)
