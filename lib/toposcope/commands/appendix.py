"""Check the city analysis's intervals and p-values on simulated data."""

from argparse import ArgumentParser, Namespace

from toposcope.cities.settings import AppendixSettings
from toposcope.commands.cities import STATISTICS, add_analysis_options
from toposcope.commands.options import settings_of

_SHORTHANDS = STATISTICS | {name: name for name in ("simulations", "sizes")}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--simulations", metavar="N", help="how many (default 1,000)")
    parser.add_argument("--sizes", metavar="N", nargs="+", help="items in each (default 100)")
    add_analysis_options(parser, permutations="999")


def execute(arguments: Namespace) -> None:
    settings = settings_of(AppendixSettings, arguments, _SHORTHANDS)

    from toposcope.cities.appendix import run_appendix
    from toposcope.cities.publishing import summary
    from toposcope.core.progress import Progress

    print(summary(run_appendix(arguments.out, settings, Progress())))
