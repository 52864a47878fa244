"""An analysis's findings, as rows and as a plain sentence."""

from collections.abc import Callable
from dataclasses import dataclass
from math import exp, isnan

from toposcope.cities.comparison import Comparison
from toposcope.cities.maps import Maps

_WAYS = {"greater": "positive relation", "less": "negative relation", "two-sided": "relation"}
_MAP_MEANINGS = {
    "map_r": "Fit of the map from predicted distances to the true map",
    "euclidean_r": "Louwerse's method: Euclidean bidimensional correlation",
    "affine_r": "Louwerse's method: affine bidimensional correlation",
}


@dataclass(frozen=True)
class Result:
    statistic: str
    meaning: str
    estimate: float
    low: float | None = None
    high: float | None = None
    percentile_low: float | None = None
    percentile_high: float | None = None
    p_value: float | None = None


def comparison_results(comparison: Comparison, x: str, y: str, control: str) -> list[Result]:
    """`x`, `y` and `control` say what was compared, as in "log km"."""
    fit, tests = comparison.fit, comparison.tests
    meanings = {"spearman_r": "Rank correlation", "partial_r": f"Correlation, given {control}"}
    return [
        correlation_result("r", f"Correlation of {x} with {y}", comparison),
        _slope("slope", f"Change in {y} for each standard deviation of {x}", comparison, float),
        Result("intercept", f"Mean {y}", fit.intercept),
        *(
            Result(name, meaning, tests[name].r, p_value=tests[name].p_value)
            for name, meaning in meanings.items()
            if name in tests
        ),
    ]


def correlation_result(name: str, meaning: str, comparison: Comparison) -> Result:
    fit, p_value = comparison.fit, comparison.tests["r"].p_value
    return Result(name, meaning, fit.r, *fit.r_interval, *fit.r_percentile, p_value)


def city_results(
    comparison: Comparison, control: str, maps: Maps, baseline: Comparison | None
) -> list[Result]:
    results = comparison_results(
        comparison, "semantic distance", "log km", f"the ratio in {control}"
    )
    meaning = "What each standard deviation multiplies the distance by"
    results.insert(2, _slope("factor", meaning, comparison, _factor))
    if baseline:
        results.append(correlation_result("baseline_r", "Correlation on shuffled text", baseline))
    for name, fit in maps.fits.items():
        p_value = None if isnan(fit.p_value) else fit.p_value
        results.append(Result(name, _MAP_MEANINGS[name], fit.r, p_value=p_value))
    return results


def _slope(
    name: str, meaning: str, comparison: Comparison, scale: Callable[[float], float]
) -> Result:
    fit = comparison.fit
    return Result(
        name, meaning, *map(scale, (fit.slope, *fit.slope_interval, *fit.slope_percentile))
    )


def _factor(slope: float) -> float:
    return exp(min(slope, 700))  # A handful of cities can give an interval without a useful end.


def _short(factor: float) -> str:
    return f"{factor:.2f}" if factor < 1e4 else f"{factor:.0e}"


def evidence(comparison: Comparison) -> str:
    fit, p_value = comparison.fit, comparison.tests["r"].p_value
    low, high = fit.r_interval
    shown = "z.2f" if high - low > 0.05 else "z.3f" if high - low > 0.005 else "z.4f"
    interval = f"{100 * fit.level:g}% interval {low:{shown}} to {high:{shown}}"
    return f"r = {fit.r:{shown}} ({interval}; Mantel p = {p_value:.2g})"


def city_sentence(comparison: Comparison, baseline: Comparison | None) -> str:
    fit = comparison.fit
    if comparison.is_clear:
        way = "farther apart" if fit.r > 0 else "closer together"
        factor, low, high = (_short(_factor(slope)) for slope in (fit.slope, *fit.slope_interval))
        sentence = (
            f"Among {fit.n:,} cities, those that are farther apart in language are {way} on the "
            f"ground: {evidence(comparison)}, and each standard deviation of semantic distance "
            f"multiplies the distance by {factor} ({low} to {high})."
        )
    else:
        sentence = (
            f"Among {fit.n:,} cities, distance in language does not clearly predict distance on "
            f"the ground: {evidence(comparison)}."
        )
    if baseline:
        sentence += f" Shuffled text gives {evidence(baseline)}."
    return sentence


def relation_sentence(comparison: Comparison, x: str, y: str) -> str:
    finding = f"pairs with a higher {x} have a {'higher' if comparison.fit.r > 0 else 'lower'} {y}"
    if not comparison.is_clear:
        sought = _WAYS[comparison.tests["r"].alternative]
        finding = f"the Mantel test finds no {sought} between {x} and {y}"
    return f"Among {comparison.fit.n:,} items, {finding}: {evidence(comparison)}."
