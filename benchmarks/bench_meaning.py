"""Where words peak, and how well grounded vectors measure likeness. Needs gensim."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from books_run import books_run
from gensim.test.utils import datapath
from scipy import sparse, stats
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.extmath import randomized_svd

from toposcope.core.arrays import Floats
from toposcope.query.database import Database
from toposcope.query.locating import read_uses
from toposcope.query.similarity import MEASURES, ground, similarities
from toposcope.sphere import distance_km
from toposcope.words.spelling import words_of

LEAST_PASSAGES, LSA_DIMENSIONS, DRAWS, SOUGHT = 8, 300, 3, 300


def peaks(db: Database) -> None:
    """`word_homes.csv` is model-labelled. A word with several homes may peak at any of them."""
    with (Path(__file__).parent / "word_homes.csv").open() as file:
        homes = {row["word"]: row["homes"] for row in csv.DictReader(file)}
    for column in ("p_region", "p_word"):
        rows = db.rows(
            f"SELECT word, arg_max(r.cell, {column}) AS cell FROM word_regions AS r JOIN words "
            "USING (word) WHERE word IN $words AND passages >= 5 GROUP BY word ORDER BY word",
            words=homes,
        )
        missed = []
        for row in rows:
            peak = db.described[row["cell"]]
            points = np.array([home.split() for home in homes[row["word"]].split(";")], float)
            if distance_km(peak["lat"], peak["lon"], *points.T).min() > 1000:
                missed.append(f"{row['word']} ({peak['label']})")
        print(f"by {column}, {len(rows) - len(missed)} of {len(rows)} peak within 1,000 km of home")
        print(f"  missed: {', '.join(missed)}")


def passages(db: Database) -> Iterator[list[str]]:
    texts = dict(db.query("SELECT doc_id, text FROM documents").fetchall())
    spans = db.query("SELECT doc_id, start_char, end_char FROM passages ORDER BY ALL").fetchall()
    return (words_of(texts[doc_id][start:end]) for doc_id, start, end in spans)


def lsa(texts: list[list[str]], words: list[str]) -> Floats:
    """Log-entropy weights on words by passages, and a truncated SVD."""
    counts = CountVectorizer(analyzer=list, vocabulary=words, dtype=np.float32).transform(texts)
    counts = sparse.csr_array(counts.T)
    shares = sparse.diags_array(1 / np.maximum(counts.sum(axis=1), 1)) @ counts
    shares.data *= np.log(shares.data)
    weight = 1 + shares.sum(axis=1) / np.log(len(texts))
    weighted = (sparse.diags_array(weight) @ counts.log1p()).astype(np.float32)
    left, values, _ = randomized_svd(weighted, LSA_DIMENSIONS, n_iter=3, random_state=0)
    vectors = left * np.sqrt(values)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def likeness(db: Database, number: dict[str, int], uses: sparse.csr_array, dense: Floats) -> None:
    grounded = ground(uses, db.regions)
    for file in ("wordsim353.tsv", "simlex999.txt"):
        lines = Path(datapath(file)).read_text().lower().splitlines()
        pairs = [line.split("\t") for line in lines if not line.startswith("#")]
        known = [(number[a], number[b], float(s)) for a, b, s in pairs if {a, b} <= number.keys()]
        first, second, judged = map(np.array, zip(*known, strict=True))
        scores = {"LSA": (dense[first] * dense[second]).sum(axis=1)}
        for measure in MEASURES:
            scores[measure] = [
                similarities(grounded[[a]], grounded[[b]], measure, db.regions)[0]
                for a, b in zip(first, second, strict=True)
            ]
        ranked = (f"{name} {stats.spearmanr(own, judged)[0]:.2f}" for name, own in scores.items())
        print(f"{file}, {len(known)} of {len(pairs)} pairs, Spearman: {', '.join(ranked)}")


def samples(db: Database, uses: sparse.csr_array) -> None:
    """Make each word rare twice over, by drawing a few of its uses, and let one seek the other."""
    rng, shares = np.random.default_rng(0), uses.toarray().astype(float)
    shares /= shares.sum(axis=1, keepdims=True)
    drawn = (sparse.csr_array(rng.multinomial(DRAWS, shares).astype(float)) for _ in range(2))
    one, other = (ground(matrix, db.regions) for matrix in drawn)
    for measure in MEASURES:
        scores = np.array(
            [similarities(other, one[[w]], measure, db.regions) for w in range(SOUGHT)]
        )
        ranks = (scores >= scores.diagonal()[:, None]).mean(axis=1)
        print(f"by {measure}, a word finds itself in the nearest tenth {np.mean(ranks <= 0.1):.0%}")


def main(folder: str) -> None:
    db = Database(folder)
    peaks(db)
    words, geographic, uses = read_uses(db, "passages >= $least", least=LEAST_PASSAGES)
    number, texts = {word: at for at, word in enumerate(words)}, list(passages(db))
    likeness(db, number, uses, lsa(texts, words))
    plain = "SELECT word FROM words WHERE NOT is_name AND passages >= 20 AND documents >= 3"
    listed = np.array(sorted(number[w] for (w,) in db.query(plain).fetchall() if w in number))
    listed = np.random.default_rng(0).permutation(listed)
    samples(db, uses[listed[geographic[listed] > 0.4][:500]])


if __name__ == "__main__":
    with books_run() as run_folder:
        main(run_folder)
