"""What the commands that query a run share: their options, and printing a table, CSV or JSON."""

import csv
import json
import math
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from rich.cells import cell_len

from toposcope.core.quoting import CONTROLS, guarded

_UNPRINTABLE = re.compile(CONTROLS)
_WIDEST_CELL = 100


def add_query_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="the folder that `run` wrote to")
    add, forms = parser.add_mutually_exclusive_group().add_argument, ("table", "csv", "json")
    add("--format", choices=forms, type=str.lower, help="how to print the answer (default table)")
    for form in forms[1:]:
        add(f"--{form}", dest="format", action="store_const", const=form, help=f"--format {form}")


def amount(typed: str) -> int:
    """How many rows are asked for."""
    if typed.lower() != "all" and not typed.isdecimal():
        raise ArgumentTypeError(f"give a whole number or `all`, not {typed!r}")
    return 2**31 if typed.lower() == "all" else min(int(typed), 2**31)


def print_rows(rows: Sequence[Mapping[str, Any]], form: str | None) -> None:
    print_columns(list(rows[0]) if rows else [], (list(row.values()) for row in rows), form)


def print_columns(names: list[str], rows: Iterable[Sequence[Any]], form: str | None) -> None:
    """CSV and JSON are written as the rows come."""
    if form == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerows([map(_spreadsheet_cell, names)] * bool(names))
        writer.writerows(map(_spreadsheet_cell, row) for row in rows)
    elif form == "json":
        names = [f"{name}_{at}" if name in names[:at] else name for at, name in enumerate(names)]
        print("[", end="")
        for at, row in enumerate(rows):
            record = json.dumps(_plain(dict(zip(names, row, strict=True))), ensure_ascii=False)
            print("," * bool(at) + "\n  " + record, end="")
        print("\n]")
    elif names:
        _print_table(names, list(rows))


def print_json(answer: Any) -> None:
    print(json.dumps(_plain(answer), ensure_ascii=False, indent=2))


def say(line: str = "") -> None:
    """Print a line that may quote the corpus, without the characters that terminals obey."""
    print(_UNPRINTABLE.sub(" ", line).rstrip())


def print_quotations(rows: Iterable[Mapping[str, Any]]) -> None:
    for row in rows:
        page = f"page {row['page']}" if row.get("page") else f"at {row['start_char']}"
        source = (row["title"], row["doc_id"], page, row.get("place") and f"near {row['place']}")
        say()
        say(f"  {row['text']}")
        say(f"    ({', '.join(filter(None, source))})")


def _print_table(names: list[str], rows: list[Sequence[Any]]) -> None:
    columns = []
    for at, name in enumerate(names):
        cells = [_shown(name), *(_shown(row[at]) for row in rows)]
        width = max(map(cell_len, cells))
        cells.insert(1, "-" * width)
        right = any(isinstance(row[at], int | float | Decimal) for row in rows)
        gaps = (" " * (width - cell_len(cell)) for cell in cells)
        columns.append([g + c if right else c + g for g, c in zip(gaps, cells, strict=True)])
    for line in zip(*columns, strict=True):
        say("  ".join(line))


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.001 else str(round(value, 3))
    text = "" if value is None else _UNPRINTABLE.sub(" ", str(_plain(value))[: 2 * _WIDEST_CELL])
    return text if len(text) <= _WIDEST_CELL else text[: _WIDEST_CELL - 1] + "…"


def _spreadsheet_cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(_plain(value), ensure_ascii=False)
    return guarded(value) if isinstance(value, str) else _plain(value)


def _plain(value: Any) -> Any:
    """A value in the types that JSON has."""
    match value:
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case None | str() | int():
            return value
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
    return value.hex() if isinstance(value, bytes) else str(value)
