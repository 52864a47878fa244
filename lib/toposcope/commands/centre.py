"""Show the geographic centre and distribution of the corpus, or of groups of its documents."""

from argparse import ArgumentParser, Namespace

from toposcope.commands import answers


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    add = parser.add_argument
    add("--by", metavar="COLUMN", default="", help="a column, decade, century or a SQL expression")
    add("--where", metavar="SQL", default="", help='a condition on documents, such as "year<1850"')
    add("--regions", metavar="N", type=answers.amount, help="list each group's N main regions")


def execute(arguments: Namespace) -> None:
    from toposcope.words import centre

    groups = centre(arguments.directory, by=arguments.by, where=arguments.where)
    if arguments.regions is not None:
        rows = [
            {"group": g["group"]} | r for g in groups for r in g["regions"][: arguments.regions]
        ]
    else:
        rows = []
        for group in groups:
            main = group.pop("regions")[0]
            rows.append(group | {"main_region": main["label"], "main_share": main["share"]})
    answers.print_rows(rows, arguments.format)
