"""Spark's failures as errors that name their cause, without the stack of two languages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from py4j.protocol import Py4JError, Py4JJavaError
from pyspark.errors import PySparkException

from toposcope.core.errors import InputError, ToposcopeError

_OWN = re.compile(
    r"^toposcope\.[\w.]*?(\w+Error): (.*?)(?=\n\n|\n\tat |\s+SQLSTATE|\n?\Z)", re.M | re.S
)
_CAUSE = re.compile(r"^(?:Caused by: |: )?((?:[\w$]+\.)*\w*(?:Exception|Error): .+)$", re.M)
_KNOWN = {
    "No space left on device": "the disk is full (No space left on device)",
    "Disk quota exceeded": "the disk quota is used up",
    "OutOfMemoryError": "Spark ran out of memory: raise spark.memory, or with spark-submit "
    "--driver-memory and --executor-memory",
    "No module named 'toposcope'": "the executors have no toposcope: submit with spark-submit.sh",
}


@contextmanager
def plain_failures() -> Iterator[None]:
    try:
        yield
    except (Py4JError, PySparkException, ConnectionError) as error:
        raise explain(_text(error)) from error


def explain(trace: str) -> ToposcopeError:
    """The error that a Spark stack trace stands for. One of ours keeps its message."""
    if own := _OWN.findall(trace):
        kind, message = own[-1]
        return (InputError if kind == "InputError" else ToposcopeError)(message)
    for sign, meaning in _KNOWN.items():
        if sign in trace:
            return ToposcopeError(meaning)
    causes = _CAUSE.findall(trace) or trace.strip().splitlines()[:1] or ["its JVM has ended"]
    return ToposcopeError(f"Spark failed: {causes[-1]} (TOPOSCOPE_SPARK_LOG=warn shows its log)")


def _text(error: Exception) -> str:
    try:
        return f"{error}\n\n{getattr(error, '_stackTrace', None) or ''}"
    except Py4JError, ConnectionError:  # Describing a Java error needs a JVM that lives.
        return error.errmsg if isinstance(error, Py4JJavaError) else ""
