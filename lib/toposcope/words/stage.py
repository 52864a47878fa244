"""The words stage: the tables about regions and their words."""

import json

import numpy as np
import pyarrow as pa
import shapely
from pyspark.sql import DataFrame

from toposcope.model.distributed import Model
from toposcope.ragged import Array, owners_of
from toposcope.store.runs import Draft
from toposcope.store.tables.words import REGIONS, WORD_REGIONS

_GEOPARQUET = {
    "version": "1.1.0",
    "primary_column": "geometry",
    "columns": {"geometry": {"encoding": "WKB", "geometry_types": ["Polygon"]}},
}


def write_words(
    draft: Draft, tagged: DataFrame, mentions: DataFrame, places: pa.Table, model: Model
) -> None:
    """Write `regions` and `word_regions`."""
    candidates, beta = model.problem.candidates, model.problem.settings.beta
    counts = model.fit.mean_counts[:, : len(candidates.cells)]
    counts.sort_indices()
    word, topic = owners_of(counts.indptr), counts.indices
    totals = np.bincount(topic, counts.data, len(candidates.cells))
    lat, lon = candidates.grid.centre(candidates.cells[topic])
    columns = {
        "word": model.problem.vocabulary.take(word),
        "cell": candidates.cells[topic],
        "lat": lat,
        "lon": lon,
        "tokens": counts.data,
        "p_word": (counts.data + beta) / (totals[topic] + beta * counts.shape[0]),
        "p_region": counts.data / np.bincount(word, counts.data)[word],
    }
    draft.write_arrow(WORD_REGIONS.name, WORD_REGIONS.of(columns))
    draft.write_arrow(REGIONS.name, _regions(model, totals, places))


def _regions(model: Model, totals: Array, places: pa.Table) -> pa.Table:
    grid, cells = model.problem.candidates.grid, model.problem.candidates.cells
    lat, lon = grid.centre(cells)
    names = dict(
        zip(places["cell"].to_pylist()[::-1], places["name"].to_pylist()[::-1], strict=True)
    )
    labels = [names.get(cell, f"{y:g}, {x:g}") for cell, y, x in zip(cells, lat, lon, strict=True)]
    columns = {"cell": cells, "lat": lat, "lon": lon, "label": labels, "tokens": totals}
    regions = REGIONS.of(columns | {"geometry": shapely.to_wkb(grid.boxes(cells)).tolist()})
    return regions.replace_schema_metadata({"geo": json.dumps(_GEOPARQUET)})
