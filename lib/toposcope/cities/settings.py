"""The settings of `cities`, `compare` and `appendix`. `docs/cities.md` explains each key."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from annotated_types import Interval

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
    min_mentions: Annotated[int, Interval(ge=1, le=10_000)] = 5
    dimensions: Annotated[int, Interval(ge=2, le=1000)] = 100
    window: Annotated[int, Interval(ge=1, le=10_000)] = 10
    epochs: Annotated[int, Interval(ge=1, le=10_000)] = 2
    partitions: Annotated[int, Interval(ge=1, le=10_000)] = 1

    @property
    def trained(self) -> str:
        """The kind of vector to train, or nothing if `source` is a file."""
        return self.source.lower() if self.source.lower() in TRAINED else ""


@dataclass(frozen=True)
class StatisticsSettings:
    permutations: Annotated[int, Interval(ge=1, le=1_000_000)] = 9999
    replicates: Annotated[int, Interval(ge=19, le=1_000_000)] = 1999
    seed: Annotated[int, Interval(ge=0, le=2**63 - 1)] = 0
    alternative: Literal["greater", "less", "two-sided"] = "greater"
    interval: Literal["studentised", "percentile"] = "studentised"
    level: Annotated[float, Interval(ge=0.5, le=0.999)] = 0.95
    engine: Literal["auto", "spark", "local"] = "auto"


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
    simulations: Annotated[int, Interval(ge=1, le=1_000_000)] = 1000
    sizes: tuple[int, ...] = (100,)
    replicates: Annotated[int, Interval(ge=19, le=1_000_000)] = 1999
    permutations: Annotated[int, Interval(ge=1, le=1_000_000)] = 999
    seed: Annotated[int, Interval(ge=0, le=2**63 - 1)] = 0
    engine: Literal["auto", "spark", "local"] = "auto"
    spark: SparkSettings = field(default_factory=SparkSettings)

    def __post_init__(self) -> None:
        for size in self.sizes or (0,):
            require_between("each of sizes", size, FEWEST_ITEMS, MOST_ITEMS)
