"""One writer at a time: `flock` on a local disk, and leases anywhere else."""

import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from toposcope.core.errors import ToposcopeError, refuse_windows
from toposcope.files.locations import Location

Check = Callable[[], None]


class BusyError(ToposcopeError):
    """Another run is writing to the folder."""

    exit_code = 75  # EX_TEMPFAIL: try again later.


def locked(folder: Location, run_id: str, lease_seconds: float) -> AbstractContextManager[Check]:
    """Hold the lock that lives in `folder`. Calling the value fails if it has been lost since."""
    refuse_windows()
    if folder.is_local:
        return _file_lock(Path(folder.path))
    return lease(folder / "leases", run_id, lease_seconds)


@contextmanager
def _file_lock(folder: Path) -> Iterator[Check]:
    """The system frees it when the process ends, however that happens."""
    import fcntl  # Windows has none, and reading a run must work there.

    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise BusyError(f"another run is writing to {folder.parent}") from None
        yield lambda: None


@contextmanager
def lease(folder: Location, run_id: str, seconds: float) -> Iterator[Check]:
    """Each run writes a file of its own and then looks for others, so no two miss each other.

    A run renews its file while it lives. One that finds a lapsed file deletes it, and the holder,
    if it was only stalled, learns so before it publishes.
    """
    name = f"{run_id}_{seconds:g}_{os.getpid()}_{socket.gethostname()}"
    own, ended, lost = folder / name, threading.Event(), threading.Event()

    def touch() -> None:
        with own.open_output() as stream:
            stream.write(run_id.encode())

    def check() -> None:
        if lost.is_set() or not own.exists():
            lost.set()
            raise BusyError(f"another run took over when this one's lease {own} lapsed")

    def renew() -> None:
        while not ended.wait(seconds / 4):
            with suppress(Exception):  # `check` fails again before anything is published.
                check()
                touch()

    renewal = threading.Thread(target=renew, daemon=True)
    touch()
    renewal.start()
    try:
        _clear_others(folder, name)
        yield check
    finally:
        ended.set()
        renewal.join()
        with suppress(Exception):  # It lapses by itself.
            own.delete()


def _clear_others(folder: Location, own: str) -> None:
    leases = folder.entries()
    now = leases.pop(own).mtime_ns  # The storage's clock, so that the machines' need not agree.
    for name, info in leases.items():
        if name.count("_") < 3:
            continue
        _, seconds, process, host = name.split("_", 3)
        left = float(seconds) - (now - info.mtime_ns) / 1e9
        if left > 0 and (host != socket.gethostname() or _lives(int(process))):
            raise BusyError(
                f"another run (process {process} on {host}) is writing to this folder. "
                f"If it has died, its lease in {folder} lapses in {left:.0f} s"
            )
        (folder / name).delete()


def _lives(process: int) -> bool:
    try:
        os.kill(process, 0)
    except OSError as error:
        return isinstance(error, PermissionError)
    return True
