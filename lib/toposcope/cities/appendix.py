"""The post's appendix as a job: the simulations run in parallel, and each is stored."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from toposcope.cities.publishing import publish
from toposcope.cities.settings import AppendixSettings
from toposcope.cities.workers import workers
from toposcope.core.progress import Progress
from toposcope.stats import simulation
from toposcope.store.reading import Run
from toposcope.store.runs import new_run

_SIMULATIONS_PER_TASK = 100


def run_appendix(out: str | Path, settings: AppendixSettings, progress: Progress) -> Run:
    numbers, rho = range(settings.simulations), simulation.true_correlation()
    tasks = [numbers[at : at + _SIMULATIONS_PER_TASK] for at in numbers[::_SIMULATIONS_PER_TASK]]
    stored, coverage = [], []
    with new_run(out, job="appendix") as draft, workers(settings.engine, settings.spark) as mapper:
        for size in settings.sizes:
            with progress.stage(f"n = {size}"):
                draws = settings.replicates, settings.permutations, settings.seed
                rows = np.vstack(list(mapper(partial(simulation.simulate, size, *draws), tasks)))
            columns = dict(zip(simulation.COLUMNS, rows.T, strict=True))
            stored.append(pa.table({"n": [size] * len(rows), "simulation": numbers} | columns))
            coverage.append({"n": size} | simulation.summarise(rows, rho))
        manifest = {
            "settings": asdict(settings),
            "seed": settings.seed,
            "sentence": " ".join([f"rho is {rho:.3f}.", *map(_sentence, coverage)]),
            "counts": {"simulations": settings.simulations},
            "seconds": progress.seconds,
        }
        found = {
            "simulations": pa.concat_tables(stored),
            "coverage": pa.Table.from_pylist(coverage),
        }
        return publish(draft, found, None, manifest)


def _sentence(figures: dict[str, float]) -> str:
    return (
        "With {n} items, the mean r is {mean_r:.3f}; the studentised intervals hold the true r in "
        "{r_interval_coverage:.1%} of simulations and the true slope in "
        "{slope_interval_coverage:.1%}, the percentile ones in {r_percentile_coverage:.1%} and "
        "{slope_percentile_coverage:.1%}; and the Mantel test rejects {null_rejected:.1%} of true "
        "nulls at the 5% level."
    ).format(**figures)
