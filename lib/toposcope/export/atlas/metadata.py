"""The documents' titles, and the metadata that a reader can filter by."""

from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from toposcope.export.scanning import gather, positions, scan
from toposcope.schema.corpus import DOCUMENTS
from toposcope.store.reading import Run

MAX_FIELDS = 30
_LONGEST_VALUE = 200


def describe_documents(run: Run, doc_ids: pa.Array) -> dict[str, Any]:
    """Each document's id, title and fields, in the order of `doc_ids`."""
    names = run.dataset(DOCUMENTS.name).schema.names
    fields = [name for name in names if name not in DOCUMENTS.schema.names][:MAX_FIELDS]
    batches = (
        rows.filter(pc.is_in(rows["doc_id"], doc_ids))
        for rows in scan(run, DOCUMENTS.name, ["doc_id", "title", "lang", *fields])
    )
    rows = gather(_shortened(rows) for rows in batches)
    rows = rows.take(positions(doc_ids, rows["doc_id"]))
    if pc.count_distinct(rows["lang"]).as_py() > 1:
        fields.append("lang")
    described = [{"name": name, **_field(rows[name])} for name in fields]
    return {"id": doc_ids.to_pylist(), "title": rows["title"].to_pylist(), "fields": described}


def _shortened(rows: pa.Table) -> pa.Table:
    for index, field in enumerate(rows.schema):
        if field.type == pa.string() and field.name != "doc_id":
            short = pc.utf8_slice_codeunits(rows[index], 0, _LONGEST_VALUE)
            rows = rows.set_column(index, field.name, short)
    return rows


def _field(column: pa.ChunkedArray) -> dict[str, Any]:
    if pa.types.is_floating(column.type):
        return {
            "type": "number",
            "values": pc.if_else(pc.is_finite(column), column, None).to_pylist(),
        }
    # JavaScript would round a longer whole number, which is an id anyway.
    if pa.types.is_integer(column.type) and (pc.max(pc.abs(column)).as_py() or 0) < 2**53:
        return {"type": "number", "values": column.to_pylist()}
    if pa.types.is_temporal(column.type):
        days = pc.utf8_slice_codeunits(column.cast(pa.string()), 0, len("1869-11-17"))
        return {"type": "date", "values": days.to_pylist()}
    as_text = pa.list_(pa.string()) if pa.types.is_list(column.type) else pa.string()
    return {"type": "text", "values": column.cast(as_text).to_pylist()}
