"""Writing a run into a folder of its own, and publishing it with one small pointer."""

import fcntl
import json
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame

from toposcope.errors import InputError, ToposcopeError
from toposcope.store.reading import FORMAT_VERSION, POINTER, Run


class Draft:
    """A run that is being written, and that no reader sees yet."""

    def __init__(self, root: Path) -> None:
        self.run_id = time.strftime("%Y%m%dT%H%M%SZ-", time.gmtime()) + secrets.token_hex(3)
        self.root, self.folder = root, root / "runs" / self.run_id
        self._tables: list[str] = []

    def keep(self, name: str, frame: DataFrame) -> DataFrame:
        """Write a stage's result and read it back, which cuts its lineage."""
        return self._save(self.folder / "_work" / name, frame)

    def write(self, name: str, rows: DataFrame) -> DataFrame:
        """Write a table, and return it as it is stored."""
        self._tables.append(name)
        return self._save(self.folder / name, rows)

    def write_arrow(self, name: str, rows: pa.Table) -> None:
        """Write a table that is small enough for the driver."""
        self._tables.append(name)
        (self.folder / name).mkdir(parents=True)
        pq.write_table(rows, self.folder / name / "part-00000.parquet", compression="zstd")

    def preview(self, manifest: Mapping[str, Any]) -> Run:
        """The run as readers will see it."""
        own = {"format_version": FORMAT_VERSION, "run_id": self.run_id, "tables": self._tables}
        return Run(str(self.folder), own | dict(manifest))

    def publish(self, manifest: Mapping[str, Any]) -> Run:
        run = self.preview(manifest)
        shutil.rmtree(self.folder / "_work", ignore_errors=True)
        for name in ("manifest.json", POINTER):
            (self.folder / name).write_text(json.dumps(run.manifest, indent=2) + "\n")
        (self.folder / "latest").symlink_to(self.folder.relative_to(self.root))
        (self.folder / POINTER).replace(self.root / POINTER)
        (self.folder / "latest").replace(self.root / "latest")
        return run

    def _save(self, folder: Path, frame: DataFrame) -> DataFrame:
        frame.write.parquet(f"file:{folder}")
        return frame.sparkSession.read.schema(frame.schema).parquet(f"file:{folder}")


@contextmanager
def new_run(directory: str | Path) -> Iterator[Draft]:
    """A draft in a locked folder. A draft that fails is removed."""
    draft = Draft(Path(directory).expanduser().absolute())
    try:
        draft.root.mkdir(parents=True, exist_ok=True)
        lock = (draft.root / ".lock").open("a")
    except OSError as error:
        raise InputError(f"cannot write to {directory}: {error.strerror}") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ToposcopeError(f"another run is writing to {directory}") from None
        try:
            yield draft
        except BaseException:
            if not (draft.folder / "manifest.json").exists():
                shutil.rmtree(draft.folder, ignore_errors=True)
            raise
