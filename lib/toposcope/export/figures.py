"""Static maps of the corpus, a word or a document, for papers and notebooks."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from toposcope.core.arrays import Counts, Floats
from toposcope.export import palette, words
from toposcope.export.places import read_places
from toposcope.export.routes import read_stops
from toposcope.export.scanning import find_document
from toposcope.export.shapes import outlines_of, path_through
from toposcope.export.sheet import Sheet
from toposcope.export.text import counted
from toposcope.store.reading import Run

MAX_DOTS = 5_000
_LABELS = 45
_LARGEST_DOT = 220  # Square points.


def draw_map(run: Run, word: str | None = None, document: str | None = None) -> Figure:
    """A map of the corpus's places, of one word, or of one document's route.

    Parameters
    ----------
    run : Run
    word : str, optional
    document : str, optional
        An id or a title.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import toposcope
    >>> draw_map(toposcope.open("out/demo"), word="fjord").savefig("fjord.png")
    """
    if word is not None:
        return _word(run, word)
    return _corpus(run) if document is None else _route(run, *find_document(run, document))


def _corpus(run: Run) -> Figure:
    places = read_places(run)
    dots = places.filter(~pc.field("is_area"))
    areas = places.filter(pc.field("kind").isin(["country", "sea"]))
    shown = dots[:MAX_DOTS]
    sheet = Sheet(*_points(places), places["mentions"].to_numpy())
    counts = areas["mentions"].to_numpy()
    steps, is_sea = palette.count_steps(counts), pc.equal(areas["kind"], "sea").to_numpy()
    fills = np.where(is_sea, np.take(palette.WATER, steps), np.take(palette.LAND, steps))
    outlines = outlines_of(areas)
    sheet.fill(outlines[is_sea], fills[is_sea])
    sheet.land()
    sheet.fill(outlines[~is_sea], fills[~is_sea], palette.BORDER)
    sheet.waters()
    keys = _dots(sheet, shown, shown["mentions"].to_numpy(), palette.DOT)
    sheet.label(*_points(shown[:_LABELS]), shown["name"][:_LABELS].to_pylist())

    lowest = [1, *palette.count_breaks(counts.max(initial=1))]
    classes = [f"{count:,}+" for count in lowest]
    sheet.legend("Mentions of a place", keys)
    if len(areas):
        sheet.legend("of a country", _swatches(palette.LAND, classes))
    if is_sea.any():
        sheet.legend("of a sea", _swatches(palette.WATER, classes))
    total = pc.sum(places["mentions"]).as_py() or 0
    note = f"{counted(total, 'mention')} of {counted(len(places), 'place')}"
    if len(shown) < len(dots):
        note += f"; the dots are the top {len(shown):,}"
    return sheet.titled("Places by prominence", note)


def _word(run: Run, word: str) -> Figure:
    rows = words.word_map(run, word)
    shares = rows[words.SHARE].to_numpy()
    visible = shares >= min(words.SMALLEST_SHARE, shares[0])
    rows, shares = rows.filter(visible), shares[visible]
    sheet = Sheet(*_points(rows), shares)
    sheet.land()
    sheet.waters()
    boxes = words.grid_of(run).boxes(rows["cell"].to_numpy())
    sheet.fill(boxes, np.take(palette.SHARE, palette.share_steps(shares)), "white", opacity=0.88)
    labels = [label.split(",")[0] for label in rows["label"][:10].to_pylist()]
    sheet.label(*_points(rows[:10]), labels, gap=7)
    classes = [f"{100 * share:g}%+" for share in (words.SMALLEST_SHARE, *palette.SHARE_BREAKS)]
    sheet.legend("Share of the word's uses", _swatches(palette.SHARE, classes))
    return sheet.titled(f"“{rows['word'][0].as_py()}”", "Where the word is used")


def _route(run: Run, doc_id: str, title: str) -> Figure:
    stops = read_stops(run, pa.array([doc_id]))
    lat, lon = _points(stops)
    sheet = Sheet(lat, lon, stops["passages"].to_numpy())
    sheet.land()
    sheet.waters()
    legs = [path_through(lat[at : at + 2], lon[at : at + 2]) for at in range(len(stops) - 1)]
    order = np.arange(len(legs)) * len(palette.ORDER) // max(len(legs), 1)
    sheet.stroke(legs, np.take(palette.ORDER, order), 1.1)
    stays = stops.group_by(["place", "lat", "lon"]).aggregate([("passages", "sum")])
    stays = stays.sort_by([("passages_sum", "descending"), ("lat", "ascending")])
    keys = _dots(sheet, stays, stays["passages_sum"].to_numpy(), palette.DOT)
    names = [name or "" for name in stays["place"][:_LABELS].to_pylist()]
    sheet.label(*_points(stays[:_LABELS]), names)
    sheet.legend("Passages to the next stop", keys)
    ends = ["start", *[""] * (len(palette.ORDER) - 2), "end"]
    sheet.legend("Reading order", _swatches(palette.ORDER, ends))
    return sheet.titled(title, f"The traveller's route: {counted(len(stops), 'stop')}")


def _dots(sheet: Sheet, places: pa.Table, counts: Counts, colour: str) -> list[Line2D]:
    """Draw dots whose areas follow the counts, and return their keys."""
    largest = counts.max(initial=1)
    unit = min(_LARGEST_DOT / largest, 14)
    sheet.dots(*_points(places), np.maximum(unit * counts, 1.2), colour)
    keys = palette.count_breaks(int(largest))[1:] or [1]
    look = {"marker": "o", "linestyle": "", "color": colour, "alpha": 0.7, "markeredgewidth": 0}
    return [Line2D([], [], markersize=np.sqrt(unit * n), label=f"{n:,}", **look) for n in keys]  # type: ignore[arg-type]


def _swatches(colours: Sequence[str], labels: Sequence[str]) -> list[Patch]:
    return [Patch(color=rgb, label=label) for rgb, label in zip(colours, labels, strict=False)]


def _points(rows: pa.Table) -> tuple[Floats, Floats]:
    return rows["lat"].to_numpy(), rows["lon"].to_numpy()
