"""Fetch all of GeoNames, or one country, to use with --gazetteer."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=["fetch"])
    parser.add_argument("what", metavar="geonames|COUNTRY_CODE", help="the world, or such as GB")
    parser.add_argument(
        "--to", metavar="FOLDER", default="gazetteer", help="where it goes (default: %(default)s)"
    )
    parser.add_argument(
        "--mirror",
        metavar="URL",
        default="https://download.geonames.org/export/dump",
        help="the folder of dumps (default: %(default)s)",
    )


def execute(arguments: Namespace) -> None:
    from toposcope.core.progress import Progress
    from toposcope.gazetteer.fetching import fetch

    fetch(arguments.what, Path(arguments.to).expanduser(), arguments.mirror, Progress())
    print(f"Use it with: --gazetteer {arguments.to}")
