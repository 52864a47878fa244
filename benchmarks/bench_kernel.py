"""The Gibbs kernel beside tomotopy and MALLET: the same tokens and priors, on one core.

Each peer runs some sweeps from a random start. The kernel then runs until it is as likely.
MALLET needs Java and Maven.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import tomotopy
from books import BOOKS, DATA, read_documents, untagged_shard
from scipy import sparse

from toposcope.core.arrays import Indices
from toposcope.core.ragged import owners_of
from toposcope.core.topic_lists import lists_of
from toposcope.resolver.shards import Shard
from toposcope.sampler import counts, kernel

ALPHA, BETA = 0.1, 0.01
MALLET = ("cc.mallet:mallet:2.0.8", "net.sf.trove4j:trove4j:2.0.2", "org.beanshell:bsh:2.0b4")


class Result(NamedTuple):
    seconds: float
    log_likelihood: float


def log_likelihood(passages: Indices, words: Indices, topics: Indices, size: int) -> float:
    """log p(words, topics) per token, by one formula for every sampler."""
    ones = np.ones(len(topics))
    by_passage = sparse.csr_array((ones, (passages, topics)), (passages.max() + 1, size))
    by_topic = sparse.csr_array((ones, (topics, words)), (size, words.max() + 1))
    total = counts.log_likelihood(by_passage, ALPHA) + counts.log_likelihood(by_topic, BETA)
    return total / len(topics)


def ours(shard: Shard, size: int) -> Iterator[Result]:
    """The result after each sweep, without end."""
    tokens, generator = shard.tokens, np.random.default_rng(0)
    words, topics = (
        owners_of(tokens.word_bounds),
        generator.integers(size, size=len(tokens.owner), dtype=np.uint16),
    )
    priors, options, others = (
        lists_of(sparse.csr_array((rows, size)))
        for rows in (len(shard.passages), 1, len(shard.words))
    )
    totals = np.bincount(topics, minlength=size).astype(float)
    state = kernel.State(
        topics, kernel.seat_tokens(tokens, topics, priors, size), totals, np.zeros(0)
    )
    seconds, given = 0.0, kernel.Given(options, others, (ALPHA, BETA, BETA * len(shard.words)))
    while True:
        seed, started = generator.integers(2**63, dtype=np.uint64), time.process_time()
        kernel.sweep(tokens, state, given, seed)
        seconds += time.process_time() - started
        yield Result(seconds, log_likelihood(tokens.owner, words, topics, size))


def passages_of(shard: Shard) -> list[list[str]]:
    words = owners_of(shard.tokens.word_bounds)[np.argsort(shard.tokens.owner, kind="stable")]
    passages = np.split(words.astype(str), shard.tokens.passage_bounds[1:-1])
    return [passage.tolist() for passage in passages if len(passage)]


def run_tomotopy(shard: Shard, size: int, sweeps: int) -> Result:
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
    return Result(seconds, log_likelihood(passages, words, topics, size))


def run_mallet(shard: Shard, size: int, sweeps: int) -> Result:
    """The time of a run without sweeps is taken off: starting Java, loading and saving."""
    with tempfile.TemporaryDirectory() as folder:

        def call(*command: object) -> float:
            started = time.perf_counter()
            subprocess.run(list(map(str, command)), cwd=folder, check=True, capture_output=True)
            return time.perf_counter() - started

        for artifact in MALLET:
            call("mvn", "-q", "dependency:copy", f"-Dartifact={artifact}", "-DoutputDirectory=.")
        lines = (f"{at} x {' '.join(words)}\n" for at, words in enumerate(passages_of(shard)))
        Path(folder, "text").write_text("".join(lines))
        java = "java", "-Xmx2g", "-cp", "*"
        reading = r"--input text --output tokens --keep-sequence --token-regex \d+"
        call(*java, "cc.mallet.classify.tui.Csv2Vectors", *reading.split())
        options = (
            f"--input tokens --num-topics {size} --alpha {ALPHA * size} --beta {BETA} "
            "--random-seed 1 --show-topics-interval 0 --output-state state.gz --num-iterations"
        )
        train = *java, "cc.mallet.topics.tui.TopicTrainer", *options.split()
        overhead, seconds = call(*train, 0), call(*train, sweeps)
        state = pd.read_csv(Path(folder, "state.gz"), sep=" ", comment="#", header=None)
    return Result(seconds - overhead, log_likelihood(*state[[0, 3, 5]].to_numpy().T, size))


def compare(shard: Shard, size: int, sweeps: int, peers: dict[str, Result]) -> str:
    trace, goal = [], max(result.log_likelihood for result in peers.values())
    for result in ours(shard, size):
        trace.append(result)
        if len(trace) >= sweeps and (result.log_likelihood >= goal or len(trace) >= 3 * sweeps):
            break
    draws, own = len(shard.tokens.owner) * sweeps / 1e6, trace[sweeps - 1]
    lines = [f"  {size} topics: {draws / own.seconds:.1f}M tokens/s, at {own.log_likelihood:.3f}"]
    for peer, result in peers.items():
        times = (mine.seconds for mine in trace if mine.log_likelihood >= result.log_likelihood)
        lines.append(
            f"    {peer}: {draws / result.seconds:.2f}M tokens/s, at {result.log_likelihood:.3f}; "
            f"{result.seconds / own.seconds:.1f}x per sweep, "
            f"{result.seconds / next(times, np.inf):.1f}x to its likelihood"
        )
    return "\n".join(lines)


def main() -> None:
    peers = {"tomotopy": run_tomotopy, "mallet": run_mallet}
    corpora = {
        "books": sorted(BOOKS.iterdir())[::5],
        "news": [DATA / "gold" / f"{name}.jsonl.gz" for name in ("lgl", "geovirus")],
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, nargs="+", default=[100, 1000, 2500])
    parser.add_argument("--sweeps", type=int, default=50)
    parser.add_argument("--texts", nargs="+", choices=corpora, default=list(corpora))
    parser.add_argument("--peers", nargs="+", choices=peers, default=list(peers))
    arguments = parser.parse_args()
    print(f"tomotopy {tomotopy.__version__} ({tomotopy.isa}), {arguments.sweeps} sweeps")
    for name in arguments.texts:
        shard = untagged_shard(read_documents(*corpora[name]))
        print(f"{name}: {len(shard.tokens.owner):,} tokens; log-likelihoods are per token")
        next(ours(shard, 2))  # Compile.
        for size in arguments.topics:
            results = {peer: peers[peer](shard, size, arguments.sweeps) for peer in arguments.peers}
            print(compare(shard, size, arguments.sweeps, results), flush=True)


if __name__ == "__main__":
    main()
