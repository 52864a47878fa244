"""The places to draw, each as a dot or as an area."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.export.scanning import gather, scan
from toposcope.gazetteer.embedded import entries
from toposcope.store.reading import Run

DESCRIPTION = ["place_id", "name", "kind", "country", "lat", "lon"]

_ALWAYS_AREAS = pa.array(["continent", "country", "sea"])
_WIDEST_DOT_KM = 45


def read_places(run: Run, document: str | None = None, every: bool = False) -> pa.Table:
    """The corpus's places or one document's, the most mentioned first. Demonyms and index
    entries do not count, and a place that has nothing else is here only with `every`.

    `radius_km` is how far a place reaches, and `is_area` says that a dot would misrepresent it.
    """
    if document is None:
        places = run.arrow("places", [*DESCRIPTION, "mentions", "documents"])
    else:
        mentions = gather(scan(run, "mentions", [*DESCRIPTION, "demonym", "listed"], document))
        is_name = pc.invert(pc.or_(mentions["demonym"], mentions["listed"]))
        # In a narrowed run, the filters have said what counts.
        is_name = pc.or_(is_name, "narrowed" in run.manifest).cast(pa.int64())
        placed = mentions.append_column("named", is_name).filter(pc.field("place_id").is_valid())
        places = placed.group_by(DESCRIPTION).aggregate([("named", "sum")])
        places = places.rename_columns({"named_sum": "mentions"})
        places = places.append_column("documents", pa.array(np.ones(len(places), np.int64)))
    places = places if every else places.filter(pc.field("mentions") > 0)
    return with_extents(places)


def with_extents(places: pa.Table) -> pa.Table:
    radius = radii_km(places["place_id"])
    wide = pc.and_kleene(pc.greater(radius, _WIDEST_DOT_KM), pc.not_equal(places["kind"], "town"))
    is_area = pc.or_kleene(wide, pc.is_in(places["kind"], _ALWAYS_AREAS)).fill_null(False)
    places = places.append_column("radius_km", radius).append_column("is_area", is_area)
    return places.sort_by([("mentions", "descending"), ("place_id", "ascending")])


def radii_km(place_ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """How far each place reaches. A place from the user's own gazetteer is a point."""
    known = entries().select(["place_id", "radius_km"])
    known = known.filter(pc.is_in(known["place_id"], pc.unique(place_ids)))
    return known["radius_km"].take(pc.index_in(place_ids, known["place_id"])).fill_null(0)


def country_names() -> dict[str, str]:
    """Each country's name by its ISO code. Of several, the most populous has the code."""
    countries = entries().filter(pc.equal(entries()["kind"], "country")).sort_by("population")
    return dict(zip(countries["country"].to_pylist(), countries["name"].to_pylist(), strict=True))
