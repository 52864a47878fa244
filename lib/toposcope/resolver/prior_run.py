"""A finished run as evidence about new texts, in place of the rest of their own corpus."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from toposcope.core.arrays import Floats
from toposcope.gazetteer.grid import Grid
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.evidence import NO_HINTS, Evidence
from toposcope.resolver.groups import Groups
from toposcope.resolver.shards import Shard
from toposcope.resolver.votes import Lexicon, word_votes


@dataclass(frozen=True)
class Prior:
    grid: Grid
    documents: pd.Series  # By place id.
    countries: pd.Series  # The sum of those, by country.
    words: pd.Index
    counts: sparse.csr_array  # Those words, and then an empty row, by all the grid's cells.
    totals: Floats


def evidence_from(prior: Prior, shard: Shard, groups: Groups, candidates: Candidates) -> Evidence:
    places = candidates.table.select(["place_id", "country"]).take(groups.candidate)
    used = prior.documents.reindex(places["place_id"].to_numpy(), fill_value=0).to_numpy()
    in_country = prior.countries.reindex(np.asarray(places["country"]), fill_value=0).to_numpy()
    busiest = float(prior.countries.to_numpy().max(initial=0))
    cells = np.union1d(np.flatnonzero(prior.totals), candidates.cells)
    counts = prior.counts[prior.words.get_indexer(shard.words.to_pylist())][:, cells]
    lexicon = Lexicon(counts, cells, prior.totals[cells])
    votes = word_votes(shard, groups, None, lexicon, candidates)
    return Evidence(used, in_country, busiest, votes, NO_HINTS)


def build_prior(places: pd.DataFrame, uses: pa.Table, grid: Grid) -> Prior:
    """From a run's tables `places` and `word_regions`."""
    words = pc.dictionary_encode(uses["word"].cast(pa.string())).combine_chunks()
    counts = sparse.csr_array(
        (uses["tokens"].to_numpy(), (words.indices.to_numpy(), uses["cell"].to_numpy())),
        shape=(len(words.dictionary) + 1, grid.rows * grid.columns),
    )
    return Prior(
        grid,
        places.set_index("place_id")["documents"],
        places[places["kind"] != "country"].groupby("country")["documents"].sum(),
        pd.Index(words.dictionary.to_pylist(), dtype=object),
        counts,
        counts.sum(axis=0),
    )
