"""toposcope's Python daemon, whose workers log their seconds inside the model and their bytes."""

import os
import pickle
import runpy
import sys
import time
from collections.abc import Callable
from typing import Any


def log(name: str, value: float) -> None:
    with open(os.environ["CLOCK_FILE"], "a") as file:
        print(name, value, file=file)


def clock(module: Any, name: str, sized: bool = False) -> None:
    function: Callable[..., Any] = getattr(module, name)

    def clocked(*arguments: Any) -> Any:
        started = time.perf_counter()
        result = function(*arguments)
        log(name, time.perf_counter() - started)
        if sized:
            log(f"{name}_bytes", len(pickle.dumps(result)))
        return result

    setattr(module, name, clocked)


if __name__ == "__main__":
    sys.path[:] = [path for path in sys.path if not path.endswith((".zip", ".jar"))]
    from toposcope.resolver import shards
    from toposcope.sampler import chains, decoding, kernel

    clock(kernel, "sweep")
    clock(shards, "build_shard")
    clock(decoding, "decode")
    clock(chains, "merge_reports", sized=True)
    for step in ("start_chain", "reweighed", "run_round"):
        clock(chains, step)
    runpy.run_module("toposcope.spark.daemon", run_name="__main__")
