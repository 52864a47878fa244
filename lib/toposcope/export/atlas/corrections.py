"""The lines of a run's corrections file, which the page merges with the reader's own."""

from typing import Any

from toposcope.core.quoting import unguarded
from toposcope.files.locations import Location
from toposcope.files.spreadsheets import Row
from toposcope.gazetteer.corrections import correction_rows, place_of
from toposcope.gazetteer.keys import name_keys
from toposcope.store.reading import Run


def describe_corrections(run: Run) -> list[dict[str, Any]]:
    """Each line's `cells`, with the `key` of its name. Drafts and the user's columns are kept."""
    if not (path := run.manifest.get("corrections")):
        return []
    rows = correction_rows((Location.of(run.folder) / path).read(), path)
    keys = name_keys([row.text("name") for row in rows]).to_pylist()
    return [{"key": key, "cells": _cells(row)} for key, row in zip(keys, rows, strict=True)]


def _cells(row: Row) -> dict[str, str]:
    """A row's cells, with its numbers as the page writes them, whatever the file's own style."""
    lat, lon = (f"{degrees:z.7f}".rstrip("0").rstrip(".") for degrees in row.point() or (0, 0))
    cells = {column: unguarded(cell) for column, cell in row.cells.items() if column}
    cells |= {"lat": lat, "lon": lon} if row.point() else {"lat": "", "lon": ""}
    numbers = {"place_id": place_of(row), "start_char": row.count("start_char")}
    return cells | {column: "" if n is None else str(n) for column, n in numbers.items()}
