"""RDDs of large Python values, each pickled once and kept on the executors' disks."""

from contextlib import suppress
from typing import Any

from py4j.protocol import Py4JError
from pyspark import RDD, StorageLevel
from pyspark.serializers import CPickleSerializer


def keep(values: RDD[Any]) -> RDD[Any]:
    """Persist the values one by one: only RDDs that are not batched can be zipped as they are.

    The system caches the disk anyway, and in the heap they would leave the tasks no room.
    """
    return values._reserialize(CPickleSerializer()).persist(StorageLevel.DISK_ONLY)


def release(*kept: RDD[Any] | None) -> None:
    with suppress(Py4JError, ConnectionError):  # The JVM's end may be why the run ends.
        for values in filter(None, kept):
            values.unpersist()
