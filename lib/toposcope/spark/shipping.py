"""Files on the driver's disk that tasks need, such as a gazetteer dump or a tagger's model."""

import atexit
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pyspark import SparkContext, SparkFiles
from pyspark.sql import SparkSession

from toposcope.core.digests import key_of
from toposcope.spark.properties import is_local


@dataclass(frozen=True)
class Shipped:
    original: Path
    name: str = ""  # Under which Spark has copied it to the executors.

    def path(self) -> Path:
        """Where a task finds it."""
        return Path(SparkFiles.get(self.name)) if self.name else self.original


def ship(spark: SparkSession, file: Path) -> Shipped:
    """Have a local file reach every executor. Its suffix is kept."""
    if is_local(str(spark.sparkContext.master)):
        return Shipped(file)
    name = f"{key_of(str(file), file.stat().st_mtime_ns)}{''.join(file.suffixes[-2:])}"
    _add(spark.sparkContext, file, name)
    return Shipped(file, name)


@cache
def _add(context: SparkContext, file: Path, name: str) -> None:
    """Spark knows files by their names alone, so each is sent through a link with its own."""
    folder = Path(tempfile.mkdtemp(prefix="toposcope-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    try:
        (folder / name).hardlink_to(file.resolve())
    except OSError:
        shutil.copyfile(file, folder / name)
    context.addFile((folder / name).as_uri())
