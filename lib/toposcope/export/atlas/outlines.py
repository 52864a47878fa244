"""The base map, and the outlines of the corpus's areas."""

from typing import Any

import numpy as np
import pyarrow as pa
import shapely

from toposcope.export.atlas.columns import columns_of
from toposcope.export.shapes import base_map, outlines_of

_STEPS = 256  # To a degree, which is the precision of the gazetteer's outlines.


def describe_outlines(areas: pa.Table) -> dict[str, Any]:
    """The places of the `base` map, and the `outlines` of those and of `areas`, by place id."""
    base, base_outlines = base_map()
    place_ids = [*base["place_id"].to_pylist(), *areas["place_id"].to_pylist()]
    shapes = dict(zip(place_ids, [*base_outlines, *outlines_of(areas)], strict=True))
    return {
        "base": columns_of(base.select(["place_id", "name", "kind", "lat", "lon", "radius_km"])),
        "outlines": {place: _lines(shape) for place, shape in shapes.items() if shape is not None},
    }


def _lines(shape: Any) -> dict[str, Any]:
    """An outline's rings or lines, each as whole steps east and north from point to point."""
    closed, parts = shape.area > 0, shapely.get_parts(shape)
    lines = shapely.get_rings(parts) if closed else parts
    points, line = shapely.get_coordinates(lines, return_index=True)
    steps = np.rint(points * _STEPS).astype(int)
    steps[1:] -= steps[:-1].copy()
    return {"closed": closed, "sizes": np.bincount(line), "steps": steps.ravel()}
