"""The post's figures, as SVG. The browser draws their text, so names in any script show."""

import base64
import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
import pyarrow.compute as pc
import shapely
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from toposcope.cities.comparison import Comparison
from toposcope.cities.maps import Plane
from toposcope.core.arrays import Floats
from toposcope.gazetteer import embedded

_INK, _BLUE, _RED, _GREY = "#22303c", "#2f6db0", "#c8442c", "#b9c0c7"
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "toposcope",
    "text.parse_math": False,
    "font.family": ["DejaVu Sans", "sans-serif"],
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#6b7680",
    "text.color": _INK,
}
_LABEL: Any = {"fontsize": 8, "bbox": {"color": "white", "alpha": 0.6, "pad": 0, "linewidth": 0}}
_MOST_PAIRS, _MOST_LABELS, _ALWAYS_LABELLED = 20_000, 60, 10
MAP_WIDTHS = 10.4, 3.8  # In inches, for a page and for a phone.
_CHART_SIZE = 4.5, 3.4
_THINNEST_MAP = 0.4  # Its breadth over its length.


@contextmanager
def style() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def sample_pairs(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The values of all the pairs, or of as many as a plot can show."""
    size, random = len(x), np.random.default_rng(0)
    if size * (size - 1) // 2 <= _MOST_PAIRS:
        a, b = np.triu_indices(size, 1)
    else:
        a = random.integers(size, size=_MOST_PAIRS)
        b = (a + random.integers(1, size, _MOST_PAIRS)) % size
    return x[a, b], y[a, b]


def scatter(
    x: Floats, y: Floats, names: tuple[str, str], line: Comparison | None, log_y: bool = False
) -> str:
    """With `log_y` the axis is logarithmic, and the line predicts the logarithm of y."""
    axes = _chart(*names)
    alpha = float(np.clip(14 / np.sqrt(len(x)), 0.08, 0.8))
    size = 4 if len(x) > 1000 else 8
    axes.plot(x, y, ".", color=_BLUE, alpha=alpha, markersize=size, mew=0, rasterized=True)
    if line:
        ends = np.array([x.min(), x.max()])
        axes.plot(ends, np.exp(line.predict(ends)) if log_y else line.predict(ends), color=_RED)
    if log_y:
        axes.set_yscale("log")
        axes.yaxis.set_major_locator(
            LogLocator(subs=(1, 3) if np.ptp(np.log10(y)) > 1 else (1, 2, 5))
        )
        axes.yaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_major_formatter("{x:,g}")
    return _image(axes.figure)


def histogram(values: Floats, observed: float, name: str, interval: Sequence[float] = ()) -> str:
    axes = _chart(name, "count")
    axes.stairs(*np.histogram(values[np.isfinite(values)].round(9), 50), fill=True, color=_GREY)
    axes.axvline(observed, color=_RED, label=f"observed: {observed:.3f}")
    if interval:
        label = "interval: {:.3f} to {:.3f}".format(*interval)
        axes.axvspan(*interval, color=_BLUE, alpha=0.13, linewidth=0, label=label)
    axes.legend(
        loc="lower left", bbox_to_anchor=(0, 1), ncols=2, fontsize=8, frameon=False, borderaxespad=0
    )
    return _image(axes.figure)


def colours(points: Floats) -> Floats:
    """A colour for each true place: blue in the west, red in the east, lighter to the north."""
    east, north = (points.argsort(axis=0).argsort(axis=0) / len(points)).T[:, :, None]
    south_edge = (1 - east) * [0.16, 0.20, 0.62] + east * [0.72, 0.10, 0.22]
    north_edge = (1 - east) * [0.05, 0.74, 0.70] + east * [0.96, 0.72, 0.10]
    return (1 - north) * south_edge + north * north_edge


def borders(plane: Plane, countries: set[str]) -> list[Floats]:
    """Outlines on the plane: every country's, and the states' if the cities are in one country."""
    states = (pc.field("kind") == "state") & pc.field("country").isin([min(countries)])
    wanted = (pc.field("kind") == "country") | (states & pc.scalar(len(countries) == 1))
    shapes = embedded.outlines(embedded.entries().filter(wanted)["place_id"].to_pylist())
    rings = shapely.get_rings(shapely.get_parts(list(shapes.values())))
    lines = []
    for ring in shapely.simplify(rings, 0.04 if len(countries) == 1 else 0.2):
        lon, lat = shapely.get_coordinates(ring).T
        east = (lon - plane.lon + 180) % 360 - 180
        cuts = np.flatnonzero(abs(np.diff(east)) > 180) + 1
        lines += np.split(plane.scaled(lat, east), cuts)
    return lines


def spread_out(points: Floats) -> tuple[Floats, int]:
    """Points that lie in too thin a strip to read, thickened, and by what factor."""
    centred = points - points.mean(axis=0)
    axes = np.linalg.svd(centred, full_matrices=False).Vh
    along = centred @ axes.T
    length, breadth = np.ptp(along, axis=0)
    factor = int(np.ceil(_THINNEST_MAP * length / breadth)) if breadth > 1e-6 * length else 1
    return along * [1, factor] @ axes, factor


def city_map(
    points: Floats, names: Sequence[str], shades: Floats, lines: Sequence[Floats], width: float
) -> str:
    """A map as tall as its points need, with as many labels as its width allows."""
    low, high = points.min(axis=0), points.max(axis=0)
    across, up = np.maximum(high - low, 1e-9)
    height = float(np.clip(width * up / across, 2.8, 6.0))
    inch = max(1.14 * float(((high - low) / [width, height]).max()), 1e-9)
    low, high = (low + high) / 2 + np.outer([-0.5, 0.5], [width, height]) * inch
    axes = Figure((width, height)).add_axes(
        (0, 0, 1, 1), xlim=(low[0], high[0]), ylim=(low[1], high[1])
    )
    axes.set_axis_off()
    seen = [line for line in lines if ((line > low) & (line < high)).all(axis=1).any()]
    axes.add_collection(LineCollection(seen, colors=_GREY, linewidths=0.5, rasterized=True), False)
    size = np.clip(3000 / len(points), 3, 30) * width / 8
    x, y = points.T
    axes.scatter(x, y, s=size, c=shades, linewidths=0, zorder=2, rasterized=len(points) > 500)
    for at, side in _labelled((points - low) / inch, names, width):
        own: Any = points[at]
        place: Any = {"xytext": (3 * side, 2), "ha": "left" if side > 0 else "right"}
        axes.annotate(names[at], own, textcoords="offset points", **place, **_LABEL)
    return _image(axes.figure)


def _labelled(inches: Floats, names: Sequence[str], width: float) -> list[tuple[int, int]]:
    """The first cities whose labels fit and cover no earlier one, to the right (1) or left (-1).

    Only the very first may cover a dot.
    """
    chosen, boxes = [], np.empty((0, 3))
    for at, (x, y) in enumerate(inches[: 10 * _MOST_LABELS]):
        level, free = inches[abs(inches[:, 1] - y - 0.07) < 0.08, 0], []
        for side in (1, -1):
            left, right = sorted((x + 0.02 * side, x + side * (0.072 * len(names[at]) + 0.06)))
            covers = (abs(boxes[:, 2] - y) < 0.15) & (boxes[:, 0] < right) & (left < boxes[:, 1])
            if left > 0 and right < width and not covers.any():
                free.append((np.sum((level > left) & (level < right)), left, right, side))
        if free and (at < _ALWAYS_LABELLED or not min(free)[0]):
            _, left, right, side = min(free)
            chosen.append((at, side))
            boxes = np.vstack([boxes, [left, right, y]])
    return chosen[:_MOST_LABELS]


def _chart(x: str, y: str) -> Any:
    return Figure(_CHART_SIZE).add_axes((0.18, 0.15, 0.79, 0.76), xlabel=x, ylabel=y)


def _image(figure: Any) -> str:
    drawn = io.BytesIO()
    figure.savefig(drawn, format="svg", dpi=160, metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(drawn.getvalue()).decode()
