"""Where a passage or a document is: always at a place that the document names, never between."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled, inlined
from toposcope.core.ragged import best_of, bounds_by_owner
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.interface import Answers
from toposcope.resolver.shards import Shard
from toposcope.sampler.topic_priors import presence
from toposcope.sphere import EARTH_RADIUS_KM, unit_vectors

_SETTING_KM = 300.0
_WINDOW = 40  # In mentions, on each side of a passage.
_BORROWED = 0.25  # The weight of a place in the next passage, beside one in the passage itself.
_CENTRAL_KM = (20.0, 400.0)


class _Visits(NamedTuple):
    owner: Indices
    candidate: Indices
    weight: Floats
    xyz: Floats


def passage_locations(
    shard: Shard, answers: Answers, candidates: Candidates, shares: sparse.csr_array
) -> Indices:
    """The candidate that is most central to each passage's regions, or -1.

    A passage that names no place there takes one from the passages around it.
    """
    visits = _visits(shard, answers, candidates, "passage")
    doc_bounds = bounds_by_owner(shard.passages["doc"].to_numpy(), len(shard.doc_ids))
    regions = EARTH_RADIUS_KM * unit_vectors(*candidates.grid.centre(candidates.cells))
    bounds = bounds_by_owner(visits.owner, len(shard.passages))
    setting = shares.indptr.astype(np.int64), regions[shares.indices], shares.data
    return _most_central_nearby(doc_bounds, bounds, visits, setting)


def document_locations(shard: Shard, answers: Answers, candidates: Candidates) -> Indices:
    """The candidate that has the most of each document's mentions near it, or -1."""
    visits = _visits(shard, answers, candidates, "doc")
    pairs = visits.owner.astype(np.int64) * len(candidates.table) + visits.candidate
    _, first, inverse = np.unique(pairs, return_index=True, return_inverse=True)
    places = _Visits._make(column[first] for column in visits)
    places = places._replace(weight=np.bincount(inverse, visits.weight).astype(np.float64))
    bounds = bounds_by_owner(places.owner, len(shard.doc_ids))
    return np.append(places.candidate, -1)[best_of(bounds, _centrality(bounds, places))]


def _visits(shard: Shard, answers: Answers, candidates: Candidates, unit: str) -> _Visits:
    mention = np.flatnonzero(answers.place >= 0)
    candidate = answers.place[mention]
    weight = answers.confidence[mention] * presence(shard, candidates, mention, candidate)
    owner = shard.mentions[unit].to_numpy()[mention].astype(np.int64)
    return _Visits(owner, candidate, weight, candidates.geography.xyz[candidate])


@compiled
def _most_central_nearby(
    doc_bounds: Indices, bounds: Indices, visits: _Visits, setting: tuple[Indices, Floats, Floats]
) -> Indices:
    (regions, xyz, share), chosen = setting, np.full(len(bounds) - 1, -1)
    for doc in range(len(doc_bounds) - 1):
        first, last = bounds[doc_bounds[doc]], bounds[doc_bounds[doc + 1]]
        for passage in range(doc_bounds[doc], doc_bounds[doc + 1]):
            best, own = 0.0, range(bounds[passage], bounds[passage + 1])
            for visit in range(max(first, own.start - _WINDOW), min(last, own.stop + _WINDOW)):
                apart = abs(visits.owner[visit] - passage)
                score = visits.weight[visit] * (_BORROWED / apart if apart else 1.0)
                if not apart:
                    for other in own:
                        closeness = _closeness(visits.xyz, visit, visits.xyz, other, 20.0)
                        score += 0.5 * visits.weight[other] * closeness
                if score > best:
                    fit = 1e-6
                    for at in range(regions[passage], regions[passage + 1]):
                        fit += share[at] * _closeness(visits.xyz, visit, xyz, at, _SETTING_KM)
                    if score * fit > best:
                        best, chosen[passage] = score * fit, visits.candidate[visit]
    return chosen


@compiled
def _centrality(bounds: Indices, places: _Visits) -> Floats:
    scores = np.zeros(len(places.weight))
    for place, doc in enumerate(places.owner):
        for other in range(bounds[doc], bounds[doc + 1]):
            for scale in _CENTRAL_KM:
                closeness = _closeness(places.xyz, place, places.xyz, other, scale)
                scores[place] += places.weight[other] * closeness
    return scores


@inlined
def _closeness(points: Floats, point: int, others: Floats, other: int, scale_km: float) -> float:
    squared = 0.0
    for axis in range(3):
        squared += (points[point, axis] - others[other, axis]) ** 2
    return 1 / (1 + squared / scale_km**2)
