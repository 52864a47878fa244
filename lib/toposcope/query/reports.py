"""Everything about one word or phrase."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

import numpy as np

from toposcope.core.quoting import quote
from toposcope.query.database import Database, Row, Source
from toposcope.query.filters import NO_FILTERS, Filters
from toposcope.query.keys import find_keys
from toposcope.query.locating import context_weights
from toposcope.query.lookup import Usage, kept_usage, likely_in, look_up, region_rows
from toposcope.query.selection import select
from toposcope.query.texts import read_texts
from toposcope.query.word_groups import word_groups
from toposcope.words.distributions import Uses, distributions
from toposcope.words.spelling import find_phrase

_EXAMPLE_REGIONS = 5


@dataclass(frozen=True)
class WordReport:
    """`regions` starts with the peak. `geographic` is as in the table `words`.

    `near_peak` is the share of its uses within `reach_km` of the peak, and `corpus_near_peak` that
    of all words. With keys, `groups` has the counts, the peak and the `regions` of each group, and
    its `difference` from the others, from 0 to 1.
    """

    word: str
    count: int
    passages: int
    documents: int
    geographic: float
    reach_km: float
    near_peak: float
    corpus_near_peak: float
    regions: list[Row]
    examples: list[Row]
    groups: list[Row] = field(default_factory=list)


def word(
    run: Source,
    text: str,
    *,
    context: str = "",
    examples: int = 5,
    by: str | Sequence[str] = (),
    filters: Filters = NO_FILTERS,
) -> WordReport:
    """Where a word or phrase is used: p(region | word), with passages.

    Parameters
    ----------
    run : Run, str or Path
        A published run, or its folder.
    text : str
        A word or phrase.
    context : str
        Other words. The regions are then weighted by how well they suit those.
    examples : int
        The most passages to quote.
    by : str or list of str
        Keys to compare groups by, such as "author" or "date:decade".
    filters : Filters
        Which passages count.

    Returns
    -------
    WordReport

    Examples
    --------
    >>> word("out/demo", "Fjord").word
    'fjord'
    """
    db = Database(run)
    if not (by or filters):
        return _report(db, look_up(db, text), context, examples, "passages")
    with select(db, filters) as chosen:
        keys, found = find_keys(db, by), kept_usage(db, text)
        groups = word_groups(chosen, keys, found) if keys else []
        report = _report(db, found.usage(db), context, examples, "kept_passages")
        return replace(report, groups=groups)


def _report(db: Database, usage: Usage, context: str, examples: int, passages: str) -> WordReport:
    regions, everywhere = db.regions, usage.tokens
    if context and everywhere.any():
        weights = everywhere * context_weights(db, context, usage.word)
        everywhere = weights * everywhere.sum() / weights.sum()
    region = np.flatnonzero(everywhere)
    tokens, rows = everywhere[region], region_rows(db, everywhere)
    spread = distributions(Uses(np.array([0, len(region)]), region, tokens), regions)
    cells = [row["cell"] for row in rows[:_EXAMPLE_REGIONS]]
    near = regions.near(regions.xyz @ regions.xyz[spread.peak[0]]) & bool(len(region))
    return WordReport(
        usage.word,
        usage.occurrences,
        usage.passages,
        usage.documents,
        float(spread.geographic[0]),
        regions.reach_km,
        float(tokens @ near[region] / (tokens.sum() or 1)),
        float(regions.share @ near),
        rows,
        _examples(db, usage.word, cells, examples, passages) if examples else [],
    )


def _examples(db: Database, phrase: str, cells: list[int], most: int, passages: str) -> list[Row]:
    """Uses from the documents that are most about the word's main regions, which take turns."""
    is_likely = "regexp_matches(text, $pattern)"
    if passages == "kept_passages":  # The search has been made.
        is_likely = f"doc_id IN (SELECT doc_id FROM found SEMI JOIN {passages} USING (doc_id))"
    ranked = db.rows(
        f"""SELECT doc_id FROM documents LEFT JOIN (
            SELECT doc_id, sum(share * (CASE cell WHEN $peak THEN 3 ELSE 1 END)) AS share
            FROM document_regions WHERE cell IN $cells GROUP BY doc_id) USING (doc_id)
        WHERE {is_likely} ORDER BY round(share, 9) DESC NULLS LAST, doc_id""",
        peak=cells[0] if len(cells) else -1,
        cells=cells,
        pattern=likely_in(phrase),
    )
    doc_ids, batch = [row["doc_id"] for row in ranked], 2 * most
    found: list[list[tuple[bool, Row]]] = []
    while doc_ids and len(found) < most:  # The pattern also finds the word inside longer ones.
        found += _quotations(db, phrase, doc_ids[:batch], cells, most, passages)
        doc_ids, batch = doc_ids[batch:], 4 * batch
    turns = [each for each in chain(*zip_longest(*found)) if each]
    return [row for _, row in sorted(turns, key=lambda each: each[0])[:most]]


def _quotations(
    db: Database, phrase: str, doc_ids: list[str], cells: list[int], most: int, kept: str
) -> list[list[tuple[bool, Row]]]:
    """For each document, its best uses in different passages, and whether each is far from home."""
    passages_of = dict(
        db.query(
            f"""SELECT doc_id,
                list((start_char, place, lat, lon, cell, end_char) ORDER BY start_char)
            FROM {kept} WHERE doc_id IN $doc_ids GROUP BY doc_id""",
            doc_ids=doc_ids,
        ).fetchall()
    )
    found, documents = [], read_texts(db.run, passages_of.keys())
    for doc_id, title, text in sorted(documents, key=lambda each: doc_ids.index(each.doc_id)):
        passages = passages_of[doc_id]
        spans = list(find_phrase(phrase, text))
        inside = np.searchsorted([p[0] for p in passages], [s for s, _ in spans], "right") - 1
        uses = dict(zip(inside.tolist()[::-1], spans[::-1], strict=True))
        uses = {at: span for at, span in uses.items() if at >= 0 and span[0] < passages[at][5]}
        quoted = []
        # A book's first and last uses of a word are often in its contents and its index.
        edges = {at: abs(2 * turn + 1 - len(uses)) for turn, at in enumerate(uses)}
        for at in sorted(uses, key=lambda at: (passages[at][4] not in cells, edges[at]))[:most]:
            (start, end), (_, place, lat, lon, cell, _) = uses[at], passages[at]
            row: Row = {"doc_id": doc_id, "title": title}
            row |= {"start_char": start, "end_char": end, "place": place, "lat": lat, "lon": lon}
            quoted.append((cell not in cells, row | {"text": quote(text, start, end)}))
        found += [quoted] * bool(quoted)
    return found
