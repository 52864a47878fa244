"""What the random methods have in common: their seeds, counts, choices and ways to share work."""

from collections.abc import Callable, Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.core.errors import InputError, require_between

Seed = int | np.random.Generator | None
# Anything that works like `map`. The tasks are the same whoever runs them, and so are the results.
Mapper = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]

MOST_DRAWS = 10_000_000
TIE = 1e-11  # Correlations this close differ by rounding alone.


def generator(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except TypeError, ValueError:
        raise InputError(f"seed must be a whole number from 0 up, not {seed!r}") from None


def require_count(name: str, count: int, lowest: int) -> None:
    if not isinstance(count, Integral):
        raise InputError(f"{name} must be a whole number, not {count!r}")
    require_between(name, count, lowest, MOST_DRAWS)


def require_choice(name: str, choice: str, choices: Sequence[str]) -> None:
    if choice not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {choice!r}")


def p_value(observed: float, null: Floats) -> float:
    """The share of arrangements, the observed one among them, that reach `observed`."""
    reached = len(null) - int(np.count_nonzero(null < observed - TIE))
    return (1 + reached) / (1 + len(null)) if len(null) else float("nan")
