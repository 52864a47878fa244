"""Wall time, CPU time and peak memory of a command, with its JVM and Python workers."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

import toposcope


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


def measure_job(label: str, corpus: str | Path, out: str | Path, *options: object) -> Usage:
    """Measure `toposcope run`, and print that with what its manifest says."""
    usage = measure([sys.executable, "-m", "toposcope", "run", corpus, "--out", out, *options])
    manifest = toposcope.open(out).manifest
    print(f"{label}: {usage}\n  {manifest['counts']}")
    print(f"  {manifest['seconds']}, {manifest['shards']} shards", flush=True)
    return usage
