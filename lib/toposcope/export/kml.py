"""KML for Google Earth: the paper's three layers, a document's route, and a word's map."""

import zipfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from lxml import etree

from toposcope.core.quoting import Excerpt
from toposcope.export import palette, words
from toposcope.export.excerpts import choose_mentions, read_excerpts
from toposcope.export.kml_elements import (
    Element,
    K,
    folder,
    geometries,
    placemark,
    point,
    shown_within,
    style,
)
from toposcope.export.routes import read_stops
from toposcope.export.sample import Sample, take_sample
from toposcope.export.scanning import gather, scan
from toposcope.export.shapes import disc, extents_of, path_through
from toposcope.export.text import balloon_text, counted, label_text
from toposcope.gazetteer.grid import Grid
from toposcope.store.reading import Run

MAX_PLACES = 10_000
MAX_REGIONS = 3_000
PASSAGES_OF_A_PLACE = 10

_ALWAYS_SHOWN = 60
_LABELLED_REGIONS = 500
_TALLEST_METRES = 600_000
# Where a region's best words stand, as fractions of its side north and east of its middle.
_WORD_SPOTS = ((0.12, 0), (-0.12, 0), (0.34, -0.2), (-0.34, 0.2), (0.34, 0.25), (-0.34, -0.25))


def corpus_kml(run: Run, document: str | None, title: str) -> Element:
    sample = take_sample(run, document)
    places = sample.places[: min(sample.all_places, MAX_PLACES)]
    extent = "" if len(places) == sample.all_places else f" These are the top {len(places):,}."
    regions, all_regions = words.largest_regions(run, MAX_REGIONS)
    largest = "" if len(regions) == all_regions else f" These are the largest {len(regions):,}."
    if document is not None:
        cells = gather(scan(run, "document_regions", ["cell"], document))["cell"]
        regions = regions.filter(pc.field("cell").isin(cells))
    layers = [
        folder(
            "Places",
            f"Taller columns and darker areas are mentioned more. Zoom in for more.{extent}",
            list(_prominence(places)),
        ),
        folder(
            "Passages",
            f"Zoom in and click a pin for a sample of up to {PASSAGES_OF_A_PLACE} passages.",
            list(_passages(run, sample, places)),
        ),
        folder(
            "Region words",
            f"Zoom in for the words that set each region apart.{largest}",
            list(_region_words(regions, words.grid_of(run))),
        ),
    ]
    if document is not None:
        stops = read_stops(run, sample.doc_ids)
        layers.append(
            folder("Route", "Where the traveller is, in order.", list(_route(stops, title)))
        )
    styles = [
        style("column", palette.DOT, 0.85),
        style("passages", palette.ROUTE, 1, label=0, pin=True),
        style("route", palette.ROUTE, 1),
        style("region", "#ffffff", 0.02),
        *(style(f"word{rank}", "#ffffff", 1, 1.2 - rank / 10) for rank in range(len(_WORD_SPOTS))),
        *(style(f"area{step}", rgb, 0.35) for step, rgb in enumerate(palette.LAND)),
        *(style(f"water{step}", rgb, 0.3) for step, rgb in enumerate(palette.WATER)),
    ]
    return K.kml(K.Document(K.name(label_text(title)), K.open("1"), *styles, *layers))


def word_kml(run: Run, word: str) -> Element:
    rows = words.word_map(run, word)
    shares, name = rows[words.SHARE].to_numpy(), rows["word"][0].as_py()
    boxes = words.grid_of(run).boxes(rows["cell"].to_numpy())
    steps = palette.share_steps(shares)
    columns = [
        placemark(
            label,
            f"{share:.2%} of the uses of <i>{balloon_text(name)}</i>",
            f"share{step}",
            geometries(box, max(_TALLEST_METRES * share / (shares[0] or 1), 1)),
        )
        for label, share, step, box in zip(
            rows["label"].to_pylist(), shares, steps, boxes, strict=True
        )
    ]
    styles = [style(f"share{step}", rgb, 0.8) for step, rgb in enumerate(palette.SHARE)]
    layer = folder(name, "Taller, darker regions have more of the word's uses.", columns)
    return K.kml(K.Document(K.name(label_text(name)), K.open("1"), *styles, layer))


def write_kml(root: Element, file: Path) -> None:
    """Write KML, zipped if the file's name ends in `.kmz`."""
    xml = etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)
    if file.suffix.lower() == ".kmz":
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
            archive.writestr("doc.kml", xml)
    else:
        file.write_bytes(xml)


