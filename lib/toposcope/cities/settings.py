"""The settings of `cities`, `compare` and `appendix`. `docs/cities.md` explains each key."""

from dataclasses import dataclass, field
from typing import Literal

from toposcope.core.errors import InputError, require_between
from toposcope.spark.settings import SparkSettings

TRAINED = ("lsa", "word2vec", "regions")
FEWEST_ITEMS, MOST_ITEMS = 5, 20_000
Metric = Literal["standardised", "euclidean", "cosine", "correlation", "cityblock", "braycurtis"]


@dataclass(frozen=True)
class CitySettings:
    file: str = ""
    country: str = ""
    count: int = 0  # 100, unless a list or a table says which cities there are.
    control: Literal["none", "frequency", "population"] = "none"

    def __post_init__(self) -> None:
        require_between("cities.count", self.count or FEWEST_ITEMS, FEWEST_ITEMS, MOST_ITEMS)

    @property
    def is_chosen(self) -> bool:
        return bool(self.file or self.country or self.count)


@dataclass(frozen=True)
class VectorSettings:
    source: str = ""
    corpus: str = ""
    average_words: bool = False
    min_mentions: int = 5
    dimensions: int = 100
    window: int = 10
    epochs: int = 2
    partitions: int = 1

    def __post_init__(self) -> None:
        for name in ("min_mentions", "window", "epochs", "partitions"):
            require_between(f"vectors.{name}", getattr(self, name), 1, 10_000)
        require_between("vectors.dimensions", self.dimensions, 2, 1000)

    @property
    def trained(self) -> str:
        """The kind of vector to train, or nothing if `source` is a file."""
        return self.source.lower() if self.source.lower() in TRAINED else ""


@dataclass(frozen=True)
class StatisticsSettings:
    permutations: int = 9999
    replicates: int = 1999
    seed: int = 0
    alternative: Literal["greater", "less", "two-sided"] = "greater"
    interval: Literal["studentised", "percentile"] = "studentised"
    level: float = 0.95
    engine: Literal["auto", "spark", "local"] = "auto"

    def __post_init__(self) -> None:
        require_between("statistics.permutations", self.permutations, 1, 1_000_000)
        require_between("statistics.replicates", self.replicates, 19, 1_000_000)
        require_between("statistics.seed", self.seed, 0, 2**63 - 1)
        require_between("statistics.level", self.level, 0.5, 0.999)


@dataclass(frozen=True)
class CitiesSettings:
    cities: CitySettings = field(default_factory=CitySettings)
    vectors: VectorSettings = field(default_factory=VectorSettings)
    statistics: StatisticsSettings = field(default_factory=StatisticsSettings)
    spark: SparkSettings = field(default_factory=SparkSettings)

    def __post_init__(self) -> None:
        if not self.vectors.source:
            raise InputError(f"give --vectors: a file, or one of {', '.join(TRAINED)}")
        if self.vectors.trained and not self.vectors.corpus:
            raise InputError(
                f"{self.vectors.trained} vectors are trained on a corpus: "
                "give --from, with the folder that `toposcope run` wrote"
            )


@dataclass(frozen=True)
class RelationSettings:
    x_metric: Metric = "standardised"
    y_metric: Metric = "standardised"
    control_metric: Metric = "standardised"
    log_y: bool = False


@dataclass(frozen=True)
class CompareSettings:
    relations: RelationSettings = field(default_factory=RelationSettings)
    statistics: StatisticsSettings = field(default_factory=StatisticsSettings)
    spark: SparkSettings = field(default_factory=SparkSettings)


@dataclass(frozen=True)
class AppendixSettings:
    simulations: int = 1000
    sizes: tuple[int, ...] = (100,)
    replicates: int = 1999
    permutations: int = 999
    seed: int = 0
    engine: Literal["auto", "spark", "local"] = "auto"
    spark: SparkSettings = field(default_factory=SparkSettings)

    def __post_init__(self) -> None:
        StatisticsSettings(self.permutations, self.replicates, self.seed)
        require_between("simulations", self.simulations, 1, 1_000_000)
        for size in self.sizes or (0,):
            require_between("each of sizes", size, FEWEST_ITEMS, MOST_ITEMS)
