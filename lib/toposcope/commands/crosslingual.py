"""Locate Wikipedia's articles about the same places in each language, and compare the errors."""

import json
from argparse import ArgumentParser, Namespace

from toposcope.commands.options import add_run_options, run_settings
from toposcope.core.errors import require_between


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("dumps", metavar="DUMP", nargs="+", help="MediaWiki dumps in two languages or more")
    add("--out", metavar="DIR", required=True, help="each language's run goes to DIR/LANGUAGE")
    add("--within", metavar="KM", type=float, default=2.0, help="how far geotags may differ (2)")
    add("--json", action="store_true", help="print the errors as JSON")
    add_run_options(parser)


def execute(arguments: Namespace) -> None:
    settings = run_settings(arguments)
    require_between("--within", arguments.within, 0, 1000)

    import pandas as pd

    from toposcope.core.progress import Progress
    from toposcope.evaluation.crosslingual import compare_languages
    from toposcope.pipeline import run

    report = compare_languages(
        arguments.dumps, arguments.out, arguments.within, settings, Progress(), run
    )
    if arguments.json:
        print(json.dumps(report, indent=2))
    else:
        print(pd.DataFrame.from_dict(report["languages"], orient="index").round(3).to_string())
        print(f"{report['rejects']:,} files or pages could not be read")