def _prominence(places: pa.Table) -> Iterator[Element]:
    counts = places["mentions"].to_numpy()
    extents = iter(extents_of(places.filter(places["is_area"])))
    steps = palette.count_steps(counts)
    for rank, place in enumerate(places.to_pylist()):
        lat, lon = place["lat"], place["lon"]
        if place["is_area"]:
            look = f"{'water' if place['kind'] in palette.WATERS else 'area'}{steps[rank]}"
            shapes = geometries(next(extents))
        else:
            size = np.sqrt(place["mentions"] / counts[0])
            look = "column"
            shapes = geometries(disc(lat, lon, 1 + 25 * size, 8), _TALLEST_METRES * size)
        detail = None if rank < _ALWAYS_SHOWN else shown_within(lat, lon, _reach(rank))
        balloon = f"{counted(place['mentions'], 'mention')} in "
        balloon += counted(place["documents"], "document")
        yield placemark(place["name"], balloon, look, [point(lat, lon), *shapes], detail)


def _reach(rank: int) -> float:
    """The degrees within which a place appears, which keeps about as many in every view."""
    return 30 * min(1, _ALWAYS_SHOWN / (rank + 1)) ** 0.7


def _passages(run: Run, sample: Sample, places: pa.Table) -> Iterator[Element]:
    quoted = choose_mentions(sample, PASSAGES_OF_A_PLACE, len(sample.mentions))
    quoted = quoted.filter(pc.field("place") < len(places))
    titles = _titles(run, sample.doc_ids)
    excerpts = read_excerpts(run, sample.doc_ids, quoted)
    described = places.to_pylist()
    pairs = zip(quoted.to_pylist(), excerpts, strict=True)
    for rank, group in groupby(pairs, lambda pair: pair[0]["place"]):
        place = described[rank]
        quotes = [_quote(text, titles[mention["doc"]], mention["page"]) for mention, text in group]
        if len(quotes) < place["mentions"]:
            quotes.insert(0, f"<p>A sample of {len(quotes)} of {place['mentions']:,} passages.</p>")
        position = place["lat"], place["lon"]
        detail = shown_within(*position, _reach(rank) / 6)
        yield placemark(place["name"], "".join(quotes), "passages", [point(*position)], detail)


def _titles(run: Run, doc_ids: pa.Array) -> list[str]:
    batches = scan(run, "documents", ["doc_id", "title"])
    rows = gather(rows.filter(pc.is_in(rows["doc_id"], doc_ids)) for rows in batches)
    titles = rows["title"].take(pc.index_in(doc_ids, rows["doc_id"])).to_pylist()
    return [title or doc_id for title, doc_id in zip(titles, doc_ids.to_pylist(), strict=True)]


def _quote(text: Excerpt, title: str, page: str | None) -> str:
    before, name, after = map(balloon_text, text)
    source = f"<i>{balloon_text(title)}</i>" + (f", p. {balloon_text(page)}" if page else "")
    return f"<p>{before}<b>{name}</b>{after}<br/>{source}</p>"


def _region_words(regions: pa.Table, grid: Grid) -> Iterator[Element]:
    boxes, side = grid.boxes(regions["cell"].to_numpy()), grid.degrees
    for rank, (region, box) in enumerate(zip(regions.to_pylist(), boxes, strict=True)):
        lat, lon, own = region["lat"], region["lon"], region["words"]
        if own:
            balloon, detail = balloon_text(", ".join(own)), shown_within(lat, lon, side, 128)
            yield placemark(region["label"], balloon, "region", geometries(box), detail)
        spots = _WORD_SPOTS if rank < _LABELLED_REGIONS else _WORD_SPOTS[:2]
        for order, (word, (north, east)) in enumerate(zip(own, spots, strict=False)):
            spot = point(lat + north * side, lon + east * side)
            detail = shown_within(lat, lon, side, 128 + 48 * order)
            yield placemark(word, balloon_text(region["label"]), f"word{order}", [spot], detail)


def _route(stops: pa.Table, title: str) -> Iterator[Element]:
    if len(stops) > 1:
        path = path_through(stops["lat"].to_numpy(), stops["lon"].to_numpy())
        yield placemark(title, counted(len(stops), "stop"), "route", geometries(path))
