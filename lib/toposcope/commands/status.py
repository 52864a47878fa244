"""Show the published run: its counts, changes, settings and stage times."""

import json
from argparse import ArgumentParser, Namespace

from toposcope.store.reading import open_run
from toposcope.store.summary import status_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("directory", metavar="DIR", help="the folder that a job was given as --out")
    parser.add_argument("--json", action="store_true", help="print the manifest as it is stored")


def execute(arguments: Namespace) -> None:
    run = open_run(arguments.directory)
    print(json.dumps(run.manifest, indent=2) if arguments.json else status_of(run))
