"""Everything about one word or phrase."""

from dataclasses import dataclass
from itertools import chain, zip_longest

import numpy as np

from toposcope.core.arrays import Indices
from toposcope.core.quoting import quote
from toposcope.query.database import Database, Row, Source
from toposcope.query.locating import context_weights
from toposcope.query.lookup import likely_in, look_up
from toposcope.words.distributions import Uses, distributions
from toposcope.words.spelling import find_phrase

_EXAMPLE_REGIONS = 5


@dataclass(frozen=True)
class WordReport:
    """`regions` starts with the peak. `geographic` is as in the table `words`.

    `near_peak` is the share of its uses within `reach_km` of the peak, and `corpus_near_peak` that
    of all words.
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


def word(run: Source, text: str, *, context: str = "", examples: int = 5) -> WordReport:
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

    Returns
    -------
    WordReport

    Examples
    --------
    >>> word("out/demo", "Fjord").word
    'fjord'
    """
    db = Database(run)
    usage, regions = look_up(db, text), db.regions
    region = np.flatnonzero(usage.tokens)
    tokens = usage.tokens[region]
    if context and len(region):
        weights = tokens * context_weights(db, context, usage.word)[region]
        tokens = weights * tokens.sum() / weights.sum()
    spread = distributions(Uses(np.array([0, len(region)]), region, tokens), regions)
    order = np.argsort(-spread.p_region, kind="stable")
    columns = {"tokens": tokens, "p_region": spread.p_region, "p_shrunk": spread.p_shrunk}
    rows = [
        db.described[regions.cells[region[at]]]
        | {name: float(values[at]) for name, values in columns.items()}
        for at in order
    ]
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
        _examples(db, usage.word, regions.cells[region[order[:_EXAMPLE_REGIONS]]], examples),
    )


def _examples(db: Database, phrase: str, cells: Indices, most: int) -> list[Row]:
    """Uses from the documents that are most about the word's main regions, which take turns."""
    ranked = db.rows(
        """SELECT doc_id FROM documents LEFT JOIN (
            SELECT doc_id, sum(share * (CASE cell WHEN $peak THEN 3 ELSE 1 END)) AS share
            FROM document_regions WHERE cell IN $cells GROUP BY doc_id) USING (doc_id)
        WHERE regexp_matches(text, $pattern) ORDER BY round(share, 9) DESC NULLS LAST, doc_id""",
        peak=cells[0] if len(cells) else -1,
        cells=cells,
        pattern=likely_in(phrase),
    )
    doc_ids, batch = [row["doc_id"] for row in ranked], 2 * most
    found: list[list[tuple[bool, Row]]] = []
    while doc_ids and len(found) < most:  # The pattern also finds the word inside longer ones.
        found += _quotations(db, phrase, doc_ids[:batch], cells.tolist(), most)
        doc_ids, batch = doc_ids[batch:], 4 * batch
    turns = [each for each in chain(*zip_longest(*found)) if each]
    return [row for _, row in sorted(turns, key=lambda each: each[0])[:most]]


def _quotations(
    db: Database, phrase: str, doc_ids: list[str], cells: list[int], most: int
) -> list[list[tuple[bool, Row]]]:
    """For each document, its best uses in different passages, and whether each is far from home."""
    documents = db.rows(
        """SELECT doc_id, title, text, passages FROM documents JOIN (
            SELECT doc_id, list((start_char, place, lat, lon, cell) ORDER BY start_char) AS passages
            FROM passages WHERE doc_id IN $doc_ids GROUP BY doc_id) USING (doc_id)
        WHERE doc_id IN $doc_ids""",
        doc_ids=doc_ids,
    )
    found = []
    for document in sorted(documents, key=lambda document: doc_ids.index(document["doc_id"])):
        text, passages = document["text"], document["passages"]
        spans = list(find_phrase(phrase, text))
        inside = np.searchsorted([p[0] for p in passages], [s for s, _ in spans], "right") - 1
        uses = dict(zip(inside.tolist()[::-1], spans[::-1], strict=True))
        quoted = []
        # A book's first and last uses of a word are often in its contents and its index.
        edges = {at: abs(2 * turn + 1 - len(uses)) for turn, at in enumerate(uses)}
        for at in sorted(uses, key=lambda at: (passages[at][4] not in cells, edges[at]))[:most]:
            (start, end), (_, place, lat, lon, cell) = uses[at], passages[at]
            row = {name: document[name] for name in ("doc_id", "title")}
            row |= {"start_char": start, "end_char": end, "place": place, "lat": lat, "lon": lon}
            quoted.append((cell not in cells, row | {"text": quote(text, start, end)}))
        found += [quoted] * bool(quoted)
    return found
