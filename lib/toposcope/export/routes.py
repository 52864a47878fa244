"""The documents' routes, from the table `stops`."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.export.places import radii_km
from toposcope.export.scanning import gather, positions, scan
from toposcope.store.reading import Run

_WIDEST_STOP_KM = 250
_COLUMNS = ["doc_id", "start_char", "end_char", "place_id", "lat", "lon"]


def read_stops(run: Run, doc_ids: pa.Array) -> pa.Table:
    """The stops of these documents' routes, in order. `doc` is a position in `doc_ids`."""
    if "stops" not in run.tables:
        return _settings(run, doc_ids)
    stops = _rows(run, "stops", ["name", "passages", "confidence", "stop"], doc_ids)
    stops = stops.sort_by([("doc", "ascending"), ("stop", "ascending")])
    return stops.drop_columns("stop").rename_columns({"name": "place"})


def _rows(run: Run, table: str, columns: list[str], doc_ids: pa.Array) -> pa.Table:
    batches = (
        rows.append_column("doc", positions(rows["doc_id"], doc_ids)).drop_columns("doc_id")
        for rows in scan(run, table, [*_COLUMNS, *columns])
    )
    return gather(
        rows.filter((pc.field("doc") >= 0) & pc.field("lat").is_valid()) for rows in batches
    )


def _settings(run: Run, doc_ids: pa.Array) -> pa.Table:
    """An older run has no stops. Each stretch of passages at one place stands for one."""
    passages = _rows(run, "passages", ["place"], doc_ids)
    passages = passages.filter(pc.less_equal(radii_km(passages["place_id"]), _WIDEST_STOP_KM))
    passages = passages.sort_by([("doc", "ascending"), ("start_char", "ascending")])
    track = [passages[name].to_numpy() for name in ("doc", "lat", "lon")]
    first = np.flatnonzero(np.diff(track, prepend=np.nan).any(axis=0))
    stops = passages.take(first).append_column("passages", [np.diff(first, append=len(passages))])
    return stops.append_column("confidence", pa.nulls(len(stops), pa.float64()))
