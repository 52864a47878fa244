"""Where a passage or a document is: always at a place that the document names, never between."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.compilation import compiled, inlined
from toposcope.core.ragged import best_of, bounds_by_owner, owners_of
from toposcope.core.topic_lists import Lists, matrix_of
from toposcope.resolver.answers import RIGHT_KM
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.interface import Answers
from toposcope.resolver.narrative.outline import Part
from toposcope.resolver.shards import Shard
from toposcope.sampler.topic_priors import presence
from toposcope.sphere import EARTH_RADIUS_KM, unit_vectors

_SETTING_KM, _REGION_KM = 60.0, 300.0
_LEAST_CONFIDENCE = 0.05
_WINDOW = 40  # In mentions, on each side of a passage.
_BORROWED = 0.25  # The weight of a place in the next passage, beside one in the passage itself.
_CENTRAL_KM = (20.0, 400.0)


class _Visits(NamedTuple):
    owner: Indices
    candidate: Indices
    weight: Floats
    xyz: Floats


class _Expected(NamedTuple):
    """Where each passage should be: a list of weighted points, and how far they reach."""

    bounds: Indices
    xyz: Floats
    share: Floats
    scale_km: Floats


def passage_locations(
    shard: Shard,
    answers: Answers,
    candidates: Candidates,
    shares: sparse.csr_array,
    setting: Lists | None,
) -> tuple[Indices, Floats]:
    """The candidate at which each passage is set, or -1, and the chance of its being right.

    That is the named place which is most central to the passage's setting or, in a note or a short
    document, to its regions. A passage that names no place there takes one from those around it.
    """
    visits, part = _visits(shard, answers, candidates, "passage"), shard.passages["part"].to_numpy()
    doc_bounds = bounds_by_owner(shard.passages["doc"].to_numpy(), len(shard.doc_ids))
    bounds = bounds_by_owner(visits.owner, len(shard.passages))
    expected = _expected(shares, setting, part < Part.NOTE, candidates)
    visit = _most_central_nearby(doc_bounds, bounds, visits, expected)
    place, passage = np.append(visits.candidate, -1)[visit], owners_of(expected.bounds)
    apart = np.linalg.norm(
        np.vstack([visits.xyz, np.zeros(3)])[visit][passage] - expected.xyz, axis=1
    )
    near = expected.share / (1 + (apart / (RIGHT_KM + expected.scale_km[passage])) ** 4)
    confidence = np.bincount(passage, near, len(place)).astype(np.float64)
    confidence *= np.append(answers.confidence[answers.place >= 0], 0)[visit]
    # The middle of a country is seldom near where a passage is set.
    confidence /= np.hypot(1, np.append(candidates.geography.radius_km, 0)[place] / RIGHT_KM / 2)
    is_lost = (expected.scale_km == _SETTING_KM) & (confidence < _LEAST_CONFIDENCE)
    return np.where(is_lost | (part == Part.MATTER), -1, place), confidence


def _expected(
    shares: sparse.csr_array, setting: Lists | None, is_told: Mask, candidates: Candidates
) -> _Expected:
    xyz = EARTH_RADIUS_KM * unit_vectors(*candidates.grid.centre(candidates.cells))
    has_setting = np.zeros(len(is_told), bool)
    if setting is not None:
        has_setting = is_told & (np.diff(setting.bounds) > 0)
        parts = (~has_setting, shares), (has_setting, matrix_of(setting, len(candidates.table)))
        shares = sparse.hstack([rows * kept[:, None] for kept, rows in parts], format="csr")
        xyz = np.vstack([xyz, candidates.geography.middle])
    scale = np.where(has_setting, _SETTING_KM, _REGION_KM)
    return _Expected(shares.indptr.astype(np.int64), xyz[shares.indices], shares.data, scale)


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
    doc_bounds: Indices, bounds: Indices, visits: _Visits, expected: _Expected
) -> Indices:
    """For each passage, a visit or -1."""
    (regions, xyz, share, scale_km), chosen = expected, np.full(len(bounds) - 1, -1)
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
                        near = _closeness(visits.xyz, visit, xyz, at, scale_km[passage])
                        fit += share[at] * near
                    if score * fit > best:
                        best, chosen[passage] = score * fit, visit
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
