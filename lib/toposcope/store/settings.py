"""The `[store]` settings."""

from dataclasses import dataclass

from toposcope.core.errors import require_between


@dataclass(frozen=True)
class StoreSettings:
    """`docs/nightly.md` explains each."""

    sync: bool = False
    fresh: bool = False
    reset: bool = False
    resample_share: float = 0.1
    keep_runs: int = 3
    grace_minutes: float = 60.0
    checkpoint_seconds: float = 300.0
    lease_seconds: float = 120.0

    def __post_init__(self) -> None:
        require_between("store.resample_share", self.resample_share, 0, 0.5)
        require_between("store.keep_runs", self.keep_runs, 1, 1_000_000)
        require_between("store.grace_minutes", self.grace_minutes, 0, 1_000_000)
        require_between("store.checkpoint_seconds", self.checkpoint_seconds, 0, 1_000_000)
        require_between("store.lease_seconds", self.lease_seconds, 4, 86_400)
