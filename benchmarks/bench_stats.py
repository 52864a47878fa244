"""The Mantel test beside scikit-bio, and the bootstrap beside plain NumPy indexing, on one core.

The peers are timed on as many draws as fit in a few seconds. Their cost for each further draw is
then scaled to the full number. Times are CPU seconds, the best of three.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import argparse
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from skbio.stats.distance import DistanceMatrix
from skbio.stats.distance import mantel as skbio_mantel

from toposcope import stats
from toposcope.core.arrays import Floats

PERMUTATIONS, REPLICATES = 9999, 1999


def seconds(work: Callable[[int], object], draws: int) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        work(draws)
        times.append(time.process_time() - started)
    return min(times)


def scaled(work: Callable[[int], object], draws: int, wanted: int) -> float:
    if draws >= wanted:
        return seconds(work, wanted)
    one = seconds(work, 1)
    return one + (seconds(work, draws) - one) / (draws - 1) * (wanted - 1)


def indexing(x: Floats, y: Floats, replicates: int) -> Floats:
    """The post's percentile intervals for r and the slope. It does not studentise."""
    random, upper = np.random.default_rng(0), np.triu(np.ones(x.shape, bool), 1)
    estimates = []
    for _ in range(replicates):
        drawn = random.integers(len(x), size=len(x))
        pairs, kept = np.ix_(drawn, drawn), upper & (drawn != drawn[:, None])
        (xx, xy), (_, yy) = np.cov(x[pairs][kept], y[pairs][kept])
        estimates.append((xy / np.sqrt(xx * yy), xy / xx))
    return np.quantile(estimates, [0.025, 0.975], axis=0)


def compare(size: int) -> None:
    random = np.random.default_rng(size)
    items = random.normal(size=(size, 4)) + np.sqrt(3) * random.normal(size=(size, 1))
    x, y = cdist(items[:, :2], items[:, :2]), cdist(items[:, 2:], items[:, 2:])
    peer = partial(skbio_mantel, DistanceMatrix(x), DistanceMatrix(y), "pearson")
    for name, ours, theirs, wanted, budget in (
        ("Mantel", stats.mantel, peer, PERMUTATIONS, 1e9),
        ("bootstrap", stats.bootstrap, partial(indexing, x, y), REPLICATES, 5e7),
    ):
        own = seconds(partial(ours, x, y), wanted)
        draws = min(max(int(budget / size**2), 5), wanted)
        other = scaled(theirs, draws, wanted)
        print(
            f"n = {size:5,}  {name:9}  toposcope {own:8.4f} s  peer {other:8.3f} s "
            f"(from {draws:,} of {wanted:,})  {other / own:.0f}x",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 1000, 3000])
    for size in parser.parse_args().sizes:
        compare(size)
