"""Locating held-out passages, and the passages of held-out books, from their words alone.

A passage's true place is the one that a run on all the books gives it, if the passage names that
place itself. The models are fitted again without the held-out text, and see no toponym of it.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from books_run import books_run
from scipy import sparse

import toposcope
from toposcope.core.arrays import Floats, Indices
from toposcope.core.ragged import owners_of
from toposcope.gazetteer.grid import Grid
from toposcope.query.locating import Locator, context_factors
from toposcope.sampler.decoding import decode
from toposcope.sampler.local import build_shards, embedded_candidates, fit_locally
from toposcope.sampler.settings import ModelSettings
from toposcope.sphere import distance_km
from toposcope.store.reading import Run
from toposcope.tagging.toponyms import TAGGED
from toposcope.words.distributions import NEGLIGIBLE_SHARE, Regions, Uses, distributions
from toposcope.words.spelling import words_of
from toposcope.words.tally import ONE, merge_tallies, pruned, tally_documents

ONE_BOOK_IN, ONE_PASSAGE_IN, WINDOW = 5, 10, 10
SMOOTHINGS = (0.001, 0.01, 0.1, 1.0)


class Counts(NamedTuple):
    words: list[str]
    regions: Regions
    matrix: sparse.csr_array  # Words by regions.


def hashed(key: object, modulus: int) -> int:
    return zlib.crc32(str(key).encode()) % modulus


def blanked(text: str, spans: pd.DataFrame, shift: int = 0) -> str:
    pieces, done = [], 0
    for start, end in zip(spans.start_char - shift, spans.end_char - shift, strict=True):
        pieces += [text[done:start], " " * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def split(run: Run) -> tuple[pa.Table, pd.DataFrame]:
    """The training documents as `TAGGED` rows, and the test passages without their toponyms."""
    order = ["doc_id", "start_char"]
    passages = dict(list(run.table("passages").sort_values(order).groupby("doc_id")))
    mentions = dict(list(run.table("mentions").sort_values(order).groupby("doc_id")))
    train, test = [], []
    for doc_id, text in sorted(run.table("documents", ["doc_id", "text"]).to_numpy().tolist()):
        own, named = passages[doc_id], mentions[doc_id]
        unseen = hashed(doc_id, ONE_BOOK_IN) == 0
        held = np.array([hashed((doc_id, at), ONE_PASSAGE_IN) == 0 for at in own.start_char])
        inside = np.searchsorted(own.start_char, named.start_char, "right") - 1
        main_cell = (own.cell if unseen else own.cell[~held]).mode()[0]
        bare = blanked(text, named)
        exact = ~named.demonym & ~named.kind.isin(["country", "continent", "sea"])
        pairs = set(zip(inside[exact], named.place_id[exact].fillna(0), strict=True))
        for at, row in enumerate(own.fillna({"place_id": -1}).itertuples()):
            if (unseen or held[at]) and (at, row.place_id) in pairs:
                words = words_of(bare[row.start_char : row.end_char])
                test.append((doc_id, unseen, row.lat, row.lon, main_cell, words))
        if not unseen:
            kept = named[~held[inside]].rename(columns={"start_char": "start", "end_char": "end"})
            toponyms = kept[["start", "end", "text", "demonym"]].to_dict("records")
            known = {"doc_id": doc_id, "text": blanked(text, own[held]), "toponyms": toponyms}
            train.append(known | {"language": "en", "pages": []})
    columns = ["doc_id", "unseen", "lat", "lon", "main_cell", "words"]
    return pa.Table.from_pylist(train, TAGGED), pd.DataFrame(test, columns=columns)


def counts_of(words: pa.Array, grid: Grid, cells: Indices, matrix: sparse.csr_array) -> Counts:
    tokens = matrix.sum(axis=0)
    rows, used = np.flatnonzero(matrix.sum(axis=1)), np.flatnonzero(tokens)
    regions = Regions(grid, cells[used], tokens[used])
    return Counts(words.take(rows).to_pylist(), regions, matrix[rows][:, used].sorted_indices())


def fit_paper(train: pa.Table) -> Counts:
    settings = ModelSettings("paper")
    shards = build_shards(train, settings)
    _, problem, fitted = fit_locally(shards, embedded_candidates(shards, "paper"), settings)
    candidates = problem.candidates
    return counts_of(problem.vocabulary, candidates.grid, candidates.cells, fitted.mean_counts)


def fit_full(train: pa.Table) -> tuple[Counts, Counts]:
    """The counts behind `word_regions`, and each word's tokens by the cell of their passage."""
    settings = ModelSettings()
    (shard,) = build_shards(train, settings)
    (chain,), problem, fitted = fit_locally([shard], embedded_candidates([shard]), settings)
    tables = {n: t.to_pandas() for n, t in decode(chain, problem, fitted.report).items()}
    grid, cells, shares = (
        problem.candidates.grid,
        problem.candidates.cells,
        tables["passage_regions"],
    )

    def listed(rows: pd.DataFrame, *columns: str) -> pa.Array:
        groups = dict(list(rows.groupby("doc_id")))
        doc_ids = train["doc_id"].to_pylist()
        return pa.array([groups[doc][list(columns)].to_dict("records") for doc in doc_ids])

    documents = train.select(["text", "language"]).to_pydict() | {
        "mentions": listed(tables["mentions"], "start_char", "end_char", "text"),
        "passages": listed(tables["passages"], "start_char"),
        "shares": listed(shares[shares.share > NEGLIGIBLE_SHARE], "start_char", "cell", "share"),
    }
    tallies = (tally_documents(batch, cells) for batch in pa.table(documents).to_batches(8))
    tally = merge_tallies(tallies, len(cells))
    own = tables["passages"].cell.fillna(-1).to_numpy(int)
    plain = shard.tokens.owner >= 0
    word, cell = owners_of(shard.tokens.word_bounds)[plain], own[shard.tokens.owner[plain]]
    entries = (cell >= 0).astype(float), (word, np.searchsorted(cells, cell))
    by_cell = sparse.csr_array(entries, (len(shard.words), len(cells)))
    ours = counts_of(tally.words, grid, cells, pruned(tally.uses) / ONE)
    return ours, counts_of(shard.words, grid, cells, by_cell)


