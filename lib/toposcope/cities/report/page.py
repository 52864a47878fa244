"""What the report says, and in what order."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np

from toposcope.cities.city import LeftOut, Listed, kept, labels, left_out
from toposcope.cities.comparison import Comparison
from toposcope.cities.maps import Maps
from toposcope.cities.report import figures, findings
from toposcope.cities.results import Result
from toposcope.cities.settings import VectorSettings
from toposcope.core.arrays import Floats

_TRAINED = {
    "lsa": "LSA vectors",
    "word2vec": "word2vec vectors",
    "regions": "Region-topic vectors",
}


class Picture(NamedTuple):
    image: str
    caption: str
    phone: str = ""  # A map is drawn again for a narrow screen, and spans the page.


def city_report(
    sentence: str,
    results: Sequence[Result],
    listed: Sequence[Listed],
    choice: str,
    semantic: Floats,
    km: Floats,
    comparison: Comparison,
    baseline: Comparison | None,
    maps: Maps,
    vectors: VectorSettings,
) -> str:
    cities, (x, y) = kept(listed), figures.sample_pairs(semantic, km)
    names, shades = labels(cities), figures.colours(maps.true)
    lines = figures.borders(maps.plane, {city.country for city in cities})
    axes = ("distance in language (cosine distance)", "km on the ground")
    with figures.style():
        located = "Where the cities are. Each keeps its colour in the maps below."
        sections = {
            "How the cities were chosen": [_map(maps.true, names, shades, located, lines)],
            "Distance in language and on the ground": [
                Picture(figures.scatter(x, y, axes, None), _dots(len(x), len(cities))),
                Picture(
                    figures.scatter(x, y, axes, comparison, log_y=True),
                    f"The same on a logarithmic scale, with the line log km = {_line(comparison)}.",
                ),
            ],
            "Chance and uncertainty": _distributions(comparison, "cities"),
            "The map that language gives": _recovered(maps, names, shades),
        }
    source = f"Vectors from {Path(vectors.source).name}"
    if vectors.trained:
        source = f"{_TRAINED[vectors.trained]}, trained on {Path(vectors.corpus).name}"
    return _render(
        title="Does language encode geography?",
        source=source,
        sentence=sentence,
        results=results,
        comparison=comparison,
        sections=sections,
        dropped=left_out(listed),
        answer=findings.city_answer(comparison),
        found=findings.city_findings(comparison, x, y),
        sure=findings.certainty(comparison, "cities", baseline),
        choice=choice,
        cities=cities,
    )


def relation_report(
    sentence: str,
    results: Sequence[Result],
    dropped: Sequence[LeftOut],
    x: Floats,
    y: Floats,
    comparison: Comparison,
    names: tuple[str, str],
) -> str:
    pairs = figures.sample_pairs(x, y)
    caption = f"{_dots(len(pairs[0]), len(x))} The line is y = {_line(comparison)}."
    with figures.style():
        sections = {
            "The pairs": [Picture(figures.scatter(*pairs, names, comparison), caption)],
            "Chance and uncertainty": _distributions(comparison, "items"),
        }
    return _render(
        title="Two pairwise relations",
        source=f"The {names[0]} against the {names[1]}",
        sentence=sentence,
        results=results,
        comparison=comparison,
        sections=sections,
        dropped=dropped,
        sure=findings.certainty(comparison, "items", None),
    )


def _dots(shown: int, size: int) -> str:
    pairs = size * (size - 1) // 2
    which = f"all {pairs:,}" if shown == pairs else f"a sample of {shown:,} of the {pairs:,}"
    return f"Each dot is a pair; these are {which}."


def _line(comparison: Comparison) -> str:
    fit = comparison.fit
    sign = "+" if fit.slope >= 0 else "−"
    return f"{fit.intercept:.3f} {sign} {abs(fit.slope):.3f} z, where z is in standard deviations"


def _distributions(comparison: Comparison, things: str) -> list[Picture]:
    fit, test = comparison.fit, comparison.tests["r"]
    return [
        Picture(
            figures.histogram(test.null, test.r, "correlation (r)"),
            f"The Mantel test. Grey is what chance gives, in {test.permutations:,} shuffles of the "
            f"{things}. The farther the red line is from it, the less likely chance is.",
        ),
        Picture(
            figures.histogram(fit.replicates.slope, fit.slope, "slope", fit.slope_interval),
            f"The bootstrap. Grey is the line's slope in {len(fit.replicates.r):,} fresh draws of "
            f"the {things}. The narrower it is, the surer the slope.",
        ),
    ]


def _recovered(maps: Maps, names: Sequence[str], shades: Floats) -> list[Picture]:
    def fit(name: str) -> str:
        found = maps.fits[name]
        tested = "" if np.isnan(found.p_value) else f", p = {found.p_value:.2g}"
        return f"Its fit to the true map is r = {found.r:.2f}{tested}."

    captions = (
        (
            maps.predicted,
            "The cities laid out by the distances that the line predicts (MDS), and turned to face "
            f"as the true map does. It has a scale of its own. {fit('map_r')}",
        ),
        (
            maps.louwerse,
            "Louwerse's method: laid out by the distances in language themselves, and turned in "
            f"the same way. {fit('euclidean_r')}",
        ),
        (maps.stretched, f"The same, also stretched and sheared to fit. {fit('affine_r')}"),
    )
    pictures = []
    for points, caption in captions:
        spread, factor = figures.spread_out(points)
        note = f" It is a thin strip, and is drawn {factor:,.0f} times as thick." * (factor > 1)
        pictures.append(_map(spread, names, shades, caption + note))
    return pictures


def _map(
    points: Floats, names: Sequence[str], shades: Floats, caption: str, lines: Sequence[Floats] = ()
) -> Picture:
    wide, narrow = (figures.city_map(points, names, shades, lines, at) for at in figures.MAP_WIDTHS)
    return Picture(wide, caption, narrow)


def _render(**values: Any) -> str:
    source = (Path(__file__).parent / "page.html").read_text("utf-8")
    return str(jinja2.Template(source, autoescape=True, trim_blocks=True).render(**values))
