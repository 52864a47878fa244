"""Draft a corrections file from a run's unknown and doubtful names."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from toposcope.core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="the collection's folder")
    parser.add_argument("--to", metavar="FILE", help="a new CSV file (default: standard output)")
    parser.add_argument("--top", metavar="N", type=int, default=200, help="how many names (200)")


def execute(arguments: Namespace) -> None:
    from toposcope.export.draft_corrections import write_draft
    from toposcope.store.reading import open_run

    names = open_run(arguments.directory).arrow("doubtful_names").sort_by("rank")
    names = names[: max(arguments.top, 0)]
    if not arguments.to:
        write_draft(names, sys.stdout)
        return
    try:
        # Never over a file that may hold hours of work. The mark tells spreadsheets it is UTF-8.
        with Path(arguments.to).open("x", encoding="utf-8-sig", newline="") as file:
            write_draft(names, file)
    except OSError as error:
        raise InputError(f"cannot write {arguments.to}: {error.strerror}") from error
    print(f"Wrote {len(names):,} names to {arguments.to}. Fill in place_id, or lat and lon.")
