"""The words that the atlas can map, and their shares of regions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.ragged import ranks_within
from toposcope.export.atlas.columns import Chunk, chunks_by_owner, columns_of, first_owners
from toposcope.export.scanning import gather, positions, scan
from toposcope.export.words import SHARE, SMALLEST_SHARE
from toposcope.languages import stop_words
from toposcope.store.reading import Run

MAX_WORDS = 200_000
MAX_SHARES = 3_000_000

_SHARES_IN_A_CHUNK = 20_000


@dataclass(frozen=True)
class Vocabulary:
    """The commonest `words` of `total`, and their `shares`, whose `word` is a row of `words`.

    `most_regions` is how many regions a word keeps, if that had to be limited.
    """

    words: pa.Table
    total: int
    shares: pa.Table
    most_regions: int | None

    def chunks(self, languages: list[str]) -> Iterator[Chunk]:
        """The list of words, which says how the chunks of shares are cut, and then those."""
        firsts = first_owners(self.shares["word"], _SHARES_IN_A_CHUNK)
        about: dict[str, Any] = {"all": self.total, "firstWords": firsts}
        about |= {"smallestShare": SMALLEST_SHARE, "mostRegions": self.most_regions}
        about["functionWords"] = sorted(frozenset().union(*map(stop_words, languages)))
        yield "vocabulary", columns_of(self.words) | about
        yield from chunks_by_owner("words", self.shares, "word", firsts)


def read_vocabulary(run: Run) -> Vocabulary:
    """As many words and shares as the limits allow."""
    words = _commonest(run)
    shares, depth = _shares(run, words["word"]), None
    if len(shares) > MAX_SHARES:  # The words that are spread most widely lose their faintest.
        larger = np.maximum(shares["adjusted"].to_numpy(), shares["plain"].to_numpy())
        rank = ranks_within(shares["word"].to_numpy(), larger)
        depth = int(np.searchsorted(np.cumsum(np.bincount(rank)), MAX_SHARES, "right"))
        shares = shares.filter(rank < depth)
    word, cell = shares["word"].to_numpy().astype(int), shares["cell"].to_numpy()
    ordered = shares.take(np.argsort(word << 32 | cell, kind="stable"))
    return Vocabulary(words, run.dataset("words").count_rows(), ordered, depth)


def _commonest(run: Run) -> pa.Table:
    order = [("count", "descending"), ("word", "ascending")]
    best = run.dataset("words").schema.empty_table().select(["word", "count"])
    for rows in scan(run, "words", best.column_names):
        best = gather(iter([best, rows])).sort_by(order)[:MAX_WORDS]
    return best.sort_by("word")


def _shares(run: Run, words: pa.ChunkedArray) -> pa.Table:
    """Each region's `plain` share of a word's uses, and its share `adjusted` for its size."""
    batches = (
        rows.set_column(0, "word", positions(rows["word"], words)).filter(pc.field("word") >= 0)
        for rows in scan(run, "word_regions", ["word", "cell", SHARE, "tokens"])
    )
    rows = gather(batches).rename_columns({SHARE: "adjusted"})
    word, uses = rows["word"].to_numpy(), rows["tokens"].to_numpy()
    plain = uses / np.maximum(np.bincount(word, uses), 1e-12)[word]
    visible = np.maximum(plain, rows["adjusted"].to_numpy()) >= SMALLEST_SHARE
    return rows.drop_columns("tokens").append_column("plain", [plain]).filter(visible)
