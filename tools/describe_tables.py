"""Write the reference part of docs/tables.md from the schemas."""

from pathlib import Path

from toposcope.schema import TABLES
from toposcope.stages.tables import DERIVED

PAGE = Path(__file__).parents[1] / "docs" / "tables.md"
MARK = "<!-- From here on, tools/describe_tables.py writes this page. -->\n"
POINT = "| `geometry` | binary | Its point as WKB, which makes the table GeoParquet. |"


def page() -> str:
    lines = [PAGE.read_text().partition(MARK)[0] + MARK]
    for table in dict.fromkeys([*TABLES.values(), *(table for table, *_ in DERIVED)]):
        lines += [f"## {table.name}", "", table.meaning, ""]
        lines += ["| column | type | meaning |", "|---|---|---|"]
        lines += [f"| `{name}` | {kind} | {meaning} |" for name, kind, meaning in table.columns]
        lines += [POINT] * table.has_points + [""]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page())
