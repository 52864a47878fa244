"""A document's stops: the places where its traveller is, in order.

Each mention has a chance of showing the traveller at its place. The route is the sequence of
mentions that collects the most of that chance for the least travelling, so a place that is only
talked of does not earn the way there and back. A second pass drops each far cluster of stops
unless the text tells of travelling there.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy.special import expit

from toposcope.core.arrays import Counts, Flags, Floats, Indices, Mask
from toposcope.core.compilation import compiled
from toposcope.core.ragged import best_of, bounds_by_owner
from toposcope.core.topic_lists import Lists
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.groups import is_long
from toposcope.resolver.interface import Answers
from toposcope.resolver.narrative.journeys import VERBS, is_journey
from toposcope.resolver.narrative.nearness import near_setting
from toposcope.resolver.narrative.observations import renown
from toposcope.resolver.narrative.setting import squared_km
from toposcope.resolver.narrative.travel_cues import Cue, cue_scores
from toposcope.resolver.narrative.weights import FITTED
from toposcope.resolver.shards import Shard
from toposcope.resolver.weights import Feature, Weights, score

WIDEST_STOP_KM = 250.0  # The middle of anything wider is not where anyone stood.
_NO_STOPS = ("river", "sea", "continent")
_LEAST_CHANCE = 0.05
_AROUND = 5  # Passages on each side, in which a place's other mentions count.
_CLUSTER_KM = 300.0
_LOOK_BACK = 200  # In mentions.
_BOOK_PASSAGES = 150  # A shorter document has fewer mentions to pay for each leg with.
_TELLING = VERBS | Cue.AT | Cue.TO | Cue.WE_AFTER | Cue.DATELINE | Cue.HEADING


class Costs(NamedTuple):
    """A leg of d km costs `stop + (d / km) ** power` sure mentions."""

    stop: float = 0.35
    km: float = 3000.0
    power: float = 0.52
    detour_km: float = 2000.0  # The detour that one sure mention pays for, in the second pass.
    voyage: float = 0.2  # Or this share of the whole route, if that is more.
    untold: float = 0.15  # What a mention pays there if it only describes its place.


class Stops(NamedTuple):
    """In order of document and of the text."""

    mention: Indices  # The one that shows the stop best.
    passages: Indices  # How long the stay is: up to the next stop.
    confidence: Floats


@dataclass(frozen=True)
class Visits:
    """The mentions that may show where the traveller is."""

    shard: Shard
    candidates: Candidates
    mention: Indices
    place: Indices
    near: Floats  # To the setting. A short document is taken to be near its own names.

    @cached_property
    def travel(self) -> Flags:
        return np.asarray(self.shard.column("travel")[self.mention])

    @cached_property
    def counts(self) -> tuple[Counts, Counts]:
        """How often each one's place is named around it, and in all of its document."""
        doc, passage = (self.shard.column(name)[self.mention] for name in ("doc", "passage"))
        _, same = np.unique(doc * np.int64(2**32) + self.identity, return_inverse=True)
        keys = same * np.int64(len(self.shard.passages) + 2 * _AROUND) + passage
        ordered = np.sort(keys)
        around = np.searchsorted(ordered, keys + _AROUND, "right")
        return around - np.searchsorted(ordered, keys - _AROUND), np.bincount(same)[same]

    @cached_property
    def identity(self) -> Indices:
        """The same for two names of one place."""
        ids = self.candidates.table["place_id"].to_numpy()[self.place]
        return np.unique(ids, return_inverse=True)[1]


FEATURES: tuple[Feature[Visits], ...] = (
    Feature("there", -2.2, lambda v: np.ones(len(v.mention))),
    Feature("there_near", 1.0, lambda v: np.log(v.near + 0.01)),
    Feature("there_told_afar", 1.5, lambda v: (1 - v.near) ** 8 * (v.travel & Cue.WE_TRAVEL > 0)),
    Feature("there_around", 0.7, lambda v: np.log(v.counts[0])),
    Feature("there_everywhere", -0.3, lambda v: np.log(v.counts[1] / v.counts[0])),
    Feature("there_wide", -0.5, lambda v: np.log1p(v.candidates.geography.radius_km[v.place] / 30)),
    Feature("there_renown", 0.05, lambda v: renown(v.candidates)[v.place]),
)


def stop_table(
    shard: Shard, answers: Answers, candidates: Candidates, setting: Lists | None
) -> dict[str, pa.Array]:
    """The columns of `stops`."""
    visits = visits_of(shard, answers, candidates, setting)
    stops = find_stops(visits, presence(visits) * answers.confidence[visits.mention], Costs())
    shown, places = (
        shard.mentions.take(stops.mention),
        candidates.take(answers.place[stops.mention]),
    )
    doc = shown["doc"].to_numpy()
    return {name: places[name] for name in ("place_id", "name", "lat", "lon")} | {
        "doc_id": shard.doc_ids.take(doc),
        "stop": np.arange(len(doc)) - np.searchsorted(doc, doc) + 1,
        "start_char": shown["sentence_start"],
        "end_char": shown["sentence_end"],
        "passage": shard.passage_numbers()[shown["passage"].to_numpy()],
        "passages": stops.passages,
        "confidence": stops.confidence,
    }


