"""Writing a run into a folder of its own, and publishing it with one small pointer."""

import json
import os
import secrets
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from toposcope import __version__
from toposcope.core.errors import InputError, ToposcopeError
from toposcope.files.locations import Location
from toposcope.store.cache import StageCache
from toposcope.store.locks import BusyError, Check, locked
from toposcope.store.pruning import OWN_FOLDER, delete_run, prune, record_of
from toposcope.store.reading import FORMAT_VERSION, POINTER, Run, published_run
from toposcope.store.settings import StoreSettings


class Draft:
    """A run that is being written, and that no reader sees yet.

    `previous` is the published run, and `state` what it left for this one: its `results` name
    those of `cache` that are kept. Files put in the local `folder` are published with the tables.
    """

    def __init__(self, root: Location, job: str, settings: StoreSettings) -> None:
        self.run_id = time.strftime("%Y%m%dT%H%M%SZ-", time.gmtime()) + secrets.token_hex(3)
        self.root, self.location = root, root / "runs" / self.run_id
        self.cleanup = ExitStack()  # For whatever must be released when the run ends.
        self._job, self._settings = job, settings
        self._tables: list[str] = []

    def begin(self, check_lock: Check) -> None:
        """Under the lock: see what is published, and clear up after any killed run."""
        self._check_lock, self.previous = check_lock, _own_run(self.root, self._job)
        self._number = self.previous.manifest["number"] + 1 if self.previous else 1
        record = self.previous and record_of(self.root, self.previous.run_id).read_json()
        self._record: dict[str, Any] = record or {}
        self.previous_files: list[str] = self._record.get("files", [])
        self.state: Mapping[str, Any] = self._record.get("state", {})
        self.cache = StageCache(self.root / OWN_FOLDER / "stages", self.state.get("results", {}))
        if self.previous:
            _link_latest(self.root, self.previous.run_id)
        prune(self.root, self._number - 1, self._settings)
        record_of(self.root, self.run_id).write_json({})
        self.folder = Path(self.location.path)
        if not self.root.is_local:
            self.folder = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.folder.mkdir(parents=True, exist_ok=True)

    def add_table(self, name: str) -> Location:
        """The folder for a new table's Parquet files."""
        self._tables.append(name)
        return self.location / name

    def write_arrow(self, name: str, rows: pa.Table) -> None:
        """Write a table that is small enough for the driver."""
        with (self.add_table(name) / "part-00000.parquet").open_output() as stream:
            pq.write_table(rows, stream, compression="zstd")

    def copy_tables(self, *names: str) -> None:
        """Copy the named tables of the previous run, or else all that this one lacks."""
        assert self.previous
        for name in names or [name for name in self.previous.tables if name not in self._tables]:
            self._tables.append(name)
            table = Location.of(self.previous.path(name))
            for file in self.previous_files:
                if file.startswith(f"{name}/"):
                    (table / file[len(name) + 1 :]).link_to(self.location / file)

    def preview(self, manifest: Mapping[str, Any]) -> Run:
        """The run as readers will see it."""
        own = {
            "format_version": FORMAT_VERSION,
            "toposcope": __version__,
            "job": self._job,
            "run_id": self.run_id,
            "number": self._number,
            "previous_run_id": self.previous and self.previous.run_id,
            "published_at": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "tables": self._tables,
        }
        return Run(str(self.location), json.loads(json.dumps(dict(manifest) | own)))

    def publish(self, manifest: Mapping[str, Any], state: Mapping[str, Any] | None = None) -> Run:
        """Make this the run that readers see. Writing the pointer is the one step that does so."""
        if not self.root.is_local:
            for file in Location.of(self.folder).files():
                Location.of(self.folder / file).copy_to(self.location / file)
        tables = tuple(f"{name}/" for name in self._tables)
        others = [file for file in self.location.files() if not file.startswith(tables)]
        run = self.preview({**manifest, "pages": [f for f in others if _is_front_page(f)]})
        (self.location / "manifest.json").write_json(run.manifest)
        files = self.location.files()
        for file in files:
            (self.location / file).flush()
        record = {"number": self._number, "time": time.time(), "files": files, "state": state or {}}
        record_of(self.root, self.run_id).write_json(record)
        self._check_sole_writer()
        (self.root / POINTER).write_json(run.manifest)
        self.root.flush()
        _link_latest(self.root, self.run_id)
        with suppress(OSError):  # The run is out, and the next one tidies up too.
            self.cache.delete_except(_results(state or {}))
            prune(self.root, self._number, self._settings)
        return run

    def keep_previous(self, state: Mapping[str, Any]) -> Run:
        """Publish nothing. The previous run stays, and the next one starts from `state`."""
        assert self.previous
        self._check_sole_writer()
        if state != self.state:
            record_of(self.root, self.previous.run_id).write_json(self._record | {"state": state})
        self.cache.delete_except(_results(state))
        return self.previous

    def discard(self) -> None:
        """Delete this run unless it is published. What cannot be deleted now, the next run does."""
        with suppress(Exception):
            published = published_run(self.root)
            if not published or published.run_id != self.run_id:
                delete_run(self.root, self.run_id, {})

    def _check_sole_writer(self) -> None:
        self._check_lock()
        if published_run(self.root) != self.previous:
            raise BusyError(f"another run has published in {self.root} since this one began")


