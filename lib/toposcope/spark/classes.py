"""A class-data archive, from which the JVM maps Spark's classes and need not parse them.

The first local session lists the classes that it loads. When it has ended well, a process of low
priority makes the archive from that list, once for each Java and Spark.
"""

import atexit
import os
import subprocess
from contextlib import suppress
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession

from toposcope.core.digests import key_of
from toposcope.spark.java import cache_folder, java_environment

# A JVM may crash on half an archive, so it is moved into place. $1 is the list and $2 the archive.
_DUMP = """nice "$3" -Xshare:dump -XX:SharedClassListFile="$1" -XX:SharedArchiveFile="$1.part" \
    -cp "$4" && mv "$1.part" "$2"; rm -f "$1" "$1.part" """
_ENOUGH_BYTES = 800_000  # A shorter list is of a session that did little.


def class_options() -> str:
    """The JVM options that use the archive, or that list the classes for one."""
    if (archive := _archive()).exists():
        return f'"-XX:SharedArchiveFile={archive}" -Xshare:auto -Xlog:disable'
    if archive.with_suffix(".tried").exists():
        return ""
    atexit.register(_class_list().unlink, missing_ok=True)
    return f'"-XX:DumpLoadedClassList={_class_list()}"'


def archive_classes(spark: SparkSession) -> None:
    """Start making the archive, if this session has listed the classes."""
    with suppress(OSError):  # Without it, Spark only starts more slowly.
        listed = _class_list().read_bytes()
        if len(listed) >= _ENOUGH_BYTES:
            archive = _archive()
            archive.with_suffix(".tried").touch(exist_ok=False)
            whole = archive.with_suffix(".classes")
            whole.write_bytes(listed[: listed.rindex(b"\n") + 1])
            class_path = spark._jvm.System.getProperty("java.class.path")  # type: ignore[union-attr]
            subprocess.run(
                ["sh", "-c", f"({_DUMP}) &", "sh", whole, archive, _java(), class_path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )


def _java() -> str:
    return os.path.realpath(java_environment()["TOPOSCOPE_JAVA"])


def _archive() -> Path:
    files = _java(), pyspark.__file__
    key = key_of([(file, os.path.getmtime(file)) for file in files], os.environ.get("SPARK_HOME"))
    archive = cache_folder() / f"classes-{key}.jsa"
    # Each environment has its own, of some 200 MB.
    for old in sorted(archive.parent.glob("classes-*.jsa"), key=os.path.getmtime)[:-3]:
        old.unlink(missing_ok=True)
        old.with_suffix(".tried").unlink(missing_ok=True)
    return archive


def _class_list() -> Path:
    return cache_folder() / f"classes-{os.getpid()}.list"
