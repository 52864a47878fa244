"""The properties that Spark starts with: toposcope's defaults, under the user's own."""

import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from toposcope.core.errors import InputError
from toposcope.spark.java import JVM_FOLDER
from toposcope.spark.settings import SparkSettings

# PySpark says this whenever it meets pandas 3. Our data crosses to and from Spark in Arrow.
PANDAS_WARNING = "PySpark does not yet fully support pandas"

_EVERYWHERE = {
    "spark.app.name": "toposcope",
    "spark.ui.showConsoleProgress": "false",
    "spark.driver.maxResultSize": "0",
    "spark.buffer.size": str(1 << 20),  # Of the pipe to Python, through which the shards pass.
    "spark.broadcast.compress": "false",
    "spark.rdd.compress": "false",
    "spark.executorEnv.PYTHONWARNINGS": f"ignore:{PANDAS_WARNING}",
    # Each core has a worker of its own.
    "spark.executorEnv.OMP_NUM_THREADS": "1",
    "spark.executorEnv.OPENBLAS_NUM_THREADS": "1",
}
_LOCAL = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.python.daemon.module": "toposcope.spark.daemon",
    "spark.pyspark.python": sys.executable,
    # Shards that are cached past this share go to disk, and leave the heap to the tasks.
    "spark.memory.fraction": "0.45",
}
# The user's values are added to ours, with these between them.
_JOINTS = {"spark.driver.extraJavaOptions": " ", "spark.archives": ",", "spark.jars.packages": ","}
_LINE = re.compile(r"^[ \t]*([^#!\s=:][^\s=:]*)[ \t]*[=:]?[ \t]*(.*?)[ \t\r]*$", re.MULTILINE)


def start_properties(
    settings: SparkSettings, needed: Mapping[str, str], given: Mapping[str, str]
) -> dict[str, str]:
    """All the properties, from the settings, what the job has `needed`, and what was `given`."""
    if settings.properties_file:
        given = read_properties(settings.properties_file) | dict(given)
    own = _EVERYWHERE | {"spark.master": settings.master, "spark.driver.memory": settings.memory}
    log = f"-Dlog4j2.configurationFile={(JVM_FOLDER / 'log4j2.properties').as_uri()}"
    if is_local(given.get("spark.master", settings.master)):
        # The work is Python's. The JVM's second compiler would cost more than it saves.
        options = f"{log} -XX:+UseParallelGC -XX:TieredStopAtLevel=1"
        own |= _LOCAL | {"spark.driver.extraJavaOptions": options}
    else:
        from toposcope.spark.environment import shipping_properties

        is_client = given.get("spark.submit.deployMode", "client") == "client"
        if is_client:
            own["spark.driver.extraJavaOptions"] = log
            own["spark.pyspark.driver.python"] = sys.executable
        if "spark.pyspark.python" not in given:  # Otherwise the executors have their own.
            own |= shipping_properties()
    for layer in (needed, given):
        for key, value in layer.items():
            own[key] = own[key] + _JOINTS[key] + value if key in _JOINTS and key in own else value
    return own


def is_local(master: str) -> bool:
    return master == "local" or master.startswith("local[")


def read_properties(file: str | Path) -> dict[str, str]:
    try:
        text = Path(file).expanduser().read_text("utf-8-sig")
    except OSError as error:
        raise InputError(f"cannot read the Spark properties {file}: {error.strerror}") from error
    lines = _LINE.findall(re.sub(r"\\\r?\n[ \t]*", "", text))
    return {key: re.sub(r"\\(\W)", r"\1", value) for key, value in lines}


def site_properties() -> dict[str, str]:
    """Those in the installation's `spark-defaults.conf`."""
    home = os.environ.get("SPARK_HOME")
    folder = os.environ.get("SPARK_CONF_DIR") or (home and f"{home}/conf")
    file = Path(folder or "", "spark-defaults.conf")
    return read_properties(file) if folder and file.is_file() else {}
