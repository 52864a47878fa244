"""Running a library of native code in a process of its own, where a crash costs only one file."""

import atexit
import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from toposcope.core.errors import InputError

MAX_MEMORY = 2 << 30

_LOCK = threading.Lock()


def call_isolated[Result](
    function: Callable[..., Result], *arguments: Any, cpu_seconds: float
) -> Result:
    """Call a module's function in a child process, which serves later calls too."""
    with _LOCK:
        child = _child(os.getpid())
        try:
            pickle.dump((function, arguments, cpu_seconds), child.stdin)
            child.stdin.flush()
            result, problem = pickle.load(child.stdout)
        except BaseException as error:
            _end(child)
            _child.cache_clear()
            if not isinstance(error, (OSError, EOFError, pickle.UnpicklingError)):
                raise
            if child.returncode == -signal.SIGPROF:
                raise InputError(f"it took longer than the limit of {cpu_seconds:.0f} s") from None
            limit = f"the limit of {MAX_MEMORY >> 30} GB of memory"
            raise InputError(f"it crashed its reader: it is damaged, or needs {limit}") from None
    if problem:
        raise InputError(problem)
    return result


@cache
def _child(parent: int) -> Any:
    """Each process has its own: Spark forks its workers."""
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )
    atexit.register(lambda: _end(child) if os.getpid() == parent else None)
    return child


def _end(child: Any) -> None:
    child.kill()
    child.wait()
    for pipe in child.stdin, child.stdout:
        with suppress(OSError):
            pipe.close()


def serve() -> None:
    """Answer calls until the parent has gone."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints is no answer.
    for kind, limit in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_DATA, MAX_MEMORY):
        with suppress(ValueError, OSError):  # macOS does not limit memory.
            resource.setrlimit(kind, (limit, limit))
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr, attr-defined]
        function, arguments, cpu_seconds = pickle.load(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
        try:
            answer = function(*arguments), ""
        except Exception as error:
            answer = None, str(error) or type(error).__name__
        signal.setitimer(signal.ITIMER_PROF, 0)
        pickle.dump(answer, answers)
        answers.flush()
