"""The `toposcope` command."""

import argparse
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from toposcope import __version__, commands
from toposcope.errors import ToposcopeError

_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    arguments = parse(list(sys.argv[1:] if argv is None else argv))
    try:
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
