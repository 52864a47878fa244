"""Put a corpus on the map, or bring the map up to date."""

from argparse import ArgumentParser, Namespace

from toposcope.commands.options import add_run_options, run_settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", nargs="+", help="files, folders, globs or URIs")
    parser.add_argument("--out", metavar="DIR", required=True, help="the collection's folder")
    add_run_options(parser)


def execute(arguments: Namespace) -> None:
    settings = run_settings(arguments)

    from toposcope.pipeline import run
    from toposcope.progress import Progress

    print(run(arguments.corpus, arguments.out, settings, Progress()))
