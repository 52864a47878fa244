"""What the report says, and in what order."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import numpy as np

from toposcope.cities.city import LeftOut, Listed, kept, labels, left_out
from toposcope.cities.comparison import Comparison
from toposcope.cities.maps import Maps
from toposcope.cities.report import figures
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
    whole: bool = False


def city_report(
    sentence: str,
    results: Sequence[Result],
    listed: Sequence[Listed],
    semantic: Floats,
    km: Floats,
    comparison: Comparison,
    maps: Maps,
    vectors: VectorSettings,
) -> str:
    cities, (x, y) = kept(listed), figures.sample_pairs(semantic, km)
    names, shades = labels(cities), figures.colours(maps.true)
    lines = figures.borders(maps.plane, {city.country for city in cities})
    distance = "cosine distance between the vectors"
    with figures.style():
        sections = {
            "The cities": [
                Picture(
                    figures.city_map(maps.true, names, shades, lines, whole=True),
                    "Where the cities are. Each keeps its colour in the maps below.",
                    whole=True,
                )
            ],
            "Distance in language and on the ground": [
                Picture(figures.scatter(x, y, (distance, "km"), None), _dots(len(x), len(cities))),
                Picture(
                    figures.scatter(x, np.log(y), (distance, "log km"), comparison),
                    f"The same on a log scale: log km = {_line(comparison)}.",
                ),
            ],
            "Could it be chance, and how sure is it?": _distributions(comparison, "cities"),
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
        noted=[city for city in cities if city.note],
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
            "Could it be chance, and how sure is it?": _distributions(comparison, "items"),
        }
    return _render(
        title="Two pairwise relations",
        source=f"The {names[0]} against the {names[1]}",
        sentence=sentence,
        results=results,
        comparison=comparison,
        sections=sections,
        dropped=dropped,
        noted=[],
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
            figures.histogram(test.null, test.r, "r"),
            f"The Mantel test: r after shuffling the {things}, {test.permutations:,} times.",
        ),
        Picture(
            figures.histogram(fit.replicates.slope, fit.slope, "slope", fit.slope_interval),
            f"The bootstrap: the slope after redrawing the {things}, "
            f"{len(fit.replicates.r):,} times.",
        ),
    ]


def _recovered(maps: Maps, names: Sequence[str], shades: Floats) -> list[Picture]:
    fits = maps.fits
    captions = (
        (maps.true, "The true map."),
        (
            maps.predicted,
            "MDS on the distances that the regression predicts, turned to fit the true map "
            f"(r = {fits['map_r'].r:.2f}). It has a scale of its own.",
        ),
        (
            maps.louwerse,
            "Louwerse's method: MDS on the cosine distances themselves, turned in the same way "
            f"(r = {fits['euclidean_r'].r:.2f}, p = {fits['euclidean_r'].p_value:.2g}).",
        ),
        (
            maps.stretched,
            "The same, also stretched and sheared to fit "
            f"(r = {fits['affine_r'].r:.2f}, p = {fits['affine_r'].p_value:.2g}).",
        ),
    )
    return [Picture(figures.city_map(points, names, shades), text) for points, text in captions]


def _render(**values: Any) -> str:
    source = (Path(__file__).parent / "page.html").read_text("utf-8")
    return str(jinja2.Template(source, autoescape=True, trim_blocks=True).render(**values))
