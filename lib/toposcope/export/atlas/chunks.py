"""The atlas's data. Tables go column by column, and refer to each other's rows by number."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from toposcope.core.arrays import Counts, Floats
from toposcope.core.quoting import Excerpt
from toposcope.core.ragged import bounds_by_owner, bounds_of, ranks_within
from toposcope.export import palette, words
from toposcope.export.atlas.metadata import describe_documents
from toposcope.export.excerpts import choose_mentions, read_excerpts
from toposcope.export.places import country_names
from toposcope.export.routes import read_stops
from toposcope.export.sample import Sample, take_sample
from toposcope.export.scanning import positions
from toposcope.export.shapes import base_map, outlines_of
from toposcope.gazetteer.embedded import look_up
from toposcope.gazetteer.keys import name_keys
from toposcope.store.reading import Run

MAX_EXCERPTS = 200_000
MAX_EXCERPTS_OF_A_PLACE = 10_000
MAX_REGIONS = 20_000
MAX_WORDS = 100_000

_EXCERPTS_IN_A_CHUNK = 1_000
_STOPS_IN_A_CHUNK = 5_000
_WORD_ROWS_IN_A_CHUNK = 15_000
_NAMESAKES = 6
_OUTLINE_STEPS = 256  # To a degree, which is the precision of the gazetteer's outlines.

Chunk = tuple[str, Any]


def atlas_chunks(run: Run, document: str | None = None) -> Iterator[Chunk]:
    """Every chunk with its name. The first is all that the first view needs."""
    # Reading and sorting release the interpreter, so the words are made ready on another core.
    with ThreadPoolExecutor(1) as aside:
        wording = aside.submit(_words, run)
        sample = take_sample(run, document)
        quoted = choose_mentions(sample, MAX_EXCERPTS_OF_A_PLACE, MAX_EXCERPTS)
        stops = read_stops(run, sample.doc_ids[: sample.drawn])
        first_places = _firsts(quoted["place"], _EXCERPTS_IN_A_CHUNK)
        first_documents = _firsts(stops["doc"], _STOPS_IN_A_CHUNK)
        index = _map(sample.places) | {
            "run": run.run_id,
            "cellDegrees": words.grid_of(run).degrees,
            "documents": {"all": sample.all_documents, "drawn": sample.drawn},
            "suggestions": words.suggested_words(run),
            "allPlaces": sample.all_places,
            "firstPlaces": first_places,
            "firstDocuments": first_documents,
            "countries": country_names(),
            "palette": {name: value for name, value in vars(palette).items() if name.isupper()},
        }
        excerpts = aside.submit(read_excerpts, run, sample.doc_ids, quoted)
        about_words, word_chunks = wording.result()
        yield "index", index | {"words": about_words}
        yield "documents", describe_documents(run, sample.doc_ids) | _tallies(sample, stops)
        yield "counts", _counts(sample)
        yield "regions", _regions(run)
        yield from _routes(sample, stops, first_documents)
        yield from word_chunks
        yield from _passages(quoted, excerpts.result(), first_places)


def _map(places: pa.Table) -> dict[str, Any]:
    base, base_outlines = base_map()
    own_outlines = outlines_of(places.filter(places["is_area"]))
    place_ids = base["place_id"].to_pylist()
    place_ids += places["place_id"].filter(places["is_area"]).to_pylist()
    shapes = dict(zip(place_ids, [*base_outlines, *own_outlines], strict=True))
    return {
        "places": _columns(places),
        "base": _columns(base.select(["place_id", "name", "kind", "lat", "lon", "radius_km"])),
        "outlines": {place: _lines(shape) for place, shape in shapes.items() if shape is not None},
    }


def _lines(shape: Any) -> dict[str, Any]:
    """An outline's rings or lines, each as whole steps east and north from point to point."""
    closed, parts = shape.area > 0, shapely.get_parts(shape)
    lines = shapely.get_rings(parts) if closed else parts
    points, line = shapely.get_coordinates(lines, return_index=True)
    steps = np.rint(points * _OUTLINE_STEPS).astype(int)
    steps[1:] -= steps[:-1].copy()
    return {"closed": closed, "sizes": np.bincount(line), "steps": steps.ravel()}


def _tallies(sample: Sample, stops: pa.Table) -> dict[str, Any]:
    return {
        name: np.bincount(rows["doc"].to_numpy(), minlength=len(sample.doc_ids))
        for name, rows in (("mentions", sample.mentions), ("stops", stops))
    }


