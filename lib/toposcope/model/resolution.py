"""The answer for each mention."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.model.candidates import Candidates
from toposcope.model.kernel import Lists
from toposcope.model.shards import Shard
from toposcope.model.weights import Beliefs
from toposcope.ragged import Array, best_of, owners_of


class Answers(NamedTuple):
    """Each mention's candidate, or else a candidate that it lies near; -1 for none."""

    place: Array
    near: Array
    confidence: Array


def resolve_by_cell(
    beliefs: Beliefs, options: Lists, tally: Array, candidates: Candidates
) -> Answers:
    """The published model: the cell that was sampled most, and its most prominent entry."""
    option, owners = best_of(options.bounds, tally), owners_of(options.bounds)
    shares = tally / np.bincount(owners, tally)[owners]
    topic = np.append(options.topic, -1)[option]
    in_cell = candidates.geography.topic[beliefs.candidate] == topic[owners_of(beliefs.bounds)]
    place = np.append(beliefs.candidate, -1)[best_of(beliefs.bounds, in_cell)]
    return Answers(place, np.full(len(place), -1), np.append(shares, 0)[option])


def resolve_by_weight(beliefs: Beliefs) -> Answers:
    slot = best_of(beliefs.bounds, beliefs.probability)[beliefs.group]
    place = np.append(beliefs.candidate, -1)[slot]
    return Answers(place, np.full(len(place), -1), np.append(beliefs.probability, 0)[slot])


def mention_table(shard: Shard, answers: Answers, candidates: Candidates) -> dict[str, pa.Array]:
    """The columns of `mentions`."""
    mentions, places = shard.mentions, candidates.take(answers.place)
    points = candidates.take(np.maximum(answers.place, answers.near))
    resolved = np.select([answers.place >= 0, answers.near >= 0], [0, 1], 2)
    country = pc.if_else(pc.equal(points["country"], ""), None, points["country"])
    return (
        {"doc_id": shard.doc_ids.take(mentions["doc"].combine_chunks())}
        | {name: mentions[name] for name in ("start_char", "end_char", "text", "demonym", "page")}
        | {"resolved_to": pa.array(["place", "region", "none"]).take(resolved)}
        | {name: places[name] for name in ("place_id", "name", "kind")}
        | {name: points[name] for name in ("lat", "lon", "cell")}
        | {"country": country, "confidence": answers.confidence}
    )
