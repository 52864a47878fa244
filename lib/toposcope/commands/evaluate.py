"""Score tagging and resolution against gold data."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from toposcope.commands.options import add_run_options, run_settings
from toposcope.core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", nargs="+", help="files or folders of gold data")
    parser.add_argument("--json", action="store_true", help="print the scores as JSON")
    parser.add_argument("--out", metavar="DIR", help="also write them to DIR/evaluation.json")
    parser.add_argument("--errors", metavar="FILE", type=Path, help="list each miss in a CSV file")
    add_run_options(parser)


def execute(arguments: Namespace) -> None:
    settings = run_settings(arguments)

    from toposcope.core.progress import Progress
    from toposcope.evaluation.job import evaluate
    from toposcope.evaluation.report import render

    report = evaluate(arguments.gold, settings, Progress(), arguments.errors)
    print(json.dumps(report, indent=2) if arguments.json else render(report))
    if arguments.out:
        try:
            Path(arguments.out).mkdir(parents=True, exist_ok=True)
            Path(arguments.out, "evaluation.json").write_text(json.dumps(report, indent=2) + "\n")
        except OSError as error:
            raise InputError(f"cannot write to {arguments.out}: {error.strerror}") from error
