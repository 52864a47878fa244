"""Spark's Python daemon for local runs, with a quicker start for each worker and each task."""

import sys

if __name__ == "__main__":
    # Spark puts its archives on the path, and every task then reads their directories again.
    # Here the workers share the driver's environment, which has PySpark unpacked.
    sys.path[:] = [path for path in sys.path if not path.endswith((".zip", ".jar"))]

    # Workers are forked from this process, so they need not import these one by one.
    import numba  # noqa: F401
    import pandas  # noqa: F401
    from pyspark import daemon

    daemon.manager()  # type: ignore[no-untyped-call]
