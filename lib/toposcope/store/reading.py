"""Reading a published run, with no JVM."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from toposcope.errors import InputError

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FORMAT_VERSION = 1
POINTER = "latest.json"


@dataclass(frozen=True)
class Run:
    """One published run. It stays the same when a later run is published."""

    folder: str
    manifest: dict[str, Any]

    @property
    def run_id(self) -> str:
        return str(self.manifest["run_id"])

    @property
    def tables(self) -> list[str]:
        return list(self.manifest["tables"])

    def path(self, name: str) -> str:
        """The folder of a table's Parquet files."""
        if name not in self.tables:
            raise InputError(f"there is no table {name!r}; there are: {', '.join(self.tables)}")
        return f"{self.folder}/{name}"

    def arrow(self, name: str, columns: list[str] | None = None) -> "pa.Table":
        """A table, or some of its columns, in Arrow."""
        import pyarrow.parquet as pq

        return pq.read_table(self.path(name), columns=columns, partitioning=None)

    def table(self, name: str, columns: list[str] | None = None) -> "pd.DataFrame":
        """A table, or some of its columns, in pandas."""
        return to_pandas(self.arrow(name, columns))


def open_run(directory: str | Path) -> Run:
    """The run that is published in a folder now."""
    root = Path(directory).expanduser().absolute()
    try:
        manifest = json.loads((root / POINTER).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"no run has been published in {directory}") from None
    if manifest["format_version"] > FORMAT_VERSION:
        raise InputError(f"{directory} was written by a newer toposcope; upgrade to read it")
    return Run(str(root / "runs" / manifest["run_id"]), manifest)


def to_pandas(table: "pa.Table") -> "pd.DataFrame":
    """Like `Table.to_pandas`, but ids stay whole numbers where some are null."""
    import pandas as pd

    frame = table.to_pandas()
    for name in {"place_id", "cell"}.intersection(table.column_names):
        if frame[name].dtype == float:
            frame[name] = frame[name].astype(pd.Int64Dtype())
    return frame
