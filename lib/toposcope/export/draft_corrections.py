"""A draft corrections file. It corrects nothing until someone fills it in."""

import csv
from typing import Any, TextIO

import pyarrow as pa

from toposcope.core.quoting import guarded


def write_draft(doubtful_names: pa.Table, file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(["name", "doc_id", "place_id", "lat", "lon", "note"])
    for row in doubtful_names.to_pylist():
        writer.writerow([guarded(row["name"]), "", "", "", "", _note(row)])


def _note(row: dict[str, Any]) -> str:
    seen = f"{row['mentions']:,} mentions, as in {row['doc_id']}"
    seen += f": “{row['context']}”" if row.get("context") else ""
    if row["lat"] is None:
        return f"{seen}; not placed"
    place = f"{row['place']} ({row['place_id']}) at" if row["place"] else "somewhere near"
    return f"{seen}; now {place} {row['lat']:.2f}, {row['lon']:.2f}"
