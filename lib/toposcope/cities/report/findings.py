"""What an analysis found and how sure that is, for a reader who knows no statistics."""

import numpy as np

from toposcope.cities.comparison import Comparison
from toposcope.core.arrays import Floats

# Cohen's conventional sizes of a correlation.
_STRENGTHS = ((0.5, "strong"), (0.3, "moderate"), (0.1, "weak"), (0.0, "very weak"))
_FEWEST_PAIRS_TO_CONTRAST = 50


def city_answer(comparison: Comparison) -> str:
    """The answer to the report's title, in a line."""
    if not comparison.is_clear:
        return "Not clearly. These cities give no firm sign that these vectors encode distance."
    if comparison.fit.r < 0:
        return "No. Cities that are written of in similar words tend to lie farther apart."
    return (
        "Yes. Cities that are written of in similar words tend to lie closer together, "
        f"and the link is {_strength(comparison)}."
    )


def city_findings(comparison: Comparison, semantic: Floats, km: Floats) -> list[str]:
    """The size of the effect. `semantic` and `km` have a value for each of some pairs."""
    share = comparison.fit.r**2
    explained = (
        f"Language accounts for {share:{'.0%' if share >= 0.1 else '.1%'}} of the variation in how "
        "far apart two cities are, on a logarithmic scale."
    )
    if len(km) < _FEWEST_PAIRS_TO_CONTRAST:
        return [explained]
    tenths = np.array_split(km[np.argsort(semantic, kind="stable")], 10)
    alike, unlike = (_km(float(np.median(tenth))) for tenth in (tenths[0], tenths[-1]))
    contrast = (
        f"Among the tenth of pairs that are most alike in language, a typical pair is {alike} "
        f"apart. Among the tenth that are least alike, it is {unlike}."
    )
    return [contrast, explained]


def certainty(comparison: Comparison, things: str, baseline: Comparison | None) -> list[str]:
    """Whether chance could give the correlation, and how much it depends on which `things`."""
    fit, test = comparison.fit, comparison.tests["r"]
    reached = round(test.p_value * (test.permutations + 1)) - 1
    matched = f"{reached:,}" if reached else "none"
    verdict = "an unlikely explanation" if comparison.is_clear else "not ruled out"
    low, high = fit.r_interval
    said = [
        f"The correlation is {fit.r:z.2f}, where 0 is no link and 1 a perfect one. The {things} "
        f"were shuffled at random {test.permutations:,} times, and {matched} of the shuffles "
        f"gave as much. So chance is {verdict}.",
        f"With other {things} of the same kind, the correlation would probably lie between "
        f"{low:z.2f} and {high:z.2f} (a {100 * fit.level:g}% interval).",
    ]
    if baseline:
        said.append(
            "As a check, vectors were also trained on the same text with its words shuffled. "
            f"Their correlation is {baseline.fit.r:z.2f}."
        )
    return said


def _strength(comparison: Comparison) -> str:
    return next(word for least, word in _STRENGTHS if abs(comparison.fit.r) >= least)


def _km(distance: float) -> str:
    return f"{float(f'{distance:.3g}'):,g} km"
