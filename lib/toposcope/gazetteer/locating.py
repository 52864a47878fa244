"""Which country, state and county a point lies in, by outlines and by the towns around it."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Indices, Strings
from toposcope.gazetteer import embedded
from toposcope.sphere import EARTH_RADIUS_KM, unit_vectors

CODES = ("country", "admin1", "admin2")

# How near two towns must be to speak for a point's country, state and county, if they agree.
_AGREED_KM = (15.0, 15.0, 25.0)
_IN_TOWN_KM = 2.0
_OFFSHORE_KM = 40.0  # Outlines are simplified, and miss small islands.


class Locator:
    """Finds the divisions of points. `entries` are `ENTRY` rows; `outlines` are by `place_id`."""

    def __init__(self, entries: pa.Table, outlines: Mapping[int, Any]) -> None:
        import shapely
        from scipy.spatial import KDTree

        towns = entries.filter(pc.field("kind") == "town")
        self._towns = KDTree(unit_vectors(towns["lat"], towns["lon"]), balanced_tree=False)
        self._town_codes = _codes(towns)
        is_drawn = pc.field("place_id").isin(pa.array(outlines, pa.int64()))
        areas = entries.filter(is_drawn & pc.field("kind").isin(["country", "state", "county"]))
        areas = areas.sort_by([("radius_km", "descending")])
        self._areas = np.array([outlines[place] for place in areas["place_id"].to_pylist()])
        self._area_codes = np.vstack([_codes(areas), [""] * 3])
        shapely.prepare(self._areas)

    def locate(self, lat: Floats, lon: Floats, known: Strings | None = None) -> Strings:
        """A row of three codes for each point, empty where unsure. `known` codes are kept."""
        codes = np.full((len(lat), 3), "", object) if known is None else known.copy()
        chords, nearest = self._towns.query(unit_vectors(lat, lon), k=2)
        km, (first, second) = chords * EARTH_RADIUS_KM, self._town_codes[nearest.T]
        drawn = self._area_codes[self._smallest_area(lat, lon)]
        for level, reach in enumerate(_AGREED_KM):
            agree = (first[:, level] == second[:, level]) & (km[:, 1] < reach)
            guesses = (
                (first, agree | (km[:, 0] < _IN_TOWN_KM)),
                (drawn, True),
                (first, (km[:, 0] < _OFFSHORE_KM) & (level < 2)),
            )
            for guess, is_sure in guesses:
                fits = (guess[:, :level] == codes[:, :level]).all(axis=1)
                taken = is_sure & fits & (codes[:, level] == "")
                codes[taken, level] = guess[taken, level]
        return codes

    def _smallest_area(self, lat: Floats, lon: Floats) -> Indices:
        import shapely

        areas, points = shapely.STRtree(shapely.points(lon, lat)).query(self._areas, "contains")
        smallest = np.full(len(lat), -1)
        np.maximum.at(smallest, points, areas)
        return smallest


def located(places: pa.Table, locator: Locator | None = None) -> pa.Table:
    """The places with the codes that they lack, by default from the embedded gazetteer."""
    points = places["lat"].to_numpy(), places["lon"].to_numpy()
    codes = (locator or _embedded_locator()).locate(*points, _codes(places))
    for name, column in zip(CODES, codes.T, strict=True):
        at = places.column_names.index(name)
        places = places.set_column(at, name, pa.array(column, pa.string()))
    return places


def codes_at(lat: float, lon: float) -> dict[str, str]:
    """The `country`, `admin1` and `admin2` of one point."""
    (codes,) = _embedded_locator().locate(np.array([lat]), np.array([lon]))
    return dict(zip(CODES, codes, strict=True))


@cache
def _embedded_locator() -> Locator:
    entries = embedded.entries()
    divisions = entries.filter(pc.field("kind").isin(["country", "state", "county"]))
    return Locator(entries, embedded.outlines(divisions["place_id"].to_pylist()))


def _codes(places: pa.Table) -> Strings:
    return np.stack([places[name].to_numpy() for name in CODES], axis=1)
