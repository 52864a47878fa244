"""List the words that are used in the same regions as a word or phrase."""

from argparse import ArgumentParser, Namespace

from toposcope.commands import answers


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    add, amount = parser.add_argument, answers.amount
    add("word", metavar="WORD", nargs="+", help="a word or a phrase")
    add(
        "--measure",
        metavar="NAME",
        type=str.lower,
        default="nearby",
        help="nearby (default), which knows that neighbouring regions are close; cosine; jaccard",
    )
    add("--context", metavar="TEXT", default="", help="words that single out one of its senses")
    add("--top", metavar="N", type=amount, default=15, help="words to list (default 15)")
    add("--min-passages", metavar="N", type=amount, help="leave out words in fewer passages")


def execute(arguments: Namespace) -> None:
    from toposcope.words import similar

    options = {
        key: getattr(arguments, key) for key in ("measure", "context", "top", "min_passages")
    }
    rows = similar(arguments.directory, " ".join(arguments.word), **options)
    answers.print_rows(rows, arguments.format)
