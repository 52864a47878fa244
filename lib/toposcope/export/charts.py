"""Figures of counts: a chart over time, or a map of countries, states or places."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from toposcope.export import palette
from toposcope.export.figures import draw_dots, framed, points_of, swatches
from toposcope.export.look import Look
from toposcope.export.shapes import outlines_of
from toposcope.export.sheet import Sheet
from toposcope.export.text import shortened
from toposcope.gazetteer.embedded import entries

RATE = "Mentions per 10,000 words"

_MOST_BANDS = 3
_LABELS = 25
_DAYS = {"day": "{}", "week": "{}-1", "month": "{}-01"}


def draw_chart(series: Mapping[str, pa.Table], period: str, title: str, note: str) -> Figure:
    """A line for each table of `when`, `rate`, `rate_low` and `rate_high`."""
    figure = Figure((9, 4.8), facecolor="white", layout="constrained")
    axes, lines = figure.add_subplot(), []
    for rows, colour in zip(series.values(), palette.SERIES, strict=False):
        when: Any = [_moment(value, period) for value in rows["when"].to_pylist()]
        rate, low, high = (rows[name].to_numpy() for name in ("rate", "rate_low", "rate_high"))
        size = 3.5 if len(when) < 80 else 0
        lines += axes.plot(when, rate, color=colour, linewidth=1.4, marker="o", markersize=size)
        if len(series) <= _MOST_BANDS:
            axes.fill_between(when, low, high, color=colour, alpha=0.15, linewidth=0)
    if period in _DAYS:
        axes.xaxis.set_major_locator(locator := AutoDateLocator(minticks=3))
        axes.xaxis.set_major_formatter(ConciseDateFormatter(locator))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", useOffset=False)
    axes.set_ylim(bottom=0)
    axes.set_ylabel(RATE)
    axes.set_axisbelow(True)
    axes.grid(axis="y", color="#e6e6e6")
    axes.spines[["top", "right"]].set_visible(False)
    if any(series):
        labels = [shortened(label, 35) for label in series]
        legend = figure.legend(lines, labels, loc="outside right center", frameon=False, fontsize=8)
        for text in legend.get_texts():
            text.set_parse_math(False)
    note += " Bands are 95% intervals." * (len(series) <= _MOST_BANDS)
    figure.suptitle(
        shortened(title), x=0.01, ha="left", size=13, color=palette.INK, parse_math=False
    )
    axes.set_title(note.strip(), loc="left", size=8, color="#555", parse_math=False)
    return figure


def draw_counts(panels: Mapping[str, pa.Table], kind: str, measure: str, look: Look) -> Figure:
    """Maps on one scale, of tables of `name`, `country`, `lat`, `lon` and `value`.

    A `kind` of place that has outlines is filled, and what has no outline is a dot.
    """
    everything = pa.concat_tables(panels.values())
    values = everything["value"].to_numpy()
    sheet = Sheet(*points_of(everything), values, look.extent, list(panels))
    breaks, keys, is_filled = palette.value_breaks(values), [], False
    for rows in sheet.each(panels.values()):
        shapes = _outlines(rows, kind)
        has_outline = shapely.is_geometry(shapes)
        steps = np.searchsorted(breaks, rows["value"].to_numpy()[has_outline], "right")
        sheet.land()
        sheet.waters()
        sheet.fill(shapes[has_outline], np.take(palette.SHARE, steps), "white")
        if len(dots := rows.filter(~has_outline)):
            keys = draw_dots(sheet, dots, dots["value"].to_numpy(), values.max())
        is_filled |= has_outline.any()
        named = framed(sheet, _centred(rows, shapes))[: _LABELS // min(len(panels), 3)]
        sheet.label(*points_of(named), named["name"].to_pylist(), 0 if has_outline.any() else 4)
    if is_filled:
        labels = [f"under {breaks[0]:,g}" if breaks else "any", *(f"{b:,g}+" for b in breaks)]
        sheet.legend(measure, swatches(palette.SHARE, labels))
    if keys:
        sheet.legend("where there is no outline" if is_filled else measure, keys)
    return sheet.titled(look.title or measure, measure)


def _centred(rows: pa.Table, shapes: Any) -> pa.Table:
    """The names, each at a point inside its outline's largest part if it has an outline."""
    lat, lon = (axis.copy() for axis in points_of(rows))
    for at in np.flatnonzero(shapely.is_geometry(shapes)):
        inside = max(shapely.get_parts(shapes[at]), key=shapely.area).point_on_surface()
        lat[at], lon[at] = inside.y, inside.x
    return pa.table({"name": rows["name"], "lat": lat, "lon": lon})


def _outlines(rows: pa.Table, kind: str) -> Any:
    """Each row's outline by its country and name. Of several such places, the widest has it."""
    known = entries().filter(pc.field("kind") == kind).sort_by("radius_km")
    names = ["country"] if kind == "country" else ["country", "name"]

    def identities(table: pa.Table) -> Sequence[tuple[str, ...]]:
        return list(zip(*(table[name].to_pylist() for name in names), strict=True))

    ids = dict(zip(identities(known), known["place_id"].to_pylist(), strict=True))
    return outlines_of(pa.table({"place_id": pa.array(map(ids.get, identities(rows)), pa.int64())}))


def _moment(value: Any, period: str) -> date | int:
    return date.fromisoformat(_DAYS[period].format(value)) if period in _DAYS else value
