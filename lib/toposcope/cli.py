"""The `toposcope` command."""

import argparse
import logging
import os
import pkgutil
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from toposcope import __version__, commands
from toposcope.core.errors import ToposcopeError

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    try:
        with _plain_interrupts():
            arguments = parse(list(sys.argv[1:] if argv is None else argv))
            arguments.execute(arguments)
        sys.stdout.flush()
    except ToposcopeError as error:
        print(f"toposcope: error: {error}", file=sys.stderr)
        return error.exit_code
    except KeyboardInterrupt:
        print("toposcope: interrupted", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


@contextmanager
def _plain_interrupts() -> Iterator[None]:
    """After Ctrl-C, whatever a library logs or raises on its way out is only that interrupt."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        logging.disable()
        raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGINT, interrupt) if is_main else None
    try:
        yield
    except Exception:
        if interrupted:
            raise KeyboardInterrupt from None
        raise
    finally:
        if before is not None:
            signal.signal(signal.SIGINT, before)


def parse(words: list[str]) -> argparse.Namespace:
    """A command's arguments, with the function to `execute` on them."""
    parser = argparse.ArgumentParser("toposcope", description="Put a text collection on the map.")
    parser.add_argument("--version", action="version", version=f"toposcope {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in _commands(words[:1]).items():
        purpose = module.__doc__
        command = subparsers.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser.parse_args(words)


def _commands(asked: list[str]) -> dict[str, ModuleType]:
    """The command that was asked for, or else all of them."""
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    wanted = [name for name in asked if name in names] or names
    modules = {name: import_module(f"{commands.__name__}.{name}") for name in wanted}
    found = {name: module for name, module in modules.items() if hasattr(module, "execute")}
    return found or _commands([])
