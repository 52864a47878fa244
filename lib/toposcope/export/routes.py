"""A document's route: where its passages are set, in reading order."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.export.places import radii_km
from toposcope.export.scanning import gather, positions, scan
from toposcope.sphere import distance_km
from toposcope.store.reading import Run

WIDEST_STOP_KM = 250
ASIDE_KM = 100
_FEWEST_PASSAGES_WITH_ASIDES = 30

_SETTING = ["place_id", "place", "lat", "lon"]


def read_stops(run: Run, doc_ids: pa.Array) -> pa.Table:
    """The stops of these documents' routes, in order. `doc` is a position in `doc_ids`."""
    batches = (
        rows.append_column("doc", positions(rows["doc_id"], doc_ids)).drop_columns("doc_id")
        for rows in scan(run, "passages", ["doc_id", "start_char", "end_char", *_SETTING])
    )
    located = (pc.field("doc") >= 0) & pc.field("lat").is_valid()
    return stops_of(gather(rows.filter(located) for rows in batches))


def stops_of(passages: pa.Table) -> pa.Table:
    """One stop for each stretch of passages that are set in one place.

    The middle of a country or a sea is not where anyone stood, so wide places are stops only in
    a document that is set nowhere else. In a long document, one passage that is far from those
    on both sides of it is an aside and no journey.
    """
    passages = passages.sort_by([("doc", "ascending"), ("start_char", "ascending")])
    doc, wide = passages["doc"].to_numpy(), radii_km(passages["place_id"]).to_numpy()
    narrow = wide <= WIDEST_STOP_KM
    passages = passages.filter(narrow | ~np.isin(doc, doc[narrow]))
    for _ in range(2):  # One aside can hide its neighbour.
        passages = passages.filter(~_asides(*_track(passages)))

    arrives = np.ones(len(passages), bool)
    arrives[1:] = np.any([np.diff(column) != 0 for column in _track(passages)], axis=0)
    first = np.flatnonzero(arrives)
    lengths = np.diff(first, append=len(passages))
    stops = passages.drop_columns("end_char").take(first)
    stops = stops.append_column("end_char", passages["end_char"].take(first + lengths - 1))
    return stops.append_column("passages", [lengths])


def _track(passages: pa.Table) -> tuple[Indices, Floats, Floats]:
    return passages["doc"].to_numpy(), passages["lat"].to_numpy(), passages["lon"].to_numpy()


def _asides(doc: Indices, lat: Floats, lon: Floats) -> Mask:
    legs = distance_km(lat[:-1], lon[:-1], lat[1:], lon[1:])
    direct = distance_km(lat[:-2], lon[:-2], lat[2:], lon[2:])
    detour = np.minimum(legs[:-1], legs[1:]) > np.maximum(ASIDE_KM, direct)
    asides = np.zeros(len(doc), bool)
    asides[1:-1] = detour & (doc[:-2] == doc[2:])
    return asides & (np.bincount(doc)[doc] >= _FEWEST_PASSAGES_WITH_ASIDES)
