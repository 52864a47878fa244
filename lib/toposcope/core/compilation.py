"""The one way in which this package calls Numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba


def compiled[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function on first use, and keep the machine code on disk where there is room.

    There is no `fastmath`, so that a seed gives the same draws on every processor.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    # With a read-only package and home folder, each process compiles for itself.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Mark a small step of a compiled loop, so that calling it costs nothing."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
