"""Reading a published run, with no JVM."""

import json
import os
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from toposcope.core.errors import InputError, ToposcopeError
from toposcope.files.locations import Location

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    import pyarrow.dataset as ds
    import pyarrow.parquet as pq

FORMAT_VERSION = 1
POINTER = "latest.json"

_BATCH_BYTES = 16 << 20
_BATCH_ROWS = 250_000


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

    def dataset(self, name: str) -> ds.Dataset:
        """A table as an Arrow dataset, which can be filtered and streamed."""
        import pyarrow.dataset as ds

        filesystem, path = self._present(name).resolve()
        return ds.dataset(path, filesystem=filesystem, format="parquet")

    def batches(
        self, name: str, columns: Sequence[str], doc_ids: AbstractSet[str] | None = None
    ) -> Iterator[pa.Table]:
        """Some columns of a table, a few megabytes at a time. Books come a few at a time.

        With `doc_ids`, the files that have none of those documents are passed over.
        """
        import pyarrow as pa
        import pyarrow.parquet as pq

        folder = self._present(name)
        for part in (part for part in folder.entries() if part.endswith(".parquet")):
            with (folder / part).open_input() as stream:
                file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
                if doc_ids is not None and doc_ids.isdisjoint(file.read(["doc_id"])[0].to_pylist()):
                    continue
                for batch in file.iter_batches(
                    _batch_rows(file.metadata, columns), columns=columns
                ):
                    yield pa.Table.from_batches([batch]).select(columns)

    def arrow(self, name: str, columns: list[str] | None = None) -> pa.Table:
        """A table, or some of its columns, in Arrow."""
        return self.dataset(name).to_table(columns=columns)

    def table(self, name: str, columns: list[str] | None = None) -> pd.DataFrame:
        """A table, or some of its columns, in pandas."""
        return to_pandas(self.arrow(name, columns))

    def _present(self, name: str) -> Location:
        location = Location.of(self.path(name))
        if not (os.path.exists(location.path) if location.is_local else location.exists()):
            raise InputError(
                f"{location} is gone, as happens when later runs prune a run; open the folder again"
            )
        return location


def open_run(directory: str | Path) -> Run:
    """The run that is published in a folder now."""
    if run := published_run(Location.of(directory)):
        return run
    raise InputError(f"no run has been published in {directory}")


def published_run(root: Location) -> Run | None:
    """The run that a folder's pointer names, if it has one."""
    pointer = root / POINTER
    try:
        manifest = pointer.read_json()
        if manifest is None:
            return None
        if manifest["format_version"] > FORMAT_VERSION:
            raise ToposcopeError(
                f"{root} was written by a newer toposcope, in format {manifest['format_version']}. "
                f"This one knows format {FORMAT_VERSION}: upgrade toposcope to use it"
            )
        return Run(str(root / "runs" / manifest["run_id"]), manifest)
    except OSError as error:
        raise InputError(f"cannot read {pointer}: {error.strerror or error}") from error
    except json.JSONDecodeError, UnicodeDecodeError, KeyError, TypeError:
        raise InputError(f"{pointer} is damaged, or toposcope did not write it") from None


def to_pandas(table: pa.Table) -> pd.DataFrame:
    """Like `Table.to_pandas`, but whole numbers stay whole where some are null."""
    import pandas as pd

    frame = table.to_pandas()
    for at, column in enumerate(table.columns):
        if column.null_count and str(column.type).startswith("int"):
            frame.isetitem(at, pd.Int64Dtype().__from_arrow__(column))
    return frame


def _batch_rows(metadata: pq.FileMetaData, columns: Sequence[str]) -> int:
    groups = (metadata.row_group(index) for index in range(metadata.num_row_groups))
    chunks = (group.column(index) for group in groups for index in range(group.num_columns))
    size = sum(chunk.total_uncompressed_size for chunk in chunks if chunk.path_in_schema in columns)
    return int(min(max(1, _BATCH_BYTES * metadata.num_rows // max(size, 1)), _BATCH_ROWS))
