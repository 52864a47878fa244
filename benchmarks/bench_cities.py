"""The time and peak memory of `toposcope cities` on the world's largest cities.

Their vectors are random, with 300 dimensions. Memory is that of all the command's processes.
"""

import argparse
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from toposcope.cities.towns import most_populous


def write_vectors(file: Path, count: int) -> None:
    columns = ["place_id", "name", "lat", "lon"]
    cities = pd.DataFrame(map(vars, most_populous("", count)))[columns]
    cities.assign(vector=list(np.random.default_rng(0).normal(size=(count, 300)))).to_parquet(file)


def peak_memory(command: list[str]) -> int:
    process, peak = psutil.Popen(command), 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(process.returncode)
    return peak


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder:
        write_vectors(Path(folder, "vectors.parquet"), arguments.count)
        words = ["cities", "--vectors", f"{folder}/vectors.parquet", "--out", f"{folder}/out"]
        started = time.perf_counter()
        peak = peak_memory([sys.executable, "-m", "toposcope", *words, *options])
    print(f"{arguments.count:,} cities: {time.perf_counter() - started:.0f} s, {peak / 1e9:.1f} GB")