def _counts(sample: Sample) -> dict[str, Any]:
    """What the filters count: the drawn documents' mentions, by confidence in steps of 5%."""
    mentions = sample.mentions.filter(pc.less(sample.mentions["doc"], sample.drawn))
    keys = mentions.select(["place", "doc"]).append_column("percent", [_percent(mentions) // 5 * 5])
    keys = keys.append_column("demonym", mentions["demonym"].cast(pa.int8()))
    counts = keys.group_by(keys.column_names).aggregate([([], "count_all")])
    ordered = counts.sort_by([(name, "ascending") for name in keys.column_names])
    return _columns(ordered.rename_columns({"count_all": "count"}))


def _regions(run: Run) -> dict[str, Any]:
    regions, total = words.largest_regions(run, MAX_REGIONS)
    return _columns(regions) | {"all": total}


def _passages(quoted: pa.Table, excerpts: list[Excerpt], firsts: list[int]) -> Iterator[Chunk]:
    rows = quoted.select(["place", "doc", "start_char", "demonym", "page"])
    rows = rows.append_column("percent", [_percent(quoted)])
    for number, (low, high) in enumerate(_slices(quoted["place"], firsts)):
        yield f"passages-{number}", _columns(rows[low:high]) | {"text": excerpts[low:high]}
    written = {name for _, name, _ in excerpts}
    yield "namesakes", _namesakes(sorted({" ".join(name.split()) for name in written}))


def _namesakes(names: list[str]) -> dict[str, Any]:
    """The most populous places with each name, for the reader who corrects one."""
    name, found = look_up(name_keys(names))
    best = ranks_within(name, found["population"].to_numpy()) < _NAMESAKES
    places = found.select(["place_id", "name", "kind", "country", "lat", "lon"])
    return {"names": names, "places": _columns(places.append_column("of", [name]).filter(best))}


def _routes(sample: Sample, stops: pa.Table, firsts: list[int]) -> Iterator[Chunk]:
    rows = stops.append_column("row", positions(stops["place_id"], sample.places["place_id"]))
    for number, (low, high) in enumerate(_slices(stops["doc"], firsts)):
        yield f"routes-{number}", _columns(rows.drop_columns("place_id")[low:high])


def _words(run: Run) -> tuple[dict[str, Any], Iterator[Chunk]]:
    """What the index says of the words, and their chunks.

    Words that start with the same two letters share a chunk, so that one can be completed.
    """
    vocabulary, total = words.commonest_words(run, MAX_WORDS)
    shares = words.word_shares(run, vocabulary["word"])
    chunks = len(shares) // _WORD_ROWS_IN_A_CHUNK + 1
    padded = (f"{word}\0\0" for word in vocabulary["word"].to_pylist())
    chunk = np.array([(ord(word[0]) * 131 + ord(word[1])) % chunks for word in padded], int)
    word, order = shares["word"].to_numpy(), np.argsort(chunk, kind="stable")
    # By chunk, by word, and then from the largest share down. A share is at most 1.
    key = 2.0 * np.argsort(order)[word] - shares["share"].to_numpy()
    shares = shares.select(["cell", "share"]).take(np.argsort(key, kind="stable"))
    cells = np.bincount(word, minlength=len(chunk))
    vocabulary = vocabulary.append_column("cells", [cells]).take(order)
    bounds, rows = bounds_by_owner(chunk, chunks), bounds_of(cells[order])
    about = {"all": total, "kept": len(vocabulary), "chunks": chunks}
    return about | {"smallestShare": words.SMALLEST_SHARE}, (
        (
            f"words-{number}",
            _columns(vocabulary[low:high]) | _columns(shares[rows[low] : rows[high]]),
        )
        for number, (low, high) in enumerate(pairwise(bounds))
    )


def _firsts(owners: pa.ChunkedArray, rows: int) -> list[int]:
    """The first owner of each chunk of about so many rows. No owner is split between two."""
    return sorted({0, *owners.to_numpy()[::rows].tolist()})


def _slices(owners: pa.ChunkedArray, firsts: list[int]) -> Iterator[tuple[int, int]]:
    return pairwise([*np.searchsorted(owners.to_numpy(), firsts).tolist(), len(owners)])


def _percent(mentions: pa.Table) -> Counts:
    confidence = np.nan_to_num(mentions["confidence"].to_numpy())
    return np.asarray(confidence * 100 + 1e-9).astype(np.int8)


def _columns(table: pa.Table) -> dict[str, Floats | list[Any]]:
    return {name: _values(table[name]) for name in table.column_names}


def _values(column: pa.ChunkedArray) -> Floats | list[Any]:
    if pa.types.is_floating(column.type):
        return np.nan_to_num(column.to_numpy().astype(float)).round(4)
    if pa.types.is_primitive(column.type) and not column.null_count:
        return column.to_numpy()
    return column.to_pylist()
