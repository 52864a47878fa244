"""Where a word or phrase is used: from the tables for a word, and from the texts for a phrase."""

from collections.abc import Iterator
from typing import NamedTuple, NoReturn

import numpy as np
from rapidfuzz.distance import OSA

from toposcope.core.arrays import Counts, Floats, Indices
from toposcope.core.errors import InputError
from toposcope.core.ragged import bounds_by_owner, owners_of
from toposcope.query.database import IS_PLACED, Database, Row, literal
from toposcope.query.texts import read_texts
from toposcope.words.distributions import NEGLIGIBLE_SHARE, Uses, distributions, main_shares
from toposcope.words.spelling import find_phrase, phrase_of, words_of

PASSAGE_KEY = "shift::BIGINT + start_char"  # In a join with the view `found`.

_SUGGESTIONS = 6
_STRIDE = 2**31  # More than any offset, so that a document and an offset make one number.


class Usage(NamedTuple):
    word: str
    occurrences: int
    passages: int
    documents: int
    tokens: Floats  # Its uses in each of `Database.regions`.


class Occurrences(NamedTuple):
    """The passages that have a phrase, each as a `PASSAGE_KEY`, and the shares of their regions."""

    word: str
    passages: Indices
    counts: Counts  # Of the phrase in each.
    owner: Indices  # These three have a value for each share.
    cell: Indices
    share: Floats

    def among(self, passages: Indices) -> Occurrences:
        kept = np.isin(self.passages, passages)
        return self._replace(counts=self.counts * kept, share=self.share * kept[self.owner])

    def usage(self, db: Database) -> Usage:
        passages, tokens = self.passages[self.counts > 0], by_region(db, self.cell, self.share)
        documents = len(np.unique(passages // _STRIDE))
        return Usage(self.word, int(self.counts.sum()), len(passages), documents, tokens)


def look_up(db: Database, typed: str) -> Usage:
    """The usage of a word or phrase. If it has none, the error suggests others."""
    word = phrase_of(typed)
    listed = db.rows("SELECT count, passages, documents FROM words WHERE word = $w", w=word)
    if not listed or words_of(word) != [word]:
        return _search(db, word).usage(db)
    cell, tokens = db.arrays("SELECT cell, tokens FROM word_regions WHERE word = $w", w=word)
    count, passages, documents = listed[0].values()
    return Usage(word, count, passages, documents, by_region(db, cell, tokens))


def kept_usage(db: Database, typed: str) -> Occurrences:
    """The uses of a word or phrase in the passages that a `Selection` keeps."""
    among = set(db.arrays("FROM kept_documents")[0])
    found = _search(db, phrase_of(typed), among)
    (kept,) = db.arrays(f"SELECT {PASSAGE_KEY} FROM kept_passages JOIN found USING (doc_id)")
    if not (found := found.among(kept)).counts.any():
        raise InputError(f"{found.word!r} does not occur in the passages that the filters keep")
    return found


def region_rows(db: Database, tokens: Floats, *more: str) -> list[Row]:
    """The regions that have some of a word's `tokens`, with its probabilities, the peak first."""
    region = np.flatnonzero(tokens)
    spread = distributions(Uses(np.array([0, len(region)]), region, tokens[region]), db.regions)
    columns = {name: getattr(spread, name) for name in ("p_region", "p_shrunk", *more)}
    return [
        db.described[db.regions.cells[region[at]]]
        | {"tokens": float(tokens[region[at]])}
        | {name: float(values[at]) for name, values in columns.items()}
        for at in np.argsort(-spread.p_region, kind="stable")
    ]


def by_region(db: Database, cell: Indices, values: Floats) -> Floats:
    """Values summed for each of `Database.regions`. Other cells are left out."""
    cells = db.regions.cells
    known = np.isin(cell, cells)
    return np.bincount(np.searchsorted(cells, cell[known]), values[known], len(cells))


def likely_in(phrase: str) -> str:
    """An RE2 pattern that is found in every text that has the phrase."""
    return "(?i)" + r"[^a-z]*".join(words_of(phrase))


def _uses(db: Database, phrase: str, among: set[str] | None) -> Iterator[tuple[str, list[int]]]:
    for doc_id, _, text in read_texts(db.run, among, likely_in(phrase)):
        if starts := [start for start, _ in find_phrase(phrase, text)]:
            yield doc_id, starts


def _search(db: Database, phrase: str, among: set[str] | None = None) -> Occurrences:
    """This also makes the view `found`, of the documents that have the phrase."""
    found = dict(sorted(_uses(db, phrase, among)))
    if not found:
        if among is not None and any(_uses(db, phrase, None)):
            raise InputError(f"{phrase!r} does not occur in the documents that the filters keep")
        _unknown(db, phrase)
    used = np.concatenate([np.add(s, at * _STRIDE) for at, s in enumerate(found.values())])
    numbered = [(doc_id, at * _STRIDE) for at, doc_id in enumerate(found)]
    documents = f"(VALUES {', '.join(map(literal, numbered))}) AS found(doc_id, shift)"
    db.query(f"CREATE OR REPLACE TEMP VIEW found AS FROM {documents}")
    key = PASSAGE_KEY
    (starts,) = db.arrays(f"SELECT {key} FROM passages JOIN found USING (doc_id) ORDER BY 1")
    holding = starts[np.searchsorted(starts, used, "right") - 1]
    passages, counts = np.unique(holding, return_counts=True)
    start, cell, share = db.arrays(
        f"SELECT {key}, cell, share FROM passage_regions JOIN found USING (doc_id) "
        f"WHERE share > {NEGLIGIBLE_SHARE} AND {IS_PLACED} ORDER BY ALL"
    )
    kept = np.isin(start, passages)
    bounds = bounds_by_owner(np.searchsorted(passages, start[kept]), len(passages))
    shares = main_shares(bounds, share[kept])
    return Occurrences(phrase, passages, counts, owners_of(bounds), cell[kept], shares)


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
