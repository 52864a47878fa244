"""A table's name, meaning and columns, written once. `docs/tables.md` is checked against these."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow as pa

TEXT, INT, LONG, REAL, FLAG = pa.string(), pa.int32(), pa.int64(), pa.float64(), pa.bool_()


@dataclass(frozen=True)
class Table:
    name: str
    meaning: str
    columns: tuple[tuple[str, pa.DataType, str], ...]  # Name, type and meaning.
    has_points: bool = False  # Whether its files also get a `geometry`, from `lat` and `lon`.

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(name, kind) for name, kind, _ in self.columns])

    def of(self, columns: Mapping[str, Any]) -> pa.Table:
        """Arrow rows of this table from its columns, in any order."""
        return pa.table({name: columns[name] for name in self.schema.names}).cast(self.schema)
