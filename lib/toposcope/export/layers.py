"""The layers of GeoJSON, CSV, GeoPackage and GeoParquet. Each is made a batch at a time."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Shapes
from toposcope.core.ragged import bounds_by_owner
from toposcope.export import words
from toposcope.export.places import read_places
from toposcope.export.routes import read_stops
from toposcope.export.scanning import columns_in, gather, scan
from toposcope.export.shapes import extents_of, path_through
from toposcope.schema.geometry import GEOMETRY
from toposcope.store.reading import Run

_ROUTES_AT_ONCE = 200_000


class Features(NamedTuple):
    """Rows and their shapes. Without shapes, each row is the point at its `lat` and `lon`."""

    rows: pa.Table
    shapes: Shapes | None = None


Layer = Callable[[Run, str | None], Iterator[Features]]


def word_layer(run: Run, word: str) -> Iterator[Features]:
    rows = words.word_map(run, word)
    yield Features(rows, words.grid_of(run).boxes(rows["cell"].to_numpy()))


def _places(run: Run, document: str | None) -> Iterator[Features]:
    yield Features(_described(run, read_places(run, document)))


def _described(run: Run, places: pa.Table) -> pa.Table:
    """The places with their divisions and spellings, where the run has those."""
    more = columns_in(run, "places", ["admin1", "admin2", "names"])
    known = run.arrow("places", ["place_id", *more])
    rows = known.take(pc.index_in(places["place_id"], known["place_id"]))
    for name in (name for name in more if name not in places.column_names):
        places = places.append_column(name, rows[name])
    return places


def _areas(run: Run, document: str | None) -> Iterator[Features]:
    areas = read_places(run, document).filter(pc.field("is_area")).drop_columns("is_area")
    yield Features(_described(run, areas), extents_of(areas))


def _table(name: str, *left_out: str) -> Layer:
    def layer(run: Run, document: str | None) -> Iterator[Features]:
        columns = [column for column in run.dataset(name).schema.names if column not in left_out]
        return map(Features, scan(run, name, columns, document))

    return layer


def _routes(run: Run, document: str | None) -> Iterator[Features]:
    documents = gather(scan(run, "documents", ["doc_id", "title"], document))
    for first in range(0, max(len(documents), 1), _ROUTES_AT_ONCE):
        some = documents[first : first + _ROUTES_AT_ONCE]
        stops = read_stops(run, some["doc_id"].combine_chunks())
        bounds = bounds_by_owner(stops["doc"].to_numpy(), len(some))
        lat, lon, counts = stops["lat"].to_numpy(), stops["lon"].to_numpy(), np.diff(bounds)
        paths = [path_through(lat[a:b], lon[a:b]) for a, b in pairwise(bounds) if b - a > 1]
        rows = some.append_column("stops", [counts]).filter(counts > 1)
        yield Features(rows, np.array(paths, object))


def _regions(run: Run, document: str | None) -> Iterator[Features]:
    regions, _ = words.largest_regions(run, run.dataset("regions").count_rows())
    regions = regions.drop_columns(["similar", "divergences", "words"]).append_column(
        "words", pc.binary_join(regions["words"], ", ")
    )
    if document is not None:
        shares = gather(scan(run, "document_regions", ["cell", "share"], document))
        regions = regions.join(shares, "cell", join_type="inner").sort_by([("share", "descending")])
    yield Features(regions, words.grid_of(run).boxes(regions["cell"].to_numpy()))


LAYERS: dict[str, Layer] = {
    "places": _places,
    "areas": _areas,
    "mentions": _table("mentions", GEOMETRY),
    "passages": _table("passages", GEOMETRY),
    "documents": _table("documents", "text"),
    "stops": _table("stops", GEOMETRY),
    "routes": _routes,
    "regions": _regions,
}
