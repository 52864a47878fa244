"""The `[model]` settings."""

from dataclasses import dataclass
from typing import Literal

from toposcope.core.errors import require_between


@dataclass(frozen=True)
class ModelSettings:
    """`alpha`, `beta` and `sweeps` left at 0 take the default of the model's kind."""

    kind: Literal["full", "paper"] = "full"
    seed: int = 0
    shards: int = 0
    sweeps: int = 0
    burn_in: float = 0.5
    sweeps_per_round: int = 5
    alpha: float = 0.0
    beta: float = 0.0
    background_topics: int = 4
    passage_words: int = 250

    def __post_init__(self) -> None:
        defaults = {"full": (0.001, 0.01, 30), "paper": (1.0, 0.1, 60)}[self.kind]
        for name, default in zip(("alpha", "beta", "sweeps"), defaults, strict=True):
            object.__setattr__(self, name, getattr(self, name) or default)
        for name, (lowest, highest) in _RANGES.items():
            require_between(f"model.{name}", getattr(self, name), lowest, highest)

    @property
    def backgrounds(self) -> int:
        """The number of topics that are no region. The published model has none."""
        return self.background_topics if self.kind == "full" else 0


_RANGES = {
    "seed": (0, 2**63 - 1),
    "shards": (0, 100_000),
    "sweeps": (1, 100_000),
    "burn_in": (0, 1),
    "sweeps_per_round": (1, 100_000),
    "alpha": (1e-9, 1000),
    "beta": (1e-9, 1000),
    "background_topics": (0, 100),
    "passage_words": (10, 5000),
}
