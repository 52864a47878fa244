"""Mentions counted by any column or period."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from toposcope.query.database import Row, Source
from toposcope.query.filters import NO_FILTERS, Filters
from toposcope.query.keys import Key, find_keys
from toposcope.query.rates import PER_WORDS, count_words, rate_intervals
from toposcope.query.selection import Selection, key_columns, select

_MEASURES = ("mentions", "documents", "rate", "rate_low", "rate_high", "words")


@dataclass(frozen=True)
class Counted:
    """Each row has the keys' values and then the measures, as `names` says.

    `strata` are the values that the documents' own keys take, even where nothing is mentioned.
    """

    keys: list[Key]
    rows: list[tuple[Any, ...]]
    strata: list[Row]

    @property
    def names(self) -> list[str]:
        labels = [key.label for key in self.keys]
        return [f"{k}_key" if k.lower() in _MEASURES else k for k in labels] + list(_MEASURES)


def count(run: Source, by: str | Sequence[str] = (), filters: Filters = NO_FILTERS) -> Counted:
    """The groups that have a mention: in order of time if a key is a period, or else of size."""
    with select(run, filters) as chosen:
        return count_in(chosen, find_keys(chosen.db, by))


def count_in(chosen: Selection, keys: list[Key]) -> Counted:
    db, columns = chosen.db, key_columns(keys)
    own = {f"k{at}": key.label for at, key in enumerate(keys) if key.table == "documents"}
    order = f"ORDER BY {', '.join(own)}" if own else ""
    db.query(
        f"""CREATE OR REPLACE TEMP TABLE numbered AS
        SELECT *, row_number() OVER (ORDER BY stratum, md5(doc_id)) - 1 AS doc FROM (
            SELECT *, dense_rank() OVER ({order}) - 1 AS stratum FROM ({chosen.documents(keys)}))"""
    )
    db.query(
        f"""CREATE OR REPLACE TEMP TABLE counted AS
        SELECT *, dense_rank() OVER (ORDER BY stratum, {columns} NULL::INT) - 1 AS grouped FROM (
            SELECT {columns} doc_id, count(*) AS n FROM ({chosen.grouped(keys)}) GROUP BY ALL
        ) JOIN (SELECT doc_id, doc, stratum FROM numbered) USING (doc_id)"""
    )
    lengths = count_words(db.run)
    doc_ids, stratum = db.arrays("SELECT doc_id, stratum FROM numbered ORDER BY doc")
    words = np.array([lengths[doc_id] for doc_id in doc_ids], np.int64)
    cells = db.arrays("SELECT grouped, doc, n FROM counted ORDER BY grouped")
    intervals = rate_intervals(words, stratum, *cells).tolist()
    totals = np.bincount(stratum, words).astype(np.int64).tolist()

    periods = "".join(f"k{at}, " for at, key in enumerate(keys) if key.period)
    groups = db.query(
        f"""SELECT {columns} sum(n)::BIGINT AS total, count(*), stratum, grouped FROM counted
        GROUP BY ALL ORDER BY {periods} total DESC, {columns} grouped"""
    ).fetchall()
    rows = [
        (*values, n, documents, *_rates(n, totals[at], intervals[group]), totals[at])
        for *values, n, documents, at, group in groups
    ]
    strata = db.query(f"SELECT DISTINCT {', '.join(own) or 1} FROM numbered {order}").fetchall()
    return Counted(keys, rows, [dict(zip(own.values(), row, strict=False)) for row in strata])


def _rates(mentions: int, words: int, interval: list[float]) -> tuple[float | None, ...]:
    """Resampling rounds in single precision, which must not leave the rate outside its interval."""
    rate, (low, high) = PER_WORDS * mentions / max(words, 1), interval
    return (rate, None, None) if np.isnan(low) else (rate, min(low, rate), max(high, rate))
