"""A finished run as evidence about new texts, in place of the rest of their own corpus."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from toposcope.core.ragged import Array
from toposcope.gazetteer.grid import Grid
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.evidence import NO_EVIDENCE, Evidence, usage_features
from toposcope.resolver.groups import Groups
from toposcope.resolver.shards import Shard
from toposcope.resolver.votes import Lexicon, word_votes
from toposcope.store.reading import Run


@dataclass(frozen=True)
class Prior:
    grid: Grid
    documents: pd.Series  # By place id.
    countries: pd.Series  # The sum of those, by country.
    words: pd.Index
    counts: sparse.csr_array  # Those words, and then an empty row, by all the grid's cells.
    totals: Array


_loaded: dict[str, Prior] = {}


def prior_of(run: Run) -> Prior:
    """The last run asked for stays in memory."""
    if run.folder not in _loaded:
        _loaded.clear()
        _loaded[run.folder] = _load(run)
    return _loaded[run.folder]


def evidence_from(prior: Prior, shard: Shard, groups: Groups, candidates: Candidates) -> Evidence:
    places = candidates.table.select(["place_id", "country"]).take(groups.candidate)
    used = prior.documents.reindex(places["place_id"].to_numpy(), fill_value=0).to_numpy()
    in_country = prior.countries.reindex(np.asarray(places["country"]), fill_value=0).to_numpy()
    busiest = float(prior.countries.to_numpy().max(initial=0))
    slots = usage_features(groups, candidates, used, in_country, busiest)
    cells = np.union1d(np.flatnonzero(prior.totals), candidates.cells)
    counts = prior.counts[prior.words.get_indexer(shard.words.to_pylist())][:, cells]
    lexicon = Lexicon(counts, cells, prior.totals[cells])
    slots["words"] = word_votes(shard, groups, None, lexicon, candidates)
    return Evidence(slots, NO_EVIDENCE.hints)


def _load(run: Run) -> Prior:
    places = run.table("places", ["place_id", "kind", "country", "documents"])
    grid = Grid(run.manifest["settings"]["gazetteer"]["cell_degrees"])
    uses = run.arrow("word_regions", ["word", "cell", "tokens"])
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
