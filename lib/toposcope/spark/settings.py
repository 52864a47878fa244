"""The `[spark]` settings, for when toposcope starts Spark itself and spark-submit does not."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SparkSettings:
    master: str = "local[*]"
    memory: str = "2g"
