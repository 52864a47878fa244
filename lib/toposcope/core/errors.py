"""The errors that users are meant to read."""

import sys


class ToposcopeError(Exception):
    """A failure whose message names its cause. The command line prints it without a traceback."""

    exit_code = 1


class InputError(ToposcopeError, ValueError):
    """A file, setting or argument that cannot be used as it is."""

    exit_code = 2


class NoConnectorError(InputError):
    """Spark cannot reach a URI. A job needs it to, but a published run can be read without it."""


def require_between(key: str, value: float, lowest: float, highest: float) -> None:
    """Refuse a setting outside its range."""
    if not lowest <= value <= highest:
        raise InputError(f"{key} must lie between {lowest:,} and {highest:,}, not {value}")


def refuse_windows() -> None:
    """Jobs need POSIX locks and Spark's shell scripts. `geoparse` and reading a run do not."""
    if sys.platform == "win32":
        raise ToposcopeError("on Windows, run this job in WSL (`wsl --install` sets it up)")
