"""The chains on Spark's executors. Only sparse counts reach the driver."""

import pickle
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from py4j.protocol import Py4JError
from pyspark import RDD, Broadcast
from pyspark.sql import DataFrame, SparkSession

from toposcope.files.locations import Location
from toposcope.resolver.shards import Shard
from toposcope.sampler.chains import (
    Chain,
    Draws,
    Problem,
    Report,
    Round,
    merge_reports,
    no_draws,
    reweighed,
    run_round,
    start_chain,
)
from toposcope.sampler.decoding import decode
from toposcope.spark.arrow import pack, packed_frame
from toposcope.spark.parquet import load_frame, save_blobs
from toposcope.spark.pickles import keep, release

_SAVED = "chain binary"

Base = tuple[Any, ...]  # A chain without its draws.
Drawn = tuple[Draws, Report | None]  # A task's last chain comes with the report of them all.


class SparkChains:
    """Chains in two RDDs of the same shape. A round reads both, and writes only the small one."""

    def __init__(self, spark: SparkSession, problem: Problem) -> None:
        self._spark, self._problem = spark, spark.sparkContext.broadcast(problem)
        self._bases: RDD[Base]
        self._drawn: RDD[Drawn] | None = None
        self._kept: list[RDD[Any]] = []
        # Lost rounds are redone from these. An executor cannot fetch again one that it has dropped.
        self._reports: list[Broadcast[Report]] = []

    def start(self, shards: RDD[Shard]) -> None:
        problem = self._problem
        self._kept.append(shards)
        self._bases = self._keep(shards.map(lambda shard: start_chain(shard, problem.value)[:-1]))

    def advance(self, step: Round, corpus: Report) -> Sequence[Report]:
        problem, shared = self._problem, self._share(corpus)
        if step.reweigh:
            self._bases = self._keep(
                self._chains().map(lambda chain: reweighed(chain, problem.value, shared.value)[:-1])
            )
        self._drawn = self._keep(
            self._chains().mapPartitions(
                lambda own: _advance(own, problem.value, step, shared.value)
            )
        )
        reports = self._drawn.flatMap(lambda drawn: [drawn[1]] if drawn[1] else []).collect()
        release(*(old for old in self._kept if old is not self._bases and old is not self._drawn))
        self._kept = [self._bases, self._drawn]
        return reports

    def save(self, folder: Location) -> int:
        """Returns the number of tasks."""
        rows = self._chains().map(lambda chain: (pickle.dumps(chain),))
        save_blobs(self._spark.createDataFrame(rows, _SAVED, verifySchema=False), folder)
        return rows.getNumPartitions()

    def load(self, folder: Location, tasks: int) -> None:
        """Go on from saved chains."""
        self._forget()
        rows = load_frame(self._spark, folder, _SAVED).coalesce(tasks).rdd
        self._bases = self._keep(rows.map(lambda row: pickle.loads(row[0])[:-1]))
        self._drawn = self._keep(rows.map(lambda row: (pickle.loads(row[0]).draws, None)))

    def decode(self, corpus: Report) -> DataFrame:
        """The packed tables of every chain."""
        problem, shared = self._problem, self._share(corpus)

        def tables(chain: Chain) -> Iterator[tuple[str, bytes]]:
            decoded = decode(chain, problem.value, shared.value)
            return ((name, pack(table)) for name, table in decoded.items())

        return packed_frame(self._spark, self._chains().flatMap(tables))

    def release(self) -> None:
        with suppress(Py4JError, ConnectionError):  # The JVM's end may be why the run ends.
            self._forget()
            self._problem.destroy()

    def _chains(self) -> RDD[Chain]:
        problem = self._problem
        if not self._drawn:
            return self._bases.map(
                lambda base: Chain._make((*base, no_draws(base[0], problem.value)))
            )
        return self._bases.zip(self._drawn).map(lambda pair: Chain._make((*pair[0], pair[1][0])))

    def _keep(self, values: RDD[Any]) -> RDD[Any]:
        self._kept.append(keep(values))
        return self._kept[-1]

    def _share(self, corpus: Report) -> Broadcast[Report]:
        self._reports.append(self._spark.sparkContext.broadcast(corpus))
        return self._reports[-1]

    def _forget(self) -> None:
        release(*self._kept)
        self._kept = []
        while self._reports:
            self._reports.pop().destroy()


def _advance(
    chains: Iterable[Chain], problem: Problem, step: Round, corpus: Report
) -> Iterator[Drawn]:
    reports: list[Report] = []
    last = None
    for chain in chains:
        if last:
            yield last, None
        last, report = run_round(chain, problem, step, corpus)
        reports.append(report)
    if last:
        yield last, merge_reports(reports, problem)
