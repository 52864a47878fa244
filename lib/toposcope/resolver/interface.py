"""What the job, `geoparse` and the fitting tools ask of a resolver."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.ragged import owners_of
from toposcope.core.topic_lists import Lists
from toposcope.resolver.candidates import Candidates
from toposcope.resolver.evidence import Evidence
from toposcope.resolver.groups import Groups
from toposcope.resolver.shards import Shard


@dataclass(frozen=True)
class Choices:
    """What is to be decided: one of its slots, or an unknown place, for each group of mentions."""

    shard: Shard
    candidates: Candidates
    groups: Groups
    evidence: Evidence | None = None  # From other documents.

    @cached_property
    def group(self) -> Indices:
        """Each slot's group."""
        return owners_of(self.groups.bounds)

    def column(self, name: str) -> Any:
        """Each slot's value in a numeric column of the candidates."""
        return self.candidates.table[name].to_numpy()[self.groups.candidate]

    def among(self, column: str, *values: str) -> Mask:
        """Whether each slot has one of some values in a column of the candidates."""
        found = pc.is_in(self.candidates.table[column], pa.array(values))
        return np.asarray(found)[self.groups.candidate]

    def is_in(self, language: str) -> Mask:
        """Whether each slot's document is in a language."""
        return np.asarray(pc.equal(self.shard.languages, language))[self.groups.doc][self.group]


class Surroundings(NamedTuple):
    """Where each group would lie, were it not in the gazetteer."""

    centre: Indices  # The most central candidate of its context, or -1.
    support: Floats  # The weight of the context near that centre.
    share: Floats  # The same, as a share of all the context.


@dataclass(frozen=True)
class Beliefs:
    """The probability of each slot. What a group's slots leave over is that of an unknown place."""

    groups: Groups
    probability: Floats
    surroundings: Surroundings
    setting: Lists | None = None  # For each passage of a long document, where it may be set.


class Answers(NamedTuple):
    """Each mention's candidate, or else a candidate that it lies near; -1 for none."""

    place: Indices
    near: Indices
    confidence: Floats
    estimate: Floats | None = None  # A row of x, y and z that is better than `near`, or NaN.
    spread_km: Floats | None = None  # Of the evidence for that estimate.


class Resolver(Protocol):
    """The sampler calls `weigh` before, during and after its rounds, and `answer` once."""

    def weigh(self, choices: Choices) -> Beliefs: ...

    def answer(self, choices: Choices, beliefs: Beliefs) -> Answers: ...
