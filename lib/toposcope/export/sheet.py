"""A Matplotlib figure with a base map, framed around what it is to show."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import shapely
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PathCollection
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.patheffects import withStroke

from toposcope.core.arrays import Floats, Mask, Shapes
from toposcope.export import palette
from toposcope.export.look import Extent, edges_of
from toposcope.export.projection import EqualEarth
from toposcope.export.shapes import base_map, narrowest_span
from toposcope.export.text import printable, shortened

_WIDTH, _TOP, _BOTTOM, _SIDE = 9.0, 0.7, 0.65, 0.15  # Inches.
_GAP, _CAPTION = 0.1, 0.25  # Between panels, and above each.
_FRAMED_SHARE = 0.97
_WORLD_DEGREES = 230


class Sheet:
    """One map, or a panel with the same frame for each caption. What is drawn later lies on top."""

    def __init__(
        self,
        lat: Floats,
        lon: Floats,
        weights: Floats,
        extent: Extent | None = None,
        captions: Sequence[str] = ("",),
    ) -> None:
        framing = _framing(lat, lon, weights) if extent is None else _fixed_framing(extent)
        self.projection, self.frame = framing
        left, bottom, right, top = self.frame.bounds
        aspect, count = (top - bottom) / (right - left), len(captions)
        columns = min(count, 2 if count == 4 or (aspect < 0.6 and count < 9) else 3)
        self.scale, caption = 1 / columns, _CAPTION * any(captions)
        wide = min((_WIDTH - 2 * _SIDE + _GAP) / columns - _GAP, _WIDTH / aspect)
        tall = wide * aspect
        height = -(-count // columns) * (tall + caption) + _TOP + _BOTTOM
        self.figure = Figure((_WIDTH, height), facecolor="white")
        self._renderer = FigureCanvasAgg(self.figure).get_renderer()
        self._legend_left, self._panels = _SIDE / _WIDTH, []
        self._base_paths: dict[str, list[Path]] = {}
        for at, text in enumerate(captions):
            row, column = divmod(at, columns)
            x, y = _SIDE + column * (wide + _GAP), height - _TOP - (row + 1) * (tall + caption)
            box = x / _WIDTH, y / height, wide / _WIDTH, tall / height
            self.axes = self.figure.add_axes(box, xlim=(left, right), ylim=(bottom, top))
            self.axes.set_axis_off()
            self.axes.set_title(
                shortened(text, int(15 * wide)), loc="left", size=8, pad=3, parse_math=False
            )
            self._add([_path(self.projection.globe(), self.frame)], [palette.SEA], "none", 0)
            self._panels.append(self.axes)

    def each[Rows](self, panels: Iterable[Rows]) -> Iterator[Rows]:
        """Turn to each panel in order, with what is to be drawn there."""
        for axes, rows in zip(self._panels, panels, strict=True):
            self.axes = axes
            yield rows

    def shows(self, lat: Floats, lon: Floats) -> Mask:
        """Whether each point is in the frame."""
        return np.asarray(shapely.intersects_xy(self.frame, *self.projection.points(lat, lon).T))

    def land(self) -> None:
        self._add(self._base("country"), [palette.GROUND], palette.BORDER, 0.3)

    def waters(self) -> None:
        self._add(self._base("lake"), [palette.WATER[1]], "none", 0.3)
        self._add(self._base("river"), "none", [palette.WATER[4]], 0.3)

    def fill(self, shapes: Shapes, fills: Any, edge: str = "none", opacity: float = 1) -> None:
        self._add(self._projected(shapes), fills, edge, 0.3, opacity)

    def stroke(self, lines: Iterable[Any], colours: Any, width: float) -> None:
        self._add(self._projected(lines), "none", colours, width)

    def dots(self, lat: Floats, lon: Floats, areas: Floats, colour: str) -> None:
        x, y = self.projection.points(lat, lon).T
        edges = np.where(areas > 8, 0.4, 0).tolist()
        self.axes.scatter(x, y, areas, colour, alpha=0.7, edgecolors="white", linewidths=edges)

    def label(self, lat: Floats, lon: Floats, names: Sequence[str], gap: float = 4) -> None:
        """Name as many points as there is room for, the first ones first. No `gap` centres."""
        taken: list[Any] = []
        for at, name in zip(self.projection.points(lat, lon).tolist(), names, strict=True):
            text = self.axes.annotate(
                printable(name),
                at,
                (gap, gap / 2),
                textcoords="offset points",
                ha="left" if gap else "center",
                size=6.5,
                color=palette.INK,
                parse_math=False,
                path_effects=[withStroke(linewidth=1.8, foreground="white")],
            )
            box = text.get_window_extent(self._renderer).padded(1.5)
            inside = self.frame.contains(shapely.Point(at)) and self.axes.bbox.contains(
                box.x1, box.y1
            )
            if inside and not box.count_overlaps(taken):
                taken.append(box)
            else:
                text.remove()

    def legend(self, title: str, keys: Sequence[Artist]) -> None:
        """Add a key under the map, to the right of the earlier ones."""
        legend = self.figure.legend(
            handles=keys,
            title=title,
            loc="lower left",
            bbox_to_anchor=(self._legend_left, 0.1 / self.figure.get_figheight()),
            ncols=len(keys),
            alignment="left",
            frameon=False,
            fontsize=6.5,
            title_fontsize=7,
            handletextpad=0.4,
            columnspacing=0.8,
            handlelength=1.4,
            borderaxespad=0,
        )
        self._legend_left = legend.get_window_extent(self._renderer).x1 / self.figure.bbox.x1 + 0.02

    def titled(self, title: str, note: str) -> Figure:
        left, inch = _SIDE / _WIDTH, 1 / self.figure.get_figheight()
        title = shortened(title)
        self.figure.text(left, 1 - 0.33 * inch, title, size=13, color=palette.INK, parse_math=False)
        self.figure.text(
            left, 1 - 0.55 * inch, printable(note), size=8, color="#555", parse_math=False
        )
        credit = "Equal Earth projection. GeoNames (CC BY 4.0), Natural Earth."
        self.figure.text(1 - left, 1 - 0.55 * inch, credit, size=5.5, color="#777", ha="right")
        return self.figure

    def _base(self, kind: str) -> list[Path]:
        if kind not in self._base_paths:
            rows, shapes = base_map()
            _, south, _, north = shapely.bounds(shapes).T
            low, high = (self.projection.points(lat, 0 * lat)[:, 1] for lat in (south, north))
            is_shown = (low <= self.frame.bounds[3]) & (high >= self.frame.bounds[1])
            is_shown &= rows["kind"].to_numpy() == kind
            self._base_paths[kind] = self._projected(shapes[is_shown])
        return self._base_paths[kind]

    def _projected(self, shapes: Iterable[Any]) -> list[Path]:
        projected = (None if shape is None else self.projection.shape(shape) for shape in shapes)
        return [_path(shape, self.frame) for shape in projected]

    def _add(self, paths: list[Path], fill: Any, edge: Any, width: float, alpha: float = 1) -> None:
        collection = PathCollection(paths, facecolors=fill, edgecolors=edge, linewidths=width)
        collection.set(alpha=alpha, transform=self.axes.transData, capstyle="round", zorder=1)
        self.axes.add_collection(collection, autolim=False)


def _fixed_framing(extent: Extent) -> tuple[EqualEarth, Any]:
    west, south, east, north = edges_of(extent)
    box = shapely.box((west - east) / 2, south, (east - west) / 2, north)
    return EqualEarth(((west + east) / 2 + 180) % 360 - 180), EqualEarth().shape(box).envelope


def _framing(lat: Floats, lon: Floats, weights: Floats) -> tuple[EqualEarth, Any]:
    """The projection and the frame that hold nearly all of the weight, or else the whole world."""
    world = EqualEarth(), EqualEarth().globe().envelope
    if not weights.sum():
        return world
    middle = float(np.degrees(np.angle(weights @ np.exp(1j * np.radians(lon)))))
    points = EqualEarth(middle).points(lat, lon)
    distance = np.hypot(*(points - np.average(points, 0, weights)).T)
    near = distance <= np.quantile(distance, _FRAMED_SHARE, weights=weights, method="inverted_cdf")
    west, east = narrowest_span(lon[near])
    if east - west > _WORLD_DEGREES:
        return world
    projection = EqualEarth(((west + east) / 2 + 180) % 360 - 180)
    points = projection.points(lat[near], lon[near])
    (x, y), size = (points.max(0) + points.min(0)) / 2, np.ptp(points, axis=0) * 0.58 + 0.035
    across, up = max(size[0], size[1] * 1.25), max(size[1], size[0] / 2.1)
    return projection, shapely.box(x - across, y - up, x + across, y + up) & world[1]


def _path(shape: Any, frame: Any) -> Path:
    if shape is None or not shape.envelope.intersects(frame):
        return Path(np.empty((0, 2)))
    parts = shapely.get_parts(shapely.orient_polygons(shape))
    lines = shapely.get_rings(parts) if shape.area else parts
    points, line = shapely.get_coordinates(lines, return_index=True)
    return Path(points, np.where(np.diff(line, prepend=-1), Path.MOVETO, Path.LINETO))
