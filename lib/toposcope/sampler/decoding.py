"""From a finished chain to the rows of the tables."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from toposcope.core.arrays import Indices
from toposcope.core.ragged import best_of, owners_of
from toposcope.resolver.answers import mention_table, runner_up_table
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.interface import Answers
from toposcope.resolver.narrative.outline import Part
from toposcope.resolver.narrative.stops import stop_table
from toposcope.sampler.chains import Chain, Problem, Report, choices_of
from toposcope.sampler.locations import document_locations, passage_locations
from toposcope.schema.geography import (
    DOCUMENT_LOCATIONS,
    DOCUMENT_REGIONS,
    MENTIONS,
    PASSAGE_REGIONS,
    PASSAGES,
    RUNNERS_UP,
    STOPS,
)

DECODED = (
    MENTIONS,
    RUNNERS_UP,
    PASSAGES,
    STOPS,
    PASSAGE_REGIONS,
    DOCUMENT_REGIONS,
    DOCUMENT_LOCATIONS,
)

_SMALLEST_SHARE = 0.01


def decode(chain: Chain, problem: Problem, corpus: Report) -> dict[str, pa.Table]:
    """One shard's rows of each table in `DECODED`."""
    shard, candidates, beliefs = chain.shard, problem.candidates, chain.beliefs
    if problem.settings.kind == "paper":
        answers = _answer_by_cell(chain, candidates)
    else:
        choices = choices_of(chain, problem, corpus)
        beliefs = problem.resolver.weigh(choices)
        answers = problem.resolver.answer(choices, beliefs)
    by_passage = chain.draws.mixtures[:, : len(candidates.cells)]
    doc = shard.passages["doc"].to_numpy()
    # With no place to hold it, a document's words drift into any region that is empty.
    has_place = np.isin(doc, shard.column("doc")[answers.place >= 0])
    has_place &= shard.passages["part"].to_numpy() != Part.MATTER
    by_passage = sparse.diags_array(has_place.astype(np.float32), format="csr") @ by_passage
    documents = {"doc_id": shard.doc_ids}
    passages = {"doc_id": shard.doc_ids.take(doc), "start_char": shard.passages["start_char"]}
    membership = sparse.csr_array(
        (np.ones(len(doc)), (doc, np.arange(len(doc)))), shape=(len(shard.doc_ids), len(doc))
    )
    setting, confidence = passage_locations(
        shard, answers, candidates, _shares(by_passage), beliefs.setting
    )
    described = {name: shard.passages[name] for name in ("end_char", "chapter")}
    described |= {
        "passage": shard.passage_numbers(),
        "confidence": pa.array(confidence, mask=setting < 0),
    }
    centre = document_locations(shard, answers, candidates)
    rows = {
        MENTIONS: mention_table(shard, answers, candidates),
        RUNNERS_UP: runner_up_table(shard, beliefs, answers, candidates),
        PASSAGES: passages | described | _at(setting, candidates),
        STOPS: stop_table(shard, answers, candidates, beliefs.setting),
        PASSAGE_REGIONS: _regions(passages, by_passage, candidates),
        DOCUMENT_REGIONS: _regions(documents, membership @ by_passage, candidates),
        DOCUMENT_LOCATIONS: documents | _at(centre, candidates),
    }
    return {table.name: table.of(columns) for table, columns in rows.items()}


def _answer_by_cell(chain: Chain, candidates: Candidates) -> Answers:
    """The published model: the cell that was sampled most, and its most prominent entry."""
    groups, options, tally = chain.beliefs.groups, chain.priors.options, chain.draws.tally
    option, owners = best_of(options.bounds, tally), owners_of(options.bounds)
    shares = tally / np.bincount(owners, tally)[owners]
    topic = np.append(options.topic, -1)[option]
    in_cell = candidates.geography.topic[groups.candidate] == topic[owners_of(groups.bounds)]
    place = np.append(groups.candidate, -1)[best_of(groups.bounds, in_cell)]
    return Answers(place, np.full(len(place), -1), np.append(shares, 0)[option])


def _shares(counts: sparse.csr_array) -> sparse.csr_array:
    """Each row as shares that add up to 1, without those too small to mean anything."""
    counts = counts.astype(np.float64)
    counts.sum_duplicates()
    rows = owners_of(counts.indptr)
    largest = counts.max(axis=1).toarray().ravel()[rows] if counts.nnz else 0
    counts.data[counts.data < _SMALLEST_SHARE * largest] = 0
    counts.data /= np.bincount(rows, counts.data)[rows]
    counts.eliminate_zeros()
    return counts


def _regions(
    keys: dict[str, pa.Array], counts: sparse.csr_array, candidates: Candidates
) -> dict[str, pa.Array]:
    shares = _shares(counts)
    rows = owners_of(shares.indptr)
    columns = {name: values.take(rows) for name, values in keys.items()}
    return columns | {"cell": candidates.cells[shares.indices], "share": shares.data}


def _at(chosen: Indices, candidates: Candidates) -> dict[str, pa.Array]:
    """The place and position of each chosen candidate, or nulls for -1."""
    places = candidates.take(chosen)
    columns = {name: places[name] for name in ("place_id", "lat", "lon", "cell")}
    return columns | {"place": places["name"]}
