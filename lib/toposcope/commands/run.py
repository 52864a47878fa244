"""Put a corpus on the map, or bring the map up to date."""

from argparse import ArgumentParser, Namespace

from toposcope.commands.options import add_run_options, run_settings
from toposcope.store.corrections import DROP


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", nargs="*", help="files, folders, globs or URIs")
    parser.add_argument("--out", metavar="DIR", required=True, help="the collection's folder")
    add_run_options(parser)
    parser.add_argument(
        "--fresh", action="store_true", help="refit from the stored documents, with no warm start"
    )


def execute(arguments: Namespace) -> None:
    if arguments.fresh:
        arguments.set = [*(arguments.set or ()), "store.fresh=true"]
    if arguments.corrections == "":
        arguments.corrections = DROP
    settings = run_settings(arguments)

    from toposcope.core.progress import Progress
    from toposcope.pipeline import run

    print(run(arguments.corpus, arguments.out, settings, Progress()))
