"""The Gibbs kernel beside tomotopy: the same tokens, priors and sweeps, on one core."""

import argparse
import time

import numpy as np
import tomotopy
from books import BOOKS, DATA, read_documents, untagged_shard
from scipy import sparse

from toposcope.model import counts, kernel
from toposcope.model.kernel import Lists
from toposcope.model.shards import Shard
from toposcope.ragged import Array, owners_of

ALPHA, BETA = 0.1, 0.01


def log_likelihood(passages: Array, words: Array, topics: Array, size: int) -> float:
    """log p(words, topics) per token, by one formula for every sampler."""
    total = 0.0
    for rows, columns, prior, width in (
        (passages, topics, ALPHA, size),
        (topics, words, BETA, words.max() + 1),
    ):
        matrix = sparse.csr_array((np.ones(len(rows)), (rows, columns)), (rows.max() + 1, width))
        total += counts.log_likelihood(matrix, prior)
    return total / len(topics)


def ours(shard: Shard, size: int, sweeps: int) -> tuple[float, float]:
    tokens, generator = shard.tokens, np.random.default_rng(0)

    def empty(rows: int) -> Lists:
        return Lists(np.zeros(rows + 1, np.int64), np.zeros(0, np.int32), np.zeros(0, np.float32))

    topics = generator.integers(size, size=len(tokens.owner), dtype=np.uint16)
    totals, started = np.bincount(topics, minlength=size).astype(float), time.process_time()
    seating, priors = kernel.seat_tokens(tokens, topics, size), empty(len(shard.passages))
    state = tokens, topics, seating, priors, empty(0), empty(len(shard.words)), totals
    for seed in generator.integers(2**63, size=sweeps, dtype=np.uint64):
        kernel.sweep(*state, (ALPHA, BETA, BETA * len(shard.words)), seed, np.zeros(0))
    seconds = time.process_time() - started
    return seconds, log_likelihood(tokens.owner, owners_of(tokens.word_bounds), topics, size)


def passages_of(shard: Shard) -> list[list[str]]:
    words = owners_of(shard.tokens.word_bounds)[np.argsort(shard.tokens.owner, kind="stable")]
    passages = np.split(words.astype(str), shard.tokens.passage_bounds[1:-1])
    return [passage.tolist() for passage in passages if len(passage)]


def theirs(shard: Shard, size: int, sweeps: int) -> tuple[float, float]:
    model = tomotopy.LDAModel(k=size, alpha=ALPHA, eta=BETA, seed=0)
    model.optim_interval = 0
    for passage in passages_of(shard):
        model.add_doc(passage)
    model.train(0, workers=1)
    started = time.process_time()
    model.train(sweeps, workers=1)
    seconds = time.process_time() - started
    passages = np.repeat(np.arange(len(model.docs)), [len(doc) for doc in model.docs])
    words = np.concatenate([doc.words for doc in model.docs]).astype(np.int64)
    topics = np.concatenate([doc.topics for doc in model.docs]).astype(np.int64)
    return seconds, log_likelihood(passages, words, topics, size)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, nargs="+", default=[100, 1000, 2500])
    parser.add_argument("--sweeps", type=int, default=50)
    parser.add_argument("--texts", nargs="+", default=["books", "news"])
    arguments = parser.parse_args()
    corpora = {
        "books": sorted(BOOKS.iterdir())[::5],
        "news": [DATA / "gold" / f"{name}.jsonl.gz" for name in ("lgl", "geovirus")],
    }
    print(f"tomotopy {tomotopy.__version__} ({tomotopy.isa}), {arguments.sweeps} sweeps")
    for name in arguments.texts:
        shard = untagged_shard(read_documents(*corpora[name]))
        draws = len(shard.tokens.owner) * arguments.sweeps / 1e6
        ours(shard, 2, 1)  # Compile.
        for size in arguments.topics:
            (own, own_fit), (peer, peer_fit) = (
                f(shard, size, arguments.sweeps) for f in (ours, theirs)
            )
            print(
                f"{name}, {len(shard.tokens.owner):,} tokens, {size} topics: "
                f"{draws / own:.1f}M against {draws / peer:.2f}M tokens/s, {peer / own:.1f}x; "
                f"log-likelihood per token {own_fit:.4f} against {peer_fit:.4f}"
            )


if __name__ == "__main__":
    main()
