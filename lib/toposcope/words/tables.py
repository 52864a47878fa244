"""From a tally to the tables about regions and their words. No Spark."""

import numpy as np
import pyarrow as pa
import shapely
from scipy import sparse

from toposcope.core.arrays import Floats, Indices
from toposcope.core.ragged import owners_of, ranks_within
from toposcope.gazetteer import embedded
from toposcope.gazetteer.grid import Grid
from toposcope.schema.geometry import as_geoparquet
from toposcope.schema.words import (
    PLACE_REGIONS,
    REGION_WORDS,
    REGIONS,
    SIMILAR_REGIONS,
    WORD_REGIONS,
    WORDS,
)
from toposcope.words.distinctive import distinctive_words, is_name
from toposcope.words.distributions import Regions, Uses, distributions
from toposcope.words.divergence import nearest_regions
from toposcope.words.labels import label_cells
from toposcope.words.tally import ONE, Tally, pruned

_LISTED_WORDS = 50
_PROFILE_WORDS = 300
_LISTED_REGIONS = 10


def word_tables(
    tally: Tally, grid: Grid, cells: Indices, places: pa.Table, beta: float | None = None
) -> dict[str, pa.Table]:
    """The tables by name. With `beta`, `p_word` is smoothed as in the published model."""
    tally = tally._replace(uses=pruned(tally.uses), damped_uses=pruned(tally.damped_uses))
    uses = Uses(tally.uses.indptr, tally.uses.indices, tally.uses.data / ONE)
    regions = Regions(grid, cells, np.bincount(uses.region, uses.tokens, len(cells)))
    spread = distributions(uses, regions)
    if beta:
        size = regions.tokens[uses.region] + beta * len(tally.words)
        spread = spread._replace(p_word=(uses.tokens + beta) / size)
    profiles = distinctive_words(tally, spread.geographic, _PROFILE_WORDS)
    region, rank, other, divergence = nearest_regions(profiles, _LISTED_REGIONS)
    rows = {
        REGIONS: _regions(regions, places),
        WORDS: {name: tally.total(name) for name in ("count", "passages", "documents")}
        | {"word": tally.words, "is_name": is_name(tally), "geographic": spread.geographic}
        | _located(regions, spread.peak),
        WORD_REGIONS: {"word": tally.words.take(owners_of(uses.bounds)), "tokens": uses.tokens}
        | _located(regions, uses.region)
        | spread._asdict(),
        PLACE_REGIONS: _place_regions(places, grid, cells),
        REGION_WORDS: _region_words(profiles, tally.words, cells),
        SIMILAR_REGIONS: {"cell": cells[region], "rank": rank, "other_cell": cells[other]}
        | {"divergence": divergence},
    }
    tables = {table.name: table.of(columns) for table, columns in rows.items()}
    return tables | {REGIONS.name: as_geoparquet(tables[REGIONS.name], ["Polygon"])}


def _located(regions: Regions, region: Indices) -> dict[str, pa.Array]:
    """The cell and middle of each given region, or nulls for -1."""
    lat, lon = regions.grid.centre(regions.cells)
    rows = pa.array(region, mask=region < 0)
    table = pa.table({"cell": regions.cells, "lat": lat, "lon": lon}).take(rows)
    return dict(zip(table.column_names, table.columns, strict=True))


def _regions(regions: Regions, places: pa.Table) -> dict[str, pa.Array]:
    return _located(regions, np.arange(len(regions.cells))) | {
        "label": label_cells(regions.cells, regions.grid, places),
        "tokens": regions.tokens,
        "geometry": shapely.to_wkb(regions.grid.boxes(regions.cells)).tolist(),
    }


def _region_words(
    profiles: sparse.csr_array, words: pa.Array, cells: Indices
) -> dict[str, pa.Array]:
    region = owners_of(profiles.indptr)
    rank = ranks_within(region, profiles.data)
    rows = np.flatnonzero(rank < _LISTED_WORDS)
    rows = rows[np.lexsort((rank[rows], region[rows]))]
    return {
        "cell": cells[region[rows]],
        "rank": rank[rows] + 1,
        "word": words.take(profiles.indices[rows]),
        "score": profiles.data[rows],
    }


def _place_regions(places: pa.Table, grid: Grid, cells: Indices) -> dict[str, Floats]:
    ids, own = places["place_id"].to_numpy(), places["cell"].to_numpy()
    outlines = embedded.outlines(ids.tolist())
    points = ~np.isin(ids, list(outlines))
    parts = [(ids[points], own[points], np.ones(points.sum(), bool))]
    for place, outline in outlines.items():
        touched = np.intersect1d(embedded.cover(place, grid), cells)
        touched = np.union1d(touched, own[ids == place])
        inside = shapely.contains_xy(outline, *grid.centre(touched)[::-1])
        parts.append((np.full(len(touched), place), touched, inside))
    columns = map(np.concatenate, zip(*parts, strict=True))
    return dict(zip(PLACE_REGIONS.schema.names, columns, strict=True))
