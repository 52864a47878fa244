"""The `[spark]` settings. Under spark-submit, its own options win over them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SparkSettings:
    master: str = "local[*]"
    memory: str = "2g"
    properties_file: str = ""