def visits_of(
    shard: Shard, answers: Answers, candidates: Candidates, setting: Lists | None
) -> Visits:
    can_be = ~np.isin(np.asarray(candidates.table["kind"]), _NO_STOPS)
    can_be &= candidates.geography.radius_km <= WIDEST_STOP_KM
    is_told = shard.column("travel") & (Cue.APPARATUS | Cue.SUMMARY) == 0
    is_told &= ~shard.column("demonym") & ~shard.column("aside")
    # With no setting to go by, a short document's wording has to say it.
    is_told &= is_long(shard)[shard.column("doc")] | (shard.column("travel") & _TELLING > 0)
    mention = np.flatnonzero(np.append(can_be, False)[answers.place] & is_told)
    place, near = answers.place[mention], np.ones(len(mention))
    if setting is not None:
        in_long = is_long(shard)[shard.column("doc")[mention]]
        passage = shard.column("passage")[mention]
        near[in_long] = near_setting(candidates, setting, passage, place)[in_long]
    return Visits(shard, candidates, mention, place, near)


def presence(visits: Visits, weights: Weights = FITTED) -> Floats:
    """The chance that the traveller is at each visit's place, if that place is the right one."""
    wording = cue_scores(visits.travel, "there", weights)
    return np.asarray(expit(wording + score(FEATURES, visits, weights)))


def find_stops(visits: Visits, chance: Floats, costs: Costs) -> Stops:
    """`chance` is that of each visit's being right and showing the traveller there."""
    shard = visits.shard
    doc = shard.column("doc")[visits.mention]
    ends = bounds_by_owner(shard.passages["doc"].to_numpy(), len(shard.doc_ids))
    kept = np.flatnonzero((chance >= _LEAST_CHANCE) & is_journey(shard)[doc])
    xyz = visits.candidates.geography.xyz[visits.place]
    thrift = np.minimum(np.diff(ends) / _BOOK_PASSAGES, 1) ** 0.7
    bounds = bounds_by_owner(doc[kept], len(shard.doc_ids))
    route = kept[_route(bounds, (xyz[kept], chance[kept]), thrift, costs)]
    told = chance * np.where(_is_told(visits.travel), 1, costs.untold)
    route = route[_worth_the_detour(doc[route], xyz[route], told[route], thrift, costs)]
    arrives = np.diff([doc[route], visits.identity[route]], prepend=-1).any(axis=0)
    stays = np.append(np.flatnonzero(arrives), len(route))
    # The first good mention shows the arrival better than a later one that is slightly surer.
    shown = route[best_of(stays, np.minimum(chance[route], 0.6))]
    doubt = np.bincount(np.cumsum(arrives) - 1, np.log1p(-0.999 * chance[route]), len(shown))
    since = shard.column("passage")[visits.mention[shown]]
    until = np.minimum(np.append(since[1:], ends[-1]), ends[doc[shown] + 1])
    is_route = np.bincount(doc[shown])[doc[shown]] > 1
    columns = visits.mention[shown], np.maximum(until - since, 1), -np.expm1(doubt)
    return Stops._make(column[is_route] for column in columns)


def _is_told(travel: Flags) -> Mask:
    """Whether each mention's sentence has someone travel, and does not only describe the place."""
    is_told = travel & (VERBS | Cue.DATELINE | Cue.WE_AFTER) > 0
    is_told |= (travel & Cue.WE_BEFORE > 0) & (travel & (Cue.AT | Cue.TO | Cue.FROM) > 0)
    return is_told & (travel & Cue.THEY_TRAVEL == 0)


def _worth_the_detour(
    doc: Indices, xyz: Floats, told: Floats, thrift: Floats, costs: Costs
) -> Mask:
    """Which visits of a route remain when each cluster of them has to pay for its detour in full.

    A stop on the way adds no distance. A chapter about somewhere else adds twice the way there.
    """
    legs = np.linalg.norm(np.diff(xyz, axis=0, prepend=np.inf), axis=1)
    opens = (legs > _CLUSTER_KM) | (np.diff(doc, prepend=-1) != 0)
    cluster = np.cumsum(opens) - 1
    gain = np.bincount(cluster, told).astype(np.float64)
    middle = np.stack([np.bincount(cluster, axis) / np.bincount(cluster) for axis in xyz.T], axis=1)
    # One who goes round the world thinks little of a thousand miles.
    length = np.bincount(doc, np.where(np.diff(doc, prepend=-1), 0, legs), len(thrift))
    thrift = thrift / np.maximum(costs.voyage * length / costs.detour_km, 1)
    linear = costs._replace(stop=0.0, km=costs.detour_km, power=1.0)
    return _route(bounds_by_owner(doc[opens], len(thrift)), (middle, gain), thrift, linear)[cluster]


@compiled
def _route(bounds: Indices, visits: tuple[Floats, Floats], thrift: Floats, costs: Costs) -> Mask:
    """Which visits are on each document's best route."""
    xyz, chance = visits
    best, before = np.zeros(len(chance)), np.full(len(chance), -1)
    taken = np.zeros(len(chance), np.bool_)
    for doc in range(len(bounds) - 1):
        first, last = bounds[doc], bounds[doc + 1]
        for visit in range(first, last):
            best[visit] = -costs.stop
            for other in range(visit - 1, max(first, visit - _LOOK_BACK) - 1, -1):
                if best[other] > best[visit]:
                    km = np.sqrt(squared_km(xyz, visit, other))
                    cost = costs.stop * (km > 0) + thrift[doc] * (km / costs.km) ** costs.power
                    if best[other] - cost > best[visit]:
                        best[visit], before[visit] = best[other] - cost, other
            best[visit] += chance[visit]
        visit = first + best[first:last].argmax() if first < last else -1
        while visit >= 0:
            taken[visit], visit = True, before[visit]
    return taken
