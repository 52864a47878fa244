"""Where a text is set, going by its words alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.errors import InputError
from toposcope.core.ragged import owners_of
from toposcope.query.database import Database, Row, Source
from toposcope.words.distributions import Regions
from toposcope.words.spelling import words_of

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True)
class Locator:
    """Naive Bayes at several scales, in which the more geographic words have more influence."""

    scales: tuple[float, ...] = (0.3, 1.0, 3.0)  # How far regions share their words, in cells.
    borrowing: float = 0.1  # From the corpus, as a multiple of a typical neighbourhood's size.
    least_influence: float = 0.03
    sharpness: float = 1.3

    def evidence(self, uses: sparse.csr_array, geographic: Floats, regions: Regions) -> Evidence:
        """What each word, a row of `uses`, says about each region."""
        frequency = uses.sum(axis=1) / regions.tokens.sum()
        influence = (self.least_influence + geographic) / len(self.scales)
        found, absent = 0 * uses, np.zeros(len(regions.cells))
        for scale in self.scales:
            closeness = regions.closeness(scale)
            nearby, size = uses @ closeness, closeness @ regions.tokens
            borrowed, word = self.borrowing * (regions.share @ size), owners_of(nearby.indptr)
            nearby.data = influence[word] * np.log1p(nearby.data / (borrowed * frequency[word]))
            found, absent = found + nearby, absent + np.log(borrowed / (size + borrowed))
        return Evidence(found, influence, absent)

    def posterior(self, evidence: Evidence, words: Indices, regions: Regions) -> Floats:
        """The probability of each region, for a text that has these rows of `evidence`."""
        # A text's words are far from independent, so their weight grows more slowly than they do.
        weight = self.sharpness / (1 + evidence.influence[words].sum() * len(self.scales)) ** 0.3
        score = weight * evidence.log_lift(words) + 0.5 * np.log(regions.share)
        odds = np.exp(score - score.max())
        return odds / odds.sum()


@dataclass(frozen=True)
class Evidence:
    """A word's log lift in a region is `found + influence * absent`, so the matrix is sparse."""

    found: sparse.csr_array
    influence: Floats
    absent: Floats

    def log_lift(self, words: Indices) -> Floats:
        return self.found[words].sum(axis=0) + self.influence[words].sum() * self.absent


def read_uses(
    db: Database, condition: str, **values: object
) -> tuple[list[str], Floats, sparse.csr_array]:
    """The located `words` that meet a condition, how geographic each is, and its uses by region."""
    from scipy import sparse

    chosen = f"SELECT word, geographic FROM words WHERE cell IS NOT NULL AND {condition}"
    listed = db.query(f"{chosen} ORDER BY word", **values).fetchall()
    row, cell, tokens = db.arrays(
        f"""SELECT number, cell, tokens FROM word_regions JOIN (
            SELECT word, row_number() OVER (ORDER BY word) - 1 AS number FROM ({chosen})
        ) USING (word)""",
        **values,
    )
    cells = db.regions.cells
    column = np.zeros(cells[-1] + 1, np.int32)
    column[cells] = np.arange(len(cells))
    entries = tokens.astype(np.float32), (row.astype(np.int32), column[cell])
    uses = sparse.csr_array(entries, (len(listed), len(cells)))
    return [word for word, _ in listed], np.array([value for _, value in listed]), uses


def locate(run: Source, texts: str | Sequence[str], *, top: int = 5) -> list[Row]:
    """The likeliest regions of texts, going by their words alone.

    The model is naive Bayes at several scales, in which geographic words count for more.

    Parameters
    ----------
    run : Run, str or Path
        A published run, or its folder.
    texts : str or sequence of str
    top : int
        The most regions for each text.

    Returns
    -------
    list of dict
        Each has `text` (the text's number), the region, its probability `p`, and the words that
        point to it in `clues`. A text that has no word of the corpus gets no rows.

    Examples
    --------
    >>> locate("out/demo", "a fjord")[0]["clues"]
    'fjord'
    """
    db, locator = Database(run), Locator()
    wanted = [set(words_of(text)) for text in ([texts] if isinstance(texts, str) else texts)]
    words, geographic, uses = read_uses(db, "word IN $words", words=set().union(*wanted))
    evidence, number = locator.evidence(uses, geographic, db.regions), _numbers(words)
    rows = []
    for at, own in enumerate(wanted):
        known = np.array(sorted(number[word] for word in own if word in number), int)
        posterior = locator.posterior(evidence, known, db.regions)
        best = np.argsort(-posterior, kind="stable")[: top if len(known) else 0]
        lifts = evidence.found[known][:, best].toarray()
        lifts += np.outer(evidence.influence[known], evidence.absent[best])
        for region, lift in zip(best, lifts.T, strict=True):
            clues = " ".join(words[known[clue]] for clue in np.argsort(-lift)[:5] if lift[clue] > 0)
            place = db.described[db.regions.cells[region]]
            rows.append({"text": at, **place, "p": float(posterior[region]), "clues": clues})
    return rows


def _numbers(words: list[str]) -> dict[str, int]:
    return {word: at for at, word in enumerate(words)}


def context_weights(db: Database, context: str, word: str) -> Floats:
    """The factor by which the other words of a context raise each region for a word."""
    others = set(words_of(context)) - set(words_of(word))
    words, geographic, uses = read_uses(db, "word IN $words", words=others)
    if not words:
        raise InputError(f"the corpus has no word of the context {context!r} that it can place")
    return context_factors(Locator().evidence(uses, geographic, db.regions), np.arange(len(words)))


def context_factors(evidence: Evidence, words: Indices) -> Floats:
    """The words' joint lift, the largest being 1. However weak they are, they count in full."""
    lift = evidence.log_lift(words) / evidence.influence[words].sum() ** 0.5
    return np.exp(np.maximum(lift - lift.max(), -50))
