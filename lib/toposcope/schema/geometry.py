"""Tables as GeoParquet: a column `geometry` of WKB in longitude and latitude, and its metadata."""

import json
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

GEOMETRY = "geometry"

_WKB_POINT = np.dtype([("order", "u1"), ("kind", "<u4"), ("lon", "<f8"), ("lat", "<f8")])


def with_points(rows: pa.Table) -> pa.Table:
    """Rows with the point at their `lat` and `lon`, which is null where they have none.

    >>> with_points(pa.table({"lat": [2.0, None], "lon": [1.0, None]}))[GEOMETRY][0].as_py().hex()
    '0101000000000000000000f03f0000000000000040'
    """
    points = np.ones(len(rows), _WKB_POINT)
    points["lon"], points["lat"] = (rows[axis].to_numpy() for axis in ("lon", "lat"))
    known = np.packbits(np.isfinite(points["lon"] + points["lat"]), bitorder="little")
    buffers = [pa.py_buffer(known), pa.py_buffer(points.tobytes())]
    wkb = pa.Array.from_buffers(pa.binary(_WKB_POINT.itemsize), len(rows), buffers)
    return as_geoparquet(rows.append_column(GEOMETRY, wkb.cast(pa.binary())), ["Point"])


def as_geoparquet(rows: pa.Table, kinds: Sequence[str] = ()) -> pa.Table:
    """Rows that have a `geometry`, with the metadata of GeoParquet 1.1. No `kinds` means any."""
    column = {"encoding": "WKB", "geometry_types": list(kinds)}
    geo = {"version": "1.1.0", "primary_column": GEOMETRY, "columns": {GEOMETRY: column}}
    return rows.replace_schema_metadata({"geo": json.dumps(geo)})
