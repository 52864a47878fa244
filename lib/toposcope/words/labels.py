"""Names for cells."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Indices
from toposcope.gazetteer import embedded
from toposcope.gazetteer.divisions import division_names
from toposcope.gazetteer.grid import Grid

_MINOR = 1.0  # The fame of a place that is not among the known ones.
_UNPEOPLED = 2.0  # What a landmark gets in place of a population.
_WELL_KNOWN = 7.0
_LANDMARKS = pa.array(["island", "lake", "mountain", "other"])
_COLUMNS = ["name", "kind", "country", "lat", "lon"]
_WIDE = pa.array(["continent", "country", "state", "region", "sea", "river"])


def label_cells(cells: Indices, grid: Grid, places: pa.Table) -> list[str]:
    """Each cell's best-known place and its country, as in "Bergen, Norway", or its coordinates.

    A place is known for its fame in the gazetteer and for how the corpus mentions it. An area's
    label point says little about its cell, so an area is the last resort. A small place
    is given with its state, which people are likelier to know.
    """
    entries = embedded.entries()
    entry = pc.index_in(places["place_id"], entries["place_id"]).fill_null(-1).to_numpy()
    fame = np.log1p(entries["fame"].to_numpy()) + 0.3 * np.log1p(entries["population"].to_numpy())
    mentioned = np.log1p(places["mentions"].to_numpy() * places["documents"].to_numpy())
    score = np.append(fame, np.append(fame, _MINOR)[entry] + 0.3 * mentioned)
    known = pa.concat_tables([entries.select(_COLUMNS), places.select(_COLUMNS)])
    score += _UNPEOPLED * np.asarray(pc.is_in(known["kind"], _LANDMARKS))
    score -= 100 * np.asarray(pc.is_in(known["kind"], _WIDE))
    score -= 3 * np.asarray(pc.is_in(known["kind"], pa.array(["county", "district"])))

    cell = grid.cell(known["lat"].to_numpy(), known["lon"].to_numpy())
    rows = np.flatnonzero(np.isin(cell, cells))
    rows = rows[np.argsort(-score[rows], kind="stable")]
    named, first = np.unique(cell[rows], return_index=True)
    countries = entries.filter(pc.equal(entries["kind"], "country")).sort_by("population")
    country = dict(
        zip(countries["country"].to_pylist(), countries["name"].to_pylist(), strict=True)
    )
    labels = {}
    for own, row in zip(named.tolist(), rows[first].tolist(), strict=True):
        (place,) = known[row : row + 1].to_pylist()
        state = None
        if score[row] < _WELL_KNOWN:
            state = (
                division_names(entries[row : row + 1])["admin1"][0]
                if row < len(entries)
                else places["admin1"][row - len(entries)]
            ).as_py()
        parts = place["name"], state, country.get(place["country"])
        labels[own] = ", ".join(dict.fromkeys(filter(None, parts)))
    centres = zip(cells.tolist(), *grid.centre(cells), strict=True)
    return [labels.get(own) or _coordinates(lat, lon) for own, lat, lon in centres]


def _coordinates(lat: float, lon: float) -> str:
    return f"{abs(lat):g}°{'S' if lat < 0 else 'N'} {abs(lon):g}°{'W' if lon < 0 else 'E'}"
