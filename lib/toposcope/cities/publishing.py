"""Publishing an analysis, and what it says when it ends."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from toposcope.store.reading import Run
from toposcope.store.runs import Draft

REPORT = "report.html"
_MOST_LISTED = 5


def publish(
    draft: Draft,
    tables: Mapping[str, pa.Table | Iterator[pa.Table]],
    report: str | None,
    manifest: Mapping[str, Any],
) -> Run:
    """A table may come in parts, of which only one is in memory at a time."""
    for name, table in tables.items():
        parts = iter([table]) if isinstance(table, pa.Table) else table
        draft.write_arrow(name, next(parts))
        for number, part in enumerate(parts, start=1):
            (draft.folder / name).mkdir(exist_ok=True)
            file = draft.folder / name / f"part-{number:05}.parquet"
            pq.write_table(part, file, compression="zstd", use_dictionary=False)
    if report:
        (draft.folder / REPORT).write_text(report, "utf-8")
    return draft.publish({**manifest, "notes": [manifest["sentence"]]})


def summary(run: Run) -> str:
    lines = [
        textwrap.fill(run.manifest["sentence"].replace(" = ", "\0=\0"), 100).replace("\0", " ")
    ]
    if "results" in run.tables:
        lines += map(_result_line, run.arrow("results").to_pylist())
        dropped = [f"{row['name']}: {row['reason']}" for row in run.arrow("left_out").to_pylist()]
        lines += _listing("left out", dropped)
    if "cities" in run.tables:
        cities = run.arrow("cities", ["label", "note"]).to_pylist()
        lines += _listing(
            "note", [f"{row['label']}: {row['note']}" for row in cities if row["note"]]
        )
    lines.append(f"  {'tables':12} {run.folder}")
    if "results" in run.tables:
        lines.append(f"  {'report':12} {run.folder}/{REPORT}")
    return "\n".join(lines)


def _result_line(row: Mapping[str, Any]) -> str:
    interval = "" if row["low"] is None else f"  [{row['low']:.4f}, {row['high']:.4f}]"
    p_value = "" if row["p_value"] is None else f"  p = {row['p_value']:.4g}"
    return f"  {row['statistic']:12}{row['estimate']: .4f}{interval}{p_value}"


def _listing(label: str, entries: list[str]) -> list[str]:
    rest = [f"and {len(entries) - _MOST_LISTED:,} more"] * (len(entries) > _MOST_LISTED)
    return [f"  {label:12} {entry}" for entry in entries[:_MOST_LISTED] + rest]
