"""The model in this process, on documents that fit in memory. No Spark."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from toposcope.gazetteer.matching import match_embedded
from toposcope.gazetteer.settings import GazetteerSettings
from toposcope.gazetteer.sources import Gazetteers
from toposcope.resolver.candidates import Candidates, gather_candidates
from toposcope.resolver.interface import Resolver
from toposcope.resolver.narrative.resolver import Narrative
from toposcope.resolver.shards import Shard, build_shard
from toposcope.resolver.weights import FITTED, Weights
from toposcope.sampler.chains import Chain, Problem, start_chain
from toposcope.sampler.rounds import Fit, LocalChains, fit, merge_vocabularies
from toposcope.sampler.settings import ModelSettings


def build_shards(tagged: pa.Table, settings: ModelSettings) -> list[Shard]:
    """`TAGGED` documents in `settings.shards` shards, or in one, dealt out as the job does."""
    numbers = np.zeros(len(tagged), np.int64)
    if settings.shards > 1:
        from xxhash import xxh64_intdigest

        # Spark's `xxhash64` is signed, and its seed is 42.
        hashes = [xxh64_intdigest(doc_id.encode(), 42) for doc_id in tagged["doc_id"].to_pylist()]
        numbers = np.array(hashes, np.uint64).view(np.int64) % settings.shards
    return [
        build_shard(number, tagged.filter(numbers == number), settings.passage_words)
        for number in np.unique(numbers).tolist()
    ]


def embedded_candidates(
    shards: Iterable[Shard], kind: str = "full", weights: Weights = FITTED
) -> Candidates:
    """The candidates of the shards' names in the embedded gazetteer."""
    names = {name for shard in shards for name in shard.mentions["name"].unique().to_pylist()}
    gazetteers = Gazetteers(GazetteerSettings().grid)
    return gather_candidates(match_embedded(sorted(names)), gazetteers, kind, weights)


def fit_locally(
    shards: list[Shard],
    candidates: Candidates,
    settings: ModelSettings,
    resolver: Resolver | None = None,
) -> tuple[list[Chain], Problem, Fit]:
    vocabulary = merge_vocabularies(shard.words for shard in shards)
    problem = Problem(settings, candidates, vocabulary, resolver or Narrative())
    chains = LocalChains([start_chain(shard, problem) for shard in shards], problem)
    fitted = fit(chains, problem)
    return chains.chains, problem, fitted
