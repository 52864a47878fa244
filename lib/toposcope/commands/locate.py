"""Say where a new text is set, going by its words alone."""

import sys
from argparse import ArgumentParser, Namespace

from toposcope.commands import answers
from toposcope.core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    add = parser.add_argument
    add("text", metavar="TEXT", nargs="+", help="the text, or - to read it from standard input")
    add("--top", metavar="N", type=answers.amount, default=5, help="regions to list (default 5)")


def execute(arguments: Namespace) -> None:
    from toposcope.files.decoding import decode_text
    from toposcope.words import locate

    text = " ".join(arguments.text)
    text = decode_text(sys.stdin.buffer.read()) if text == "-" else text
    rows = locate(arguments.directory, text, top=max(arguments.top, 1))
    if not rows:
        raise InputError("the text has no word that the corpus can place")
    shown = [{name: value for name, value in row.items() if name != "text"} for row in rows]
    answers.print_rows(shown, arguments.format)
