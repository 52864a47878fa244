"""The Spark session of a command: quiet, and on loopback when it is local."""

import logging
import os
import signal
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from py4j.protocol import Py4JError
from pyspark import SparkContext
from pyspark.sql import SparkSession

from toposcope.core.errors import ToposcopeError, refuse_windows
from toposcope.spark.classes import archive_classes, class_options
from toposcope.spark.failures import plain_failures
from toposcope.spark.java import java_environment
from toposcope.spark.properties import PANDAS_WARNING, is_local, site_properties, start_properties
from toposcope.spark.settings import SparkSettings

# A row can be a whole book, so batches are bounded by bytes or kept short.
_SQL_PROPERTIES = {
    "spark.sql.execution.arrow.maxBytesPerBatch": "8m",
    # Without Arrow, Spark turns pandas' missing strings into "nan".
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.execution.arrow.pyspark.fallback.enabled": "false",
    "spark.sql.parquet.columnarReaderBatchSize": "128",
    "spark.sql.parquet.compression.codec": "zstd",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",  # The default loses the zone.
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.mapKeyDedupPolicy": "LAST_WIN",
    "parquet.page.size.row.check.min": "1",
    "parquet.block.size": str(32 << 20),
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
}


@contextmanager
def spark_session(
    settings: SparkSettings,
    properties: Mapping[str, str] | None = None,
    running: SparkSession | None = None,
) -> Iterator[SparkSession]:
    """The running Spark session, or else a new one that stops on leaving.

    Parameters
    ----------
    settings : SparkSettings
        The master and the memory of a new session.
    properties : mapping, optional
        Further Spark properties for a new session.
    running : SparkSession, optional
        The session to use, where several are running.

    Yields
    ------
    SparkSession
        A sibling of the session with toposcope's SQL properties. The user's own stay as they are.

    Examples
    --------
    >>> with spark_session(SparkSettings()) as spark:  # doctest: +SKIP
    ...     spark.read.parquet("out/demo/latest/places").show()
    """
    refuse_windows()
    is_ours = not running and not SparkContext._active_spark_context
    with plain_failures(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", PANDAS_WARNING)
        active = SparkSession.getActiveSession()
        if is_ours:
            with _same_interrupt_handler():
                running = _start(settings, properties or {})
        spark = running or active or SparkSession.builder.getOrCreate()
        try:
            with plain_failures():  # While there is a JVM to describe them.
                yield working_session(spark)
            if is_ours:
                archive_classes(spark)
        finally:
            with suppress(Py4JError, ConnectionError):
                if is_ours:
                    spark.stop()
                else:
                    _activate(active or spark)


def working_session(spark: SparkSession) -> SparkSession:
    """A sibling of `spark` with toposcope's SQL properties. `spark` itself stays as it is."""
    sibling = spark.newSession()
    for key, value in _SQL_PROPERTIES.items():
        sibling.conf.set(key, value)
    sibling.conf.set("spark.sql.shuffle.partitions", str(cores_of(spark)))
    return sibling


def cores_of(spark: SparkSession) -> int:
    """The cores that the job has or has asked for, since executors may have yet to start."""
    context = spark.sparkContext
    asked = int(context.getConf().get("spark.cores.max", "0"))
    return max(context.defaultParallelism, 0 if is_local(str(context.master)) else asked)


def _activate(spark: SparkSession) -> None:
    """`createDataFrame` makes its own session the active one."""
    SparkSession._activeSession = spark
    jvm: Any = spark._jvm
    SparkSession._get_j_spark_session_class(jvm).setActiveSession(spark._jsparkSession)


@contextmanager
def _same_interrupt_handler() -> Iterator[None]:
    """PySpark's own handler calls the JVM in the middle of another call, which breaks both."""
    handler = signal.getsignal(signal.SIGINT)
    yield
    if signal.getsignal(signal.SIGINT) is not handler:
        signal.signal(signal.SIGINT, handler)


def _start(settings: SparkSettings, needed: Mapping[str, str]) -> SparkSession:
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    builder = SparkSession.builder
    if "PYSPARK_GATEWAY_PORT" in os.environ:  # spark-submit has started the JVM and set it up.
        return builder.getOrCreate()
    site = {key: value for key, value in site_properties().items() if key != "spark.master"}
    properties = start_properties(settings, needed, site)
    os.environ.update(java_environment(), PYSPARK_PYTHON=properties["spark.pyspark.python"])
    if is_local(properties["spark.master"]):
        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        properties["spark.driver.extraJavaOptions"] += f" {class_options()}"
    try:
        return builder.config(map=dict(properties)).getOrCreate()
    except RuntimeError as error:
        jars = properties.get("spark.jars.packages")
        needs = "a spark.memory such as 2g" + (f", and to fetch {jars}" if jars else "")
        raise ToposcopeError(f"Spark did not start. It needs {needs}. {error}") from error
