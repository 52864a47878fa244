"""The `expressions` table of a batch of documents."""

from collections.abc import Mapping

import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.ragged import bounds_by_owner
from toposcope.gazetteer.grid import Grid
from toposcope.schema.words import EXPRESSIONS
from toposcope.words.expressions.finding import Landmark, find_expressions


def expression_rows(documents: pa.RecordBatch, radii: Mapping[int, float], grid: Grid) -> pa.Table:
    """The columns are `doc_id`, `text`, `language`, and `mentions`, a list in reading order."""
    mentions = documents["mentions"].flatten()
    usable = pc.and_(mentions.field("lat").is_valid(), pc.invert(mentions.field("demonym")))
    doc = pc.list_parent_indices(documents["mentions"]).filter(usable).to_numpy()
    columns = (mentions.field(name).filter(usable).to_pylist() for name in Landmark._fields)
    landmarks, bounds = (
        list(map(Landmark, *columns, strict=True)),
        bounds_by_owner(doc, len(documents)).tolist(),
    )
    texts = zip(
        *(documents[name].to_pylist() for name in ("doc_id", "text", "language")), strict=True
    )
    rows = [
        {"doc_id": doc_id, "cell": int(grid.cell(row["lat"], row["lon"]))} | row
        for at, (doc_id, text, language) in enumerate(texts)
        for row in find_expressions(text, language, landmarks[bounds[at] : bounds[at + 1]], radii)
    ]
    return pa.Table.from_pylist(rows, EXPRESSIONS.schema)
