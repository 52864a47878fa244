"""Where an analysis runs: on Spark, or in this process. The results are the same."""

import os
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from toposcope.spark.settings import SparkSettings
from toposcope.stats.arguments import Mapper

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


@contextmanager
def workers(engine: str, settings: SparkSettings) -> Iterator[Mapper]:
    """A `map` for the statistics."""
    if chosen_engine(engine, settings) == "spark":
        from toposcope.spark.session import spark_session

        with spark_session(settings) as spark:
            yield partial(spark_map, spark)
    else:
        yield map


def chosen_engine(engine: str, settings: SparkSettings) -> str:
    """`auto` takes Spark where it is at hand, and starts no local JVM: BLAS uses every core."""
    if engine != "auto":
        return engine
    sql = sys.modules.get("pyspark.sql")
    running = sql is not None and sql.SparkSession.getActiveSession() is not None
    elsewhere = "PYSPARK_GATEWAY_PORT" in os.environ or not settings.master.startswith("local")
    return "spark" if running or elsewhere else "local"


def spark_map(
    spark: SparkSession, function: Callable[[Any], Any], tasks: Sequence[Any]
) -> list[Any]:
    """The function, with the matrices that it holds, goes to each executor once."""
    context = spark.sparkContext
    spread = context.parallelize(tasks, max(1, min(len(tasks), context.defaultParallelism)))
    if str(context.master).startswith("local"):
        # A broadcast would be copied by the JVM and by each worker. Mapped files are shared.
        with tempfile.TemporaryDirectory(prefix="toposcope-") as folder:
            load = _stored(function, folder)
            return spread.mapPartitions(lambda own: map(load(), own)).collect()
    shared = context.broadcast(function)
    try:
        return spread.map(lambda task: shared.value(task)).collect()
    finally:
        shared.destroy()


def _stored(value: Any, folder: str) -> Callable[[], Any]:
    """Write a value's arrays to files, and return what rebuilds it on top of them."""
    buffers: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(value, protocol=5, buffer_callback=buffers.append)
    files = [f"{folder}/{number}.npy" for number in range(len(buffers))]
    for file, buffer in zip(files, buffers, strict=True):
        np.save(file, np.frombuffer(buffer.raw(), np.uint8))
    return lambda: pickle.loads(rest, buffers=[np.load(file, mmap_mode="c") for file in files])
