"""The `[store]` settings."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval


@dataclass(frozen=True)
class StoreSettings:
    """`docs/nightly.md` explains each."""

    sync: bool = False
    fresh: bool = False
    reset: bool = False
    resample_share: Annotated[float, Interval(ge=0, le=0.5)] = 0.1
    keep_runs: Annotated[int, Interval(ge=1, le=1_000_000)] = 3
    grace_minutes: Annotated[float, Interval(ge=0, le=1_000_000)] = 60.0
    checkpoint_seconds: Annotated[float, Interval(ge=0, le=1_000_000)] = 300.0
    lease_seconds: Annotated[float, Interval(ge=4, le=86_400)] = 120.0
