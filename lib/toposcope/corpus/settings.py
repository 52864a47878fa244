"""The `[corpus]` settings."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CorpusSettings:
    metadata: str = ""