@contextmanager
def new_run(
    directory: str | Path, settings: StoreSettings | None = None, job: str = "tables"
) -> Iterator[Draft]:
    """A draft in a locked folder, which only runs of the same `job` may share."""
    if not str(directory):
        raise InputError("the output folder's name is empty")
    root, settings = Location.of(directory), settings or StoreSettings()
    draft = Draft(root, job, settings)
    with ExitStack() as stack:
        try:
            root.spark_filesystem()  # Fail now if Spark will be unable to write there.
            _own_run(root, job)
            lock = locked(root / OWN_FOLDER, draft.run_id, settings.lease_seconds)
            check_lock = stack.enter_context(lock)
            stack.callback(draft.discard)
            stack.enter_context(draft.cleanup)
            draft.begin(check_lock)
        except OSError as error:
            raise ToposcopeError(f"cannot write to {root}: {error.strerror or error}") from error
        try:
            yield draft
        except OSError as error:
            raise ToposcopeError(f"the run in {root} failed: {error}") from error


def _own_run(root: Location, job: str) -> Run | None:
    """The published run. A folder in which publishing would replace another's work is refused."""
    if root.info().is_file:
        raise InputError(f"cannot write to {root}: it is a file, not a folder")
    run, link = published_run(root), root / "latest"
    if run and run.manifest["job"] != job:
        raise InputError(
            f"{root} holds the results of another job ({run.manifest['job']}); "
            "give this one a folder of its own"
        )
    if root.is_local and os.path.lexists(link.path):
        is_copy = run and (link / "manifest.json").exists()
        if not run or not (is_copy or os.path.islink(link.path)):
            raise InputError(f"{link} is in the way: move it, or choose another folder")
    return run


def _link_latest(root: Location, run_id: str) -> None:
    if not root.is_local:
        return
    link, new = Path(root.path, "latest"), Path(root.path, OWN_FOLDER, "latest")
    target = Path("runs", run_id)
    if link.is_symlink() and link.readlink() == target:
        return
    if link.exists() and not link.is_symlink():  # DIR was copied by a tool that follows links.
        link.rename(link.with_name(f"latest.copy-{secrets.token_hex(3)}"))
    new.unlink(missing_ok=True)
    try:
        new.symlink_to(target)
    except OSError:  # The disk has no symbolic links. `latest.json` still names the run.
        link.unlink(missing_ok=True)
    else:
        new.replace(link)


def _results(state: Mapping[str, Any]) -> set[str]:
    return set(state.get("results", {}).values())


def _is_front_page(file: str) -> bool:
    return "/" not in file or (file.count("/") == 1 and file.endswith("/index.html"))
