"""The user's own columns of `documents`, from the values that are stored as text."""

from collections.abc import Iterable, Mapping

from pyspark.sql import Column
from pyspark.sql import functions as f


def metadata_columns(types: Mapping[str, str], taken: Iterable[str]) -> list[Column]:
    """One typed column for each name. A name that is taken gets `meta_` before it."""
    columns, used = [], {name.lower() for name in taken}
    # A column that is really called meta_lat keeps its name; the user's `lat` gives way.
    for name in sorted(types, key=lambda name: name.lower() in used):
        label = name
        while not label or label.lower() in used:  # Spark and DuckDB ignore case in names.
            label = f"meta_{label}"
        used.add(label.lower())
        columns.append(_typed(name, types[name]).alias(label))
    return columns


def _typed(name: str, kind: str) -> Column:
    value = f.get(f.filter("metadata", lambda entry: entry["name"] == name), 0)["value"]
    return f.from_json(value, kind) if kind.startswith("array") else value.cast(kind)
