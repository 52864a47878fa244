"""Where a word or phrase is used: from the tables for a word, and from the texts for a phrase."""

from collections.abc import Iterator
from typing import NamedTuple, NoReturn

import numpy as np
from rapidfuzz.distance import OSA

from toposcope.core.arrays import Floats, Indices
from toposcope.core.errors import InputError
from toposcope.core.ragged import bounds_by_owner
from toposcope.query.database import IS_PLACED, Database, literal
from toposcope.words.distributions import NEGLIGIBLE_SHARE, main_shares
from toposcope.words.spelling import find_phrase, phrase_of, words_of

_SUGGESTIONS = 6
_STRIDE = 2**31  # More than any offset, so that a document and an offset make one number.


class Usage(NamedTuple):
    word: str
    occurrences: int
    passages: int
    documents: int
    tokens: Floats  # Its uses in each of `Database.regions`.


def look_up(db: Database, typed: str) -> Usage:
    """The usage of a word or phrase. If it has none, the error suggests others."""
    word = phrase_of(typed)
    listed = db.rows("SELECT count, passages, documents FROM words WHERE word = $w", w=word)
    if not listed or words_of(word) != [word]:
        return _search(db, word)
    cell, tokens = db.arrays("SELECT cell, tokens FROM word_regions WHERE word = $w", w=word)
    count, passages, documents = listed[0].values()
    return Usage(word, count, passages, documents, by_region(db, cell, tokens))


def by_region(db: Database, cell: Indices, values: Floats) -> Floats:
    """Values summed for each of `Database.regions`. Other cells are left out."""
    cells = db.regions.cells
    known = np.isin(cell, cells)
    return np.bincount(np.searchsorted(cells, cell[known]), values[known], len(cells))


def likely_in(phrase: str) -> str:
    """A pattern that DuckDB finds in every text that has the phrase."""
    return "(?i)" + r"[^a-z]*".join(words_of(phrase))


def _uses(db: Database, phrase: str) -> Iterator[tuple[str, list[int]]]:
    texts = db.query(
        "SELECT doc_id, text FROM documents WHERE regexp_matches(text, $pattern)",
        pattern=likely_in(phrase),
    )
    while rows := texts.fetchmany(16):
        for doc_id, text in rows:
            if starts := [start for start, _ in find_phrase(phrase, text)]:
                yield doc_id, starts


def _search(db: Database, phrase: str) -> Usage:
    found = dict(_uses(db, phrase))
    if not found:
        _unknown(db, phrase)
    used = np.concatenate([np.add(s, at * _STRIDE) for at, s in enumerate(found.values())])
    numbered = [(doc_id, at * _STRIDE) for at, doc_id in enumerate(found)]
    documents = f"(VALUES {', '.join(map(literal, numbered))}) AS found(doc_id, shift)"
    db.query(f"CREATE OR REPLACE TEMP VIEW found AS FROM {documents}")
    key = "shift::BIGINT + start_char"
    (starts,) = db.arrays(f"SELECT {key} FROM passages JOIN found USING (doc_id) ORDER BY 1")
    passages = np.unique(starts[np.searchsorted(starts, used, "right") - 1])
    start, cell, share = db.arrays(
        f"SELECT {key}, cell, share FROM passage_regions JOIN found USING (doc_id) "
        f"WHERE share > {NEGLIGIBLE_SHARE} AND {IS_PLACED} ORDER BY ALL"
    )
    kept = np.isin(start, passages)
    bounds = bounds_by_owner(np.searchsorted(passages, start[kept]), len(passages))
    tokens = by_region(db, cell[kept], main_shares(bounds, share[kept]))
    return Usage(phrase, len(used), len(passages), len(found), tokens)


def _unknown(db: Database, phrase: str) -> NoReturn:
    near = nearest_spellings(db, phrase, "SELECT word AS name, count FROM words")
    raise InputError(f"{phrase!r} does not occur in this corpus{near}")


def nearest_spellings(db: Database, asked: str, names: str) -> str:
    """The end of a message that suggests some of a query's `name`s, each with its `count`."""
    rows = db.rows(
        f"""SELECT name, jaro_winkler_similarity(strip_accents(lower(name)), strip_accents($asked))
            AS likeness, sum(count) AS total
        FROM ({names}) GROUP BY name HAVING likeness > 0.75
        ORDER BY likeness + 0.01 * ln(total) DESC, name LIMIT 40""",
        asked=asked,
    )
    rows.sort(key=lambda row: OSA.distance(asked, row["name"].lower(), score_cutoff=1))
    listed = ", ".join(row["name"] for row in rows[:_SUGGESTIONS])
    return f"; did you mean {listed}?" if rows else ""
