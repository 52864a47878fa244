"""The documents' titles, and the metadata that a reader can filter by."""

import re
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from toposcope.export.scanning import gather, positions, scan
from toposcope.schema.corpus import DOCUMENTS
from toposcope.store.reading import Run

MAX_FIELDS = 30
_LONGEST_VALUE = 200
_ABOUT_TIME = re.compile(r"year|date|publish|issued|jahr|datum|année|\ba[nñ]o\b|\banno\b", re.I)
_ISO_DATE = r"^(?P<date>\d{4}(?:-\d\d){0,2})(?:$|[T ]\d\d:)"


def describe_documents(run: Run, doc_ids: pa.Array) -> dict[str, Any]:
    """Each document's id, title and fields, in the order of `doc_ids`."""
    names = run.dataset(DOCUMENTS.name).schema.names
    own = [name for name in names if name not in DOCUMENTS.schema.names]
    fields = own[:MAX_FIELDS]
    batches = (
        rows.filter(pc.is_in(rows["doc_id"], doc_ids))
        for rows in scan(run, DOCUMENTS.name, ["doc_id", "title", "lang", *fields])
    )
    rows = gather(_shortened(rows) for rows in batches)
    rows = rows.take(positions(doc_ids, rows["doc_id"]))
    if pc.count_distinct(rows["lang"]).as_py() > 1:
        fields.append("lang")
    described = [{"name": name, **_field(name, rows[name])} for name in fields]
    return {
        "rows": {"id": doc_ids.to_pylist(), "title": rows["title"].to_pylist()},
        "fields": described,
        "fieldsLeftOut": own[MAX_FIELDS:],
        "languages": sorted(pc.unique(rows["lang"]).drop_null().to_pylist()),
    }


def _shortened(rows: pa.Table) -> pa.Table:
    for index, field in enumerate(rows.schema):
        if field.type == pa.string() and field.name != "doc_id":
            short = pc.utf8_slice_codeunits(rows[index], 0, _LONGEST_VALUE)
            rows = rows.set_column(index, field.name, short)
    return rows


def _field(name: str, column: pa.ChunkedArray) -> dict[str, Any]:
    """A column's values, and their `type`: text, number, year or date."""
    if pa.types.is_string(column.type) and (dates := _written_dates(name, column)):
        return dates
    if _is_years(name, column):
        return {"type": "year", "values": column.cast(pa.int64()).to_pylist()}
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


def _is_years(name: str, column: pa.ChunkedArray) -> bool:
    is_number = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
    if not (is_number and _ABOUT_TIME.search(name)):
        return False
    whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 3000))
    return bool(pc.all(whole).as_py())


def _written_dates(name: str, column: pa.ChunkedArray) -> dict[str, Any] | None:
    """Text such as `1877`, `1877-03` and `1877-03-09`, if that is all that a column holds."""
    dates = pc.struct_field(pc.extract_regex(column, _ISO_DATE), "date")
    if not dates.null_count == column.null_count < len(column):
        return None
    if pc.max(pc.utf8_length(dates)).as_py() > len("1877"):
        return {"type": "date", "values": dates.to_pylist()}
    years = {"type": "year", "values": dates.cast(pa.int64()).to_pylist()}
    return years if _ABOUT_TIME.search(name) else None
