"""The post's method on any two relations: a regression, its intervals, and Mantel tests."""

from dataclasses import dataclass

from toposcope import stats
from toposcope.cities.settings import StatisticsSettings
from toposcope.core.arrays import Floats
from toposcope.stats.arguments import Mapper
from toposcope.stats.matrices import Relation


@dataclass(frozen=True)
class Comparison:
    """`fit` is of y on standardised x. The tests are `r`, `spearman_r` and perhaps `partial_r`."""

    x_mean: float
    x_deviation: float
    fit: stats.Bootstrap
    tests: dict[str, stats.Mantel]

    def predict(self, x: Floats) -> Floats:
        return self.fit.intercept + self.fit.slope * (x - self.x_mean) / self.x_deviation

    @property
    def is_clear(self) -> bool:
        return self.tests["r"].p_value <= round(1 - self.fit.level, 9)


def compare(
    x: Relation, y: Floats, control: Floats | None, settings: StatisticsSettings, mapper: Mapper
) -> Comparison:
    deviation = x.deviation * (x.pairs / (x.pairs - 1)) ** 0.5
    fit = stats.bootstrap(
        (x.values - x.mean) / deviation,
        y,
        settings.replicates,
        settings.seed,
        level=settings.level,
        interval=settings.interval,
        mapper=mapper,
    )

    def test(method: str, control: Floats | None) -> stats.Mantel:
        return stats.mantel(
            x.values,
            y,
            settings.permutations,
            settings.seed,
            method=method,
            alternative=settings.alternative,
            control=control,
            mapper=mapper,
        )

    tests = {"r": test("pearson", None), "spearman_r": test("spearman", None)}
    if control is not None:
        tests["partial_r"] = test("pearson", control)
    return Comparison(x.mean, deviation, fit, tests)
