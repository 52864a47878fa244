"""Static maps of the corpus, a word or a document, for papers and notebooks."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from toposcope.core.arrays import Floats
from toposcope.export import palette, words
from toposcope.export.look import Look
from toposcope.export.places import read_places
from toposcope.export.routes import read_stops
from toposcope.export.scanning import find_document
from toposcope.export.shapes import outlines_of, path_through
from toposcope.export.sheet import Sheet
from toposcope.export.text import counted
from toposcope.gazetteer.grid import Grid
from toposcope.store.reading import Run

MAX_DOTS = 5_000
_LABELS = 45
_LARGEST_DOT = 220  # Square points.


def draw_map(
    run: Run, word: str | None = None, document: str | None = None, look: Look | None = None
) -> Figure:
    """A map of the corpus's places, of one word, or of one document's route.

    Parameters
    ----------
    run : Run
    word : str, optional
    document : str, optional
        An id or a title.
    look : Look, optional
        A title, an extent, and the panels of several groups.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import toposcope
    >>> draw_map(toposcope.open("out/demo"), word="fjord").savefig("fjord.png")
    """
    look = look or Look()
    if word is not None:
        return _word(look.panels or {"": words.word_map(run, word)}, words.grid_of(run), look)
    if document is not None:
        return _route(run, *find_document(run, document), look)
    return _places(look.panels or {"": read_places(run)}, look)


def _places(panels: Mapping[str, pa.Table], look: Look) -> Figure:
    places = pa.concat_tables(panels.values(), promote_options="permissive")
    sheet = Sheet(*points_of(places), places["mentions"].to_numpy(), look.extent, list(panels))
    is_dot, is_outlined = ~pc.field("is_area"), pc.field("kind").isin(["country", "sea"])
    top_dot = _largest(framed(sheet, places).filter(is_dot))
    top_area = _largest(places.filter(is_outlined))
    for own in sheet.each(panels.values()):
        areas, shown = own.filter(is_outlined), framed(sheet, own).filter(is_dot)[:MAX_DOTS]
        steps = palette.count_steps(areas["mentions"].to_numpy(), top_area)
        is_sea, outlines = pc.equal(areas["kind"], "sea").to_numpy(), outlines_of(areas)
        fills = np.where(is_sea, np.take(palette.WATER, steps), np.take(palette.LAND, steps))
        sheet.fill(outlines[is_sea], fills[is_sea])
        sheet.land()
        sheet.fill(outlines[~is_sea], fills[~is_sea], palette.BORDER)
        sheet.waters()
        keys = draw_dots(sheet, shown, shown["mentions"].to_numpy(), top_dot)
        named = shown[: int(_LABELS * sheet.scale)]
        sheet.label(*points_of(named), named["name"].to_pylist())

    classes = [f"{count:,}+" for count in (1, *palette.count_breaks(top_area))]
    kinds = places["kind"].unique().to_pylist()
    sheet.legend("Mentions of a place", keys)
    if "country" in kinds:
        sheet.legend("of a country", swatches(palette.LAND, classes))
    if "sea" in kinds:
        sheet.legend("of a sea", swatches(palette.WATER, classes))
    total = pc.sum(places["mentions"]).as_py() or 0
    note = f"{counted(total, 'mention')} of {counted(len(places['place_id'].unique()), 'place')}"
    if any(len(own.filter(is_dot)) > MAX_DOTS for own in panels.values()):
        note += f"; the dots are the top {MAX_DOTS:,}"
    return sheet.titled(look.title or "Places by prominence", note)


def framed(sheet: Sheet, rows: pa.Table) -> pa.Table:
    return rows.filter(sheet.shows(*points_of(rows)))


def _largest(places: pa.Table) -> int:
    return pc.max(places["mentions"]).as_py() or 1


def _word(panels: Mapping[str, pa.Table], grid: Grid, look: Look) -> Figure:
    def visible(rows: pa.Table) -> pa.Table:
        least = min(words.SMALLEST_SHARE, pc.max(rows[words.SHARE]).as_py())
        return rows.filter(pc.field(words.SHARE) >= least)

    shown = list(map(visible, panels.values()))
    every = pa.concat_tables(shown)
    sheet = Sheet(*points_of(every), every[words.SHARE].to_numpy(), look.extent, list(panels))
    for rows in sheet.each(shown):
        sheet.land()
        sheet.waters()
        fills = np.take(palette.SHARE, palette.share_steps(rows[words.SHARE].to_numpy()))
        sheet.fill(grid.boxes(rows["cell"].to_numpy()), fills, "white", opacity=0.88)
        named = framed(sheet, rows)[: int(10 * sheet.scale)]
        labels = [label.split(",")[0] for label in named["label"].to_pylist()]
        sheet.label(*points_of(named), labels, gap=7)
    classes = [f"{100 * share:g}%+" for share in (words.SMALLEST_SHARE, *palette.SHARE_BREAKS)]
    sheet.legend("Share of the word's uses", swatches(palette.SHARE, classes))
    word = f"“{every['word'][0].as_py()}”"
    if look.title:
        return sheet.titled(look.title, f"Where {word} is used")
    return sheet.titled(word, "Where the word is used")


def _route(run: Run, doc_id: str, title: str, look: Look) -> Figure:
    stops = read_stops(run, pa.array([doc_id]))
    lat, lon = points_of(stops)
    sheet = Sheet(lat, lon, stops["passages"].to_numpy(), look.extent)
    sheet.land()
    sheet.waters()
    legs = [path_through(lat[at : at + 2], lon[at : at + 2]) for at in range(len(stops) - 1)]
    order = np.arange(len(legs)) * len(palette.ORDER) // max(len(legs), 1)
    sheet.stroke(legs, np.take(palette.ORDER, order), 1.1)
    stays = stops.group_by(["place", "lat", "lon"]).aggregate([("passages", "sum")])
    stays = stays.sort_by([("passages_sum", "descending"), ("lat", "ascending")])
    keys = draw_dots(sheet, stays, stays["passages_sum"].to_numpy())
    names = [name or "" for name in stays["place"][:_LABELS].to_pylist()]
    sheet.label(*points_of(stays[:_LABELS]), names)
    sheet.legend("Passages to the next stop", keys)
    ends = ["start", *[""] * (len(palette.ORDER) - 2), "end"]
    sheet.legend("Reading order", swatches(palette.ORDER, ends))
    return sheet.titled(
        look.title or title, f"The traveller's route: {counted(len(stops), 'stop')}"
    )


def draw_dots(sheet: Sheet, places: pa.Table, values: Floats, largest: float = 0) -> list[Line2D]:
    """Draw dots whose areas follow the values, up to `largest`, and return their keys."""
    largest, is_whole = float(largest or values.max(initial=1)), not np.any(values % 1)
    unit = _LARGEST_DOT * sheet.scale / largest
    unit = min(unit, 14) if is_whole else unit
    sheet.dots(*points_of(places), np.maximum(unit * values, 1.2), palette.DOT)
    keys: Sequence[float] = palette.count_breaks(int(largest))[1:] or [1] if is_whole else []
    keys = keys or [float(f"{largest / part:.1g}") for part in (30, 6, 1.5)]
    style = {"marker": "o", "linestyle": "", "color": palette.DOT, "alpha": 0.7, "mew": 0}
    return [Line2D([], [], markersize=np.sqrt(unit * n), label=f"{n:,g}", **style) for n in keys]  # type: ignore[arg-type]


def swatches(colours: Sequence[str], labels: Sequence[str]) -> list[Patch]:
    return [Patch(color=rgb, label=label) for rgb, label in zip(colours, labels, strict=False)]


def points_of(rows: pa.Table) -> tuple[Floats, Floats]:
    return rows["lat"].to_numpy(), rows["lon"].to_numpy()
