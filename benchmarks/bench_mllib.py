"""AD-LDA beside Spark MLlib's LDA, as plain LDA on the same passages, session and cores.

Every tenth passage is held out. One half of its words fixes its topics, and the other half gives
the perplexity, by one formula for all three. Times are of the fit alone, from cached input.
All three start from the same priors: by default those that MLlib's EM takes when it is given none.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from books import BOOKS, read_documents, untagged_shard
from pyspark.ml.clustering import LDA
from pyspark.ml.linalg import SparseVector
from pyspark.sql import SparkSession
from scipy import sparse

from toposcope.core.arrays import Floats
from toposcope.core.ragged import owners_of
from toposcope.corpus.documents import DOCUMENT, Document, read_batch
from toposcope.sampler.local import embedded_candidates
from toposcope.sampler.settings import ModelSettings
from toposcope.spark.session import spark_session
from toposcope.spark.settings import SparkSettings
from toposcope.stages.sampling.distributed import fit_model
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch


class Priors(NamedTuple):
    topics: int
    alpha: float
    beta: float


def perplexity(topics: Floats, held_out: sparse.csr_array, alpha: Floats | float) -> float:
    """`topics` is words by topics, in any scale."""
    topics, generator = topics / topics.sum(axis=0), np.random.default_rng(0)
    seen = generator.binomial(held_out.data.astype(int), 0.5)
    rows, likelihoods = owners_of(held_out.indptr), topics[held_out.indices]
    by_row = sparse.csr_array((seen, np.arange(len(seen)), held_out.indptr))
    shares = np.ones((held_out.shape[0], topics.shape[1]))
    for _ in range(30):
        blame = shares[rows] * likelihoods
        shares = alpha + by_row @ (blame / blame.sum(axis=1, keepdims=True))
    chance = ((shares / shares.sum(axis=1, keepdims=True))[rows] * likelihoods).sum(axis=1)
    unseen = held_out.data - seen
    return float(np.exp(-(unseen @ np.log(chance)) / unseen.sum()))


def run_mllib(
    spark: SparkSession, counts: sparse.csr_array, priors: Priors, optimiser: str, iterations: int
) -> tuple[float, Floats, Floats]:
    """Seconds, topics and alpha. The online optimiser learns an alpha for each topic."""
    rows = zip(
        *(np.split(part, counts.indptr[1:-1]) for part in (counts.indices, counts.data)),
        strict=True,
    )
    vectors = [(SparseVector(counts.shape[1], words, uses),) for words, uses in rows]
    frame = (
        spark.createDataFrame(vectors, ["features"])
        .repartition(spark.sparkContext.defaultParallelism)
        .cache()
    )
    frame.count()
    # EM finds a mode, for which the same smoothing is written with priors larger by 1.
    shift = 1 if optimiser == "em" else 0
    options = {
        "docConcentration": [priors.alpha + shift],
        "topicConcentration": priors.beta + shift,
    }
    # The online optimiser's default steps are made for far longer runs.
    options["learningOffset"] = 16.0
    started = time.perf_counter()
    model = LDA(k=priors.topics, optimizer=optimiser, maxIter=iterations, seed=0, **options).fit(
        frame
    )
    seconds = time.perf_counter() - started
    alpha = model.estimatedDocConcentration().toArray() - shift
    return seconds, model.topicsMatrix().toArray() + shift * priors.beta, alpha


def run_ours(
    spark: SparkSession, counts: sparse.csr_array, words: pa.Array, priors: Priors, sweeps: int
) -> tuple[float, Floats]:
    spelt = np.repeat(np.array(words)[counts.indices], counts.data.astype(int))
    texts = np.split(spelt, np.cumsum(counts.sum(axis=1), dtype=int)[:-1])
    batch = read_batch(("", Document(str(n), " ".join(t), lang="en")) for n, t in enumerate(texts))
    tagged = tag_batch(batch.select(DOCUMENT.names), TaggingSettings("given"))
    frame = spark.createDataFrame(pa.table(tagged)).cache()
    frame.count()
    free_topics = replace(embedded_candidates([], "paper"), cells=np.arange(priors.topics))
    shards = spark.sparkContext.defaultParallelism
    settings = ModelSettings(
        "paper", 0, shards, sweeps, 0.5, 10, priors.alpha, priors.beta, passage_words=5000
    )
    started = time.perf_counter()
    model = fit_model(frame, tagged.nbytes, free_topics, settings, lambda _: None)
    seconds = time.perf_counter() - started
    order = pa.compute.index_in(words, model.problem.vocabulary).to_numpy()
    return seconds, model.fit.mean_counts[order].toarray() + priors.beta


def _spark_settings(folder: str) -> SparkSettings:
    """MLlib works in the JVM, so it gets the optimising compiler that toposcope switches off."""
    file = Path(folder, "spark.properties")
    file.write_text("spark.driver.extraJavaOptions -XX:TieredStopAtLevel=4")
    return SparkSettings(memory="8g", properties_file=str(file))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, default=100)
    parser.add_argument("--alpha", type=float, default=0.5)
    parser.add_argument("--beta", type=float, default=0.1)
    parser.add_argument("--books", type=int, default=66)
    parser.add_argument("--em", type=int, default=50, help="EM's iterations")
    parser.add_argument("--online", type=int, default=100, help="the online optimiser's; 0: none")
    arguments = parser.parse_args()
    priors = Priors(arguments.topics, arguments.alpha, arguments.beta)
    shard = untagged_shard(read_documents(*sorted(BOOKS.iterdir())[: arguments.books]))
    cells = shard.tokens.owner, owners_of(shard.tokens.word_bounds)
    counts = sparse.csr_array((np.ones(len(cells[0])), cells))
    is_held = np.arange(counts.shape[0]) % 10 == 0
    kept = np.flatnonzero(counts[~is_held].sum(axis=0) >= 3)
    training, held_out = counts[~is_held][:, kept], counts[is_held][:, kept]
    training = training[training.sum(axis=1) > 0]
    print(f"{training.sum():,.0f} tokens, {len(kept):,} words, {priors}")
    print(f"one topic: perplexity {perplexity(training.sum(axis=0)[:, None], held_out, 1):.0f}")
    with tempfile.TemporaryDirectory() as name, spark_session(_spark_settings(name)) as spark:
        spark.sparkContext.setCheckpointDir(name)  # EM's lineage would grow with each iteration.
        own = []
        for sweeps in (1, 15, 25, 35, 55, 75, 105):
            seconds, topics = run_ours(spark, training, shard.words.take(kept), priors, sweeps)
            own.append((seconds, perplexity(topics, held_out, priors.alpha)))
            print(
                f"toposcope, {sweeps} sweeps: {seconds:.1f} s, perplexity {own[-1][1]:.0f}",
                flush=True,
            )
        for optimiser, iterations in (("em", arguments.em), ("online", arguments.online)):
            if not iterations:
                continue
            seconds, topics, alpha = run_mllib(spark, training, priors, optimiser, iterations)
            reached = perplexity(topics, held_out, alpha)
            ours = min((mine for mine, value in own if value <= reached), default=None)
            verdict = f"gets there {seconds / ours:.1f}x sooner" if ours else "does not get there"
            print(
                f"MLlib {optimiser}, {iterations} iterations: {seconds:.1f} s, perplexity "
                f"{reached:.0f}; toposcope {verdict}",
                flush=True,
            )


if __name__ == "__main__":
    main()
