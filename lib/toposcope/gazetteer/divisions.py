"""The country, state and county that a place lies in, and how far it reaches."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.gazetteer import embedded

_PEOPLE_PER_KM2 = 2500
_USUAL_RADIUS_KM = {"country": 100, "state": 50, "county": 20, "district": 5, "region": 10}
_USUAL_RADIUS_KM |= {"river": 5, "sea": 3, "mountain": 2}
_LEAST_RADIUS_KM = 1


def division_names(places: pa.Table) -> dict[str, pa.Array]:
    """The names of each entry's state (`admin1`) and county (`admin2`), or nulls."""

    def named(*columns: str) -> pa.Array:
        code = pc.binary_join_element_wise(*(places[column] for column in columns), ".")
        return embedded.divisions_named(code.fill_null("").combine_chunks())

    return {"admin1": named("country", "admin1"), "admin2": named("country", "admin1", "admin2")}


def extents_km(places: pa.Table) -> pa.Array:
    """Each entry's radius. Where no source measures it, its population or its kind suggests one."""
    kinds = pc.index_in(places["kind"], pa.array(list(_USUAL_RADIUS_KM))).fill_null(-1).to_numpy()
    usual = np.array([*_USUAL_RADIUS_KM.values(), _LEAST_RADIUS_KM])[kinds]
    built_up = np.sqrt(places["population"].to_numpy() / _PEOPLE_PER_KM2 / np.pi)
    measured = places["radius_km"].to_numpy().astype(np.float64)
    radii = np.where(measured > 0, measured, np.maximum(usual, built_up))
    return pa.array(radii.round(2), mask=np.isnan(measured))
