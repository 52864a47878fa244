"""Write grounded word vectors in word2vec format, and list the region of each dimension."""

from argparse import ArgumentParser, Namespace

from toposcope.commands import answers


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    add = parser.add_argument
    add("--to", metavar="FILE", required=True, help="binary if it ends in .bin, and else text")
    add("--min-passages", metavar="N", type=answers.amount, help="leave out words in fewer")


def execute(arguments: Namespace) -> None:
    from toposcope.words import vectors

    found = vectors(arguments.directory, min_passages=arguments.min_passages)
    found.save(arguments.to)
    if arguments.format:
        rows = [{"dimension": at} | region for at, region in enumerate(found.regions)]
        answers.print_rows(rows, arguments.format)
    else:
        words, regions = found.matrix.shape
        answers.say(f"Wrote {words:,} words by {regions:,} regions to {arguments.to}")
