"""The places of the first view, and the counts that the filters work on."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from toposcope.export.atlas.columns import columns_of, counted_by
from toposcope.export.sample import Sample
from toposcope.export.scanning import columns_in, gather, positions, scan
from toposcope.gazetteer.divisions import division_names
from toposcope.gazetteer.embedded import entries
from toposcope.store.reading import Run

_PLACE = ["place_id", "key", "name", "kind", "country", "lat", "lon", "radius_km", "is_area"]
_IS_NAME = ~pc.field("demonym") & ~pc.field("listed")


def describe_places(run: Run, sample: Sample) -> dict[str, Any]:
    """Each place with its `mentions` and `documents`. Demonyms and index entries do not count."""
    places = sample.places.select(_PLACE)
    places = places.append_column("state", _states(run, places["place_id"]))
    counts = _counted(sample.mentions.filter(_IS_NAME), len(places))
    if sample.drawn < sample.all_documents:
        is_rough, exact = places["place_id"].is_null(), _exact_counts(run, sample)
        counts = {name: pc.if_else(is_rough, counts[name], exact[name]) for name in counts}
    return columns_of(places) | columns_of(pa.table(counts))


def _exact_counts(run: Run, sample: Sample) -> dict[str, pa.ChunkedArray]:
    """The whole corpus's. A run that has no column of demonyms has counted them in."""
    if columns_in(run, "places", ["demonyms"]):
        return {name: sample.places[name] for name in ("mentions", "documents")}
    named = (
        pa.table(
            {"place": positions(rows["place_id"], sample.places["place_id"]), "doc": rows["doc_id"]}
        )
        for batch in scan(run, "mentions", ["place_id", "doc_id", "demonym", "listed"])
        for rows in [batch.filter(_IS_NAME)]
    )
    return _counted(gather(named), len(sample.places))


def _counted(mentions: pa.Table, places: int) -> dict[str, pa.ChunkedArray]:
    counts = mentions.group_by("place").aggregate([("doc", "count"), ("doc", "count_distinct")])
    rows = pc.index_in(pa.arange(0, places), counts["place"].cast(pa.int64()))
    found = {"mentions": counts["doc_count"], "documents": counts["doc_count_distinct"]}
    return {name: column.take(rows).fill_null(0) for name, column in found.items()}


def describe_counts(mentions: pa.Table, drawn: int) -> dict[str, Any]:
    """The drawn documents' mentions of each place, by confidence in steps of 5%."""
    counted = (pc.field("doc") < drawn) & (pc.field("place") >= 0) & ~pc.field("listed")
    rows = mentions.filter(counted)
    keys = {
        "place": rows["place"],
        "doc": rows["doc"],
        "percent": rows["percent"].to_numpy() // 5 * 5,
    }
    return columns_of(counted_by(pa.table(keys | {"demonym": rows["demonym"].cast(pa.int8())})))


def _states(run: Run, place_ids: pa.ChunkedArray) -> pa.ChunkedArray:
    """The name of each place's state, which tells namesakes apart. An older run does not say."""
    if columns_in(run, "places", ["admin1"]):
        known = run.arrow("places", ["place_id", "admin1"])
    else:
        known = entries().filter(pc.is_in(entries()["place_id"], pc.unique(place_ids)))
        known = pa.table({"place_id": known["place_id"], **division_names(known)})
    return known["admin1"].take(pc.index_in(place_ids, known["place_id"], skip_nulls=True))
