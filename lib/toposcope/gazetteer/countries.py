"""The country that a point lies in."""

from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from toposcope.gazetteer import embedded
from toposcope.sphere import distance_km

_SURE_KM = 5  # The outlines are coarse, so a town this near knows better.
_OFFSHORE_KM = 50


def country_at(lat: float, lon: float) -> str:
    """The ISO code of the country at a point. It is empty on the open sea.

    >>> country_at(-5.02, 32.8), country_at(47.56, 7.59), country_at(0, -30)
    ('TZ', 'CH', '')
    """
    import shapely

    towns, countries = _of_kind("town"), _of_kind("country").sort_by("radius_km")
    km = distance_km(lat, lon, towns["lat"].to_numpy(), towns["lon"].to_numpy())
    nearest = towns["country"][km.argmin()].as_py() if km.min() <= _OFFSHORE_KM else ""
    if km.min() > _SURE_KM:
        for place, code in zip(
            *countries.select(["place_id", "country"]).to_pydict().values(), strict=True
        ):
            if code and shapely.contains_xy(_outlines().get(place), lon, lat):
                return code
    return nearest


@cache
def _of_kind(kind: str) -> pa.Table:
    entries = embedded.entries().select(["place_id", "kind", "country", "lat", "lon", "radius_km"])
    return entries.filter(pc.field("kind") == kind)


@cache
def _outlines() -> dict[int, object]:
    return embedded.outlines(_of_kind("country")["place_id"].to_pylist())
