"""The `[store]` settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StoreSettings:
    sync: bool = False
