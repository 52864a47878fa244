"""The `[model]` settings."""

from dataclasses import dataclass
from typing import Annotated, Literal

from annotated_types import Interval

from toposcope.core.errors import require_between


@dataclass(frozen=True)
class ModelSettings:
    """`alpha`, `beta` and `sweeps` left at 0 take the default of the model's kind."""

    kind: Literal["full", "paper"] = "full"
    seed: Annotated[int, Interval(ge=0, le=2**63 - 1)] = 0
    shards: Annotated[int, Interval(ge=0, le=100_000)] = 0
    sweeps: Annotated[int, Interval(ge=0, le=100_000)] = 0
    burn_in: Annotated[float, Interval(ge=0, le=1)] = 0.5
    sweeps_per_round: Annotated[int, Interval(ge=1, le=100_000)] = 5
    alpha: float = 0.0
    beta: float = 0.0
    background_topics: Annotated[int, Interval(ge=0, le=100)] = 4
    passage_words: Annotated[int, Interval(ge=10, le=5000)] = 250
    home: str = ""

    def __post_init__(self) -> None:
        defaults = {"full": (0.001, 0.01, 30), "paper": (1.0, 0.1, 60)}[self.kind]
        for name, default in zip(("alpha", "beta", "sweeps"), defaults, strict=True):
            object.__setattr__(self, name, getattr(self, name) or default)
        for name in ("alpha", "beta"):
            require_between(f"model.{name}", getattr(self, name), 1e-9, 1000)

    @property
    def backgrounds(self) -> int:
        """The number of topics that are no region. The published model has none."""
        return self.background_topics if self.kind == "full" else 0
