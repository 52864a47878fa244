"""Wall time, CPU time and peak memory of a command, with its JVM and Python workers."""

import subprocess
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Usage:
    wall: float
    cpu: float
    peak_bytes: int

    def __str__(self) -> str:
        return f"{self.wall:.1f} s, {self.cpu:.1f} CPU s, peak {self.peak_bytes / 1e9:.2f} GB"


def measure(command: Sequence[object]) -> Usage:
    """Memory is the sum of proportional set sizes, so pages that workers share count once."""
    started, peak = time.perf_counter(), 0
    cpu: dict[int, float] = {}
    log = tempfile.TemporaryFile()  # noqa: SIM115
    job = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log)
    status = None
    while status is None:
        memory = 0
        with suppress(psutil.Error):
            for process in [job, *job.children(recursive=True)]:
                with suppress(psutil.Error):
                    cpu[process.pid] = sum(process.cpu_times()[:2])
                    info = process.memory_full_info()
                    memory += getattr(info, "pss", info.rss)
        peak = max(peak, memory)
        with suppress(psutil.TimeoutExpired):
            status = job.wait(0.5)
    wall = time.perf_counter() - started
    with log:
        log.seek(0)
        said = log.read().decode()
    if status:
        raise SystemExit(f"{said}failed: {command}")
    return Usage(wall, sum(cpu.values()), peak)