def bags(counts: Counts, test: pd.DataFrame) -> sparse.csr_array:
    number = {word: at for at, word in enumerate(counts.words)}
    found = Counter((at, number[w]) for at, ws in enumerate(test.words) for w in ws if w in number)
    entries = list(found.values()), tuple(zip(*found, strict=True))
    return sparse.csr_array(entries, (len(test), len(number)))


def by_locator(counts: Counts, texts: sparse.csr_array, locator: Locator) -> Indices:
    matrix, regions = counts.matrix, counts.regions
    spread = distributions(Uses(matrix.indptr, matrix.indices, matrix.data), regions)
    evidence = locator.evidence(matrix, spread.geographic, regions)
    words = np.split(texts.indices, texts.indptr[1:-1])
    return regions.cells[[locator.posterior(evidence, own, regions).argmax() for own in words]]


def by_likelihood(counts: Counts, texts: sparse.csr_array, smoothing: float) -> Indices:
    found, regions = counts.matrix.copy(), counts.regions
    found.data = np.log1p(found.data / smoothing)
    absent = np.log(smoothing / (regions.tokens + smoothing * len(counts.words)))
    scores = (texts @ found).toarray() + np.outer(texts.sum(axis=1), absent)
    return regions.cells[(scores + np.log(regions.share)).argmax(axis=1)]


def by_mixture(counts: Counts, texts: sparse.csr_array) -> Indices:
    given_word = sparse.diags_array(1 / counts.matrix.sum(axis=1)) @ counts.matrix
    return counts.regions.cells[(texts @ given_word).toarray().argmax(axis=1)]


def guesses(
    test: pd.DataFrame, ours: Counts, by_cell: Counts, paper: Counts
) -> Iterator[tuple[str, list[Floats]]]:
    """Each method's cells. A baseline may have several variants, and is scored by its best."""
    yield "toposcope", [by_locator(ours, bags(ours, test), Locator())]
    texts = bags(by_cell, test)
    yield "naive Bayes over cells", [by_likelihood(by_cell, texts, s) for s in SMOOTHINGS]
    texts = bags(paper, test)
    yield "the paper's model", [by_likelihood(paper, texts, 0.1), by_mixture(paper, texts)]
    yield "the book's main region", [test.main_cell.to_numpy(int)]


def scores(test: pd.DataFrame, centre: Callable, cells: Indices, unseen: bool) -> list[float]:
    km = distance_km(*centre(cells), test.lat, test.lon)[test.unseen == unseen]
    return [(km <= 1000).mean(), (km <= 300).mean(), np.median(km)]


def senses(test: pd.DataFrame, counts: Counts) -> None:
    """Two words pose as equally frequent senses of one, and held-out contexts tell them apart."""
    matrix, number = counts.matrix, {word: at for at, word in enumerate(counts.words)}
    spread = distributions(Uses(matrix.indptr, matrix.indices, matrix.data), counts.regions)
    evidence = Locator().evidence(matrix, spread.geographic, counts.regions)
    contexts = defaultdict(list)
    for text in test.words[~test.unseen]:
        for word, at in {word: at for at, word in enumerate(text) if word in number}.items():
            around = set(text[max(at - WINDOW, 0) : at + WINDOW + 1]) - {word}
            if known := sorted(number[other] for other in around if other in number):
                contexts[number[word]].append(np.array(known))
    used = np.random.default_rng(0).permutation([w for w in contexts if len(contexts[w]) >= 3])
    local, general = used[spread.geographic[used] > 0.4], used[spread.geographic[used] < 0.1]
    for kind, words in (("geographic", local), ("general", general)):
        right = []
        for pair in zip(words[0:200:2], words[1:200:2], strict=False):
            own = matrix[list(pair)].toarray()
            own /= own.sum(axis=1, keepdims=True)
            for sense, word in enumerate(pair):
                fits = (own @ context_factors(evidence, each) for each in contexts[word][:3])
                right += [fit.argmax() == sense for fit in fits]
        print(f"context tells {kind} words apart in {np.mean(right):.0%} of {len(right)} uses")


def report(test: pd.DataFrame, ours: Counts, by_cell: Counts, paper: Counts) -> None:
    methods, centre = dict(guesses(test, ours, by_cell, paper)), ours.regions.grid.centre
    for unseen, title in enumerate(("held-out passages", "held-out books")):
        own = test[test.unseen == unseen]
        print(f"{title}: {len(own):,} passages of {own.doc_id.nunique()} books")
        for name, variants in methods.items():
            wide, close, median = max(scores(test, centre, v, bool(unseen)) for v in variants)
            print(f"  {name:24} 1,000 km {wide:.1%}  300 km {close:.1%}  median {median:,.0f} km")
    senses(test, ours)


if __name__ == "__main__":
    with books_run() as folder:
        train, test = split(toposcope.open(folder))
    report(test, *fit_full(train), fit_paper(train))
