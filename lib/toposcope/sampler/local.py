"""The model in this process, on documents that fit in memory. No Spark."""

import zlib
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from toposcope.gazetteer.matching import match_embedded
from toposcope.gazetteer.settings import GazetteerSettings
from toposcope.gazetteer.sources import Gazetteers
from toposcope.resolver.candidates import Candidates, gather_candidates
from toposcope.resolver.factors import FITTED, Factors
from toposcope.resolver.shards import Shard, build_shard
from toposcope.sampler.chains import Chain, Problem, start_chain
from toposcope.sampler.rounds import Fit, LocalChains, fit, merge_vocabularies
from toposcope.sampler.settings import ModelSettings


def build_shards(tagged: pa.Table, settings: ModelSettings) -> list[Shard]:
    """`TAGGED` documents in `settings.shards` shards, or in one."""
    hashes = [zlib.crc32(doc_id.encode()) for doc_id in tagged["doc_id"].to_pylist()]
    numbers = np.array(hashes) % max(settings.shards, 1)
    return [
        build_shard(number, tagged.filter(numbers == number), settings.passage_words)
        for number in np.unique(numbers).tolist()
    ]


def embedded_candidates(
    shards: Iterable[Shard], kind: str = "full", factors: Factors = FITTED
) -> Candidates:
    """The candidates of the shards' names in the embedded gazetteer."""
    names = {name for shard in shards for name in shard.mentions["name"].unique().to_pylist()}
    gazetteers = Gazetteers(GazetteerSettings().grid)
    return gather_candidates(match_embedded(sorted(names)), gazetteers, kind, factors)


def fit_locally(
    shards: list[Shard], candidates: Candidates, settings: ModelSettings
) -> tuple[list[Chain], Problem, Fit]:
    problem = Problem(settings, candidates, merge_vocabularies(shard.words for shard in shards))
    chains = LocalChains([start_chain(shard, problem) for shard in shards], problem)
    fitted = fit(chains, problem)
    return chains.chains, problem, fitted
