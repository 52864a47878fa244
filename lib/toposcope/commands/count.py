"""Count mentions by any column or period, with rates per 10,000 words and their intervals."""

import sys
from argparse import ArgumentParser, Namespace

from toposcope.commands import answers, filtering
from toposcope.core.errors import InputError
from toposcope.query.filters import Filters


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    filtering.add_filter_arguments(parser, "what to count by")
    add = parser.add_argument
    add("--to", metavar="FILE", help="also draw a map or a chart over time: .png, .svg or .pdf")
    filtering.add_figure_arguments(parser)


def execute(arguments: Namespace) -> None:
    from toposcope.query.counting import count_in
    from toposcope.query.keys import find_keys
    from toposcope.query.selection import select

    if arguments.to is None and (arguments.title or arguments.extent):
        raise InputError("--title and --extent are for a figure; add --to FILE.png")
    with select(arguments.directory, Filters(**filtering.filter_options(arguments))) as chosen:
        counted = count_in(chosen, find_keys(chosen.db, arguments.by))
        if arguments.to is not None:
            from toposcope.export.files import save_figure
            from toposcope.results.drawing import draw_counts

            figure = draw_counts(chosen, counted, arguments.title, arguments.extent)
            save_figure(figure, arguments.to)
            print(f"Wrote {arguments.to}", file=sys.stderr)
    answers.print_columns(counted.names, counted.rows, arguments.format)
