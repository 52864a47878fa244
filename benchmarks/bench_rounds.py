"""The bytes and CPU seconds of a round, with no Spark. docs/wikipedia.md extrapolates from them.

python benchmarks/bench_rounds.py [BOOKS...]
"""

import pickle
import sys
import time

import pyarrow as pa
from books import BOOKS, read_documents

from toposcope.corpus.documents import DOCUMENT, read_batch
from toposcope.model.chains import Problem, start_chain
from toposcope.model.local import build_shards, embedded_candidates
from toposcope.model.rounds import LocalChains, opening_fit, run_rounds, schedule
from toposcope.model.settings import ModelSettings
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch


def measure(books: int) -> None:
    documents, settings = read_documents(*sorted(BOOKS.iterdir())[:books]), ModelSettings()
    batch = read_batch(("", document) for document in documents).select(DOCUMENT.names)
    started = time.process_time()
    tagged = pa.table(tag_batch(batch, TaggingSettings()))
    tagging = time.process_time() - started
    (shard,) = build_shards(tagged, settings)
    problem = Problem(settings, embedded_candidates([shard]), shard.words.sort())
    chains = LocalChains([start_chain(shard, problem)], problem)
    started = time.process_time()
    *_, state = run_rounds(chains, problem, opening_fit(problem), list(schedule(settings)))
    sampling = time.process_time() - started
    counts, chain = (len(pickle.dumps(value)) / 1e6 for value in (state.report, chains.chains[0]))
    print(
        f"{books} books, {sum(len(d.text.split()) for d in documents):,} words: "
        f"{tagging:.1f} CPU s to tag, {sampling:.1f} for {len(state.trace)} rounds; "
        f"{len(problem.vocabulary):,} distinct words, counts {counts:.2f} MB, chain {chain:.1f} MB",
        flush=True,
    )


if __name__ == "__main__":
    for books in map(int, sys.argv[1:] or (1, 5, 20, 66)):  # The first loads the kernels.
        measure(books)
