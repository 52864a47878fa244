"""Progress on standard error: a live line on a terminal, plain log lines anywhere else."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.status import Status
from rich.text import Text


class Progress:
    """Reports a job's stages and keeps their times."""

    def __init__(self, quiet: bool = False) -> None:
        self.seconds: dict[str, float] = {}
        self._console = Console(stderr=True, quiet=quiet, markup=False, highlight=False)
        self._status = Status("", console=self._console) if sys.stderr.isatty() else None
        self._stage = ""

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        self._stage, started = name, time.perf_counter()
        self.update("started")
        if self._status:
            self._status.start()
        try:
            yield
        finally:
            if self._status:
                self._status.stop()
        self.seconds[name] = round(time.perf_counter() - started, 2)
        self.say(f"{name}: done in {self.seconds[name]:.1f} s")

    def update(self, detail: str) -> None:
        """Say how far the current stage has come."""
        if self._status:
            self._status.update(Text(f"{self._stage}: {detail}"))
        else:
            self.say(f"{self._stage}: {detail}")

    def say(self, line: str) -> None:
        """Print a line that stays."""
        stamp = "" if self._status else time.strftime("%Y-%m-%d %H:%M:%S ")
        self._console.print(stamp + line, soft_wrap=True, emoji=False)
