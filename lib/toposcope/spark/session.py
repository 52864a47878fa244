"""The Spark session of a command: quiet, and on loopback when it is local."""

import logging
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pyspark.sql import SparkSession

from toposcope.errors import ToposcopeError
from toposcope.spark.java import JVM_FOLDER, java_environment
from toposcope.spark.settings import SparkSettings

# A row can be a whole book, so batches are bounded by bytes or kept short.
_SQL_PROPERTIES = {
    "spark.sql.execution.arrow.maxBytesPerBatch": "8m",
    "spark.sql.execution.arrow.pyspark.enabled": "true",
    "spark.sql.parquet.columnarReaderBatchSize": "128",
    "spark.sql.parquet.compression.codec": "zstd",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.mapKeyDedupPolicy": "LAST_WIN",
    "parquet.page.size.row.check.min": "1",
    "parquet.block.size": str(32 << 20),
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
}
_LOCAL_PROPERTIES = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.python.daemon.module": "toposcope.spark.daemon",
    "spark.driver.maxResultSize": "0",
    "spark.hadoop.fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",  # No .crc files.
    # Each core has a worker of its own.
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
}


@contextmanager
def spark_session(
    settings: SparkSettings, properties: Mapping[str, str] | None = None
) -> Iterator[SparkSession]:
    """The running session, or else a new one that stops on leaving."""
    running = SparkSession.getActiveSession()
    spark = running or _start(settings, properties or {})
    try:
        yield working_session(spark)
    finally:
        if not running:
            spark.stop()


def working_session(spark: SparkSession) -> SparkSession:
    """A sibling of `spark` with toposcope's SQL properties. `spark` itself stays as it is."""
    sibling = spark.newSession()
    for key, value in _SQL_PROPERTIES.items():
        sibling.conf.set(key, value)
    sibling.conf.set("spark.sql.shuffle.partitions", str(spark.sparkContext.defaultParallelism))
    return sibling


def _start(settings: SparkSettings, properties: Mapping[str, str]) -> SparkSession:
    builder = SparkSession.builder.appName("toposcope")
    builder = builder.config("spark.ui.showConsoleProgress", "false")
    if "PYSPARK_GATEWAY_PORT" in os.environ:  # spark-submit has started the JVM and set it up.
        return builder.getOrCreate()
    os.environ.update(java_environment())
    log = f"-Dlog4j2.configurationFile={(JVM_FOLDER / 'log4j2.properties').as_uri()}"
    builder = builder.config(map=dict(properties))
    builder = builder.master(settings.master).config("spark.driver.memory", settings.memory)
    builder = builder.config("spark.driver.extraJavaOptions", f"{log} -XX:+UseParallelGC")
    if settings.master.startswith("local"):
        os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
        builder = builder.config(map=dict(_LOCAL_PROPERTIES))
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    try:
        return builder.getOrCreate()
    except RuntimeError as error:
        raise ToposcopeError(f"Spark did not start; it needs Java 17 or 21. {error}") from error
