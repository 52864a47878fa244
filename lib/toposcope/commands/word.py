"""Show where on Earth a word or phrase is used."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace

from toposcope.commands import answers

_FEW_PASSAGES = 5


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    add, amount = parser.add_argument, answers.amount
    add("word", metavar="WORD", nargs="+", help="a word or a phrase")
    add("--context", metavar="TEXT", default="", help="words that single out one of its senses")
    add("--top", metavar="N", type=amount, help="regions (default 10; in CSV and JSON, all)")
    add("--examples", metavar="N", type=amount, default=5, help="passages to quote (default 5)")
    add("--show", choices=("regions", "examples"), default="regions", help="the table for CSV")


def execute(arguments: Namespace) -> None:
    from toposcope.words import word

    text, form = " ".join(arguments.word), arguments.format or "table"
    report = word(arguments.directory, text, context=arguments.context, examples=arguments.examples)
    top = 10 if form == "table" and arguments.top is None else arguments.top
    report = replace(report, regions=report.regions[:top])
    if form == "json":
        return answers.print_json(asdict(report))
    if form == "csv":
        return answers.print_rows(getattr(report, arguments.show), form)
    answers.say(
        f"{report.word}: count {report.count:,}, passages {report.passages:,}, "
        f"documents {report.documents:,}, geographic {report.geographic:.2f}"
    )
    if not report.near_peak:
        answers.say("It is used only in documents that name no place.")
    elif report.passages < _FEW_PASSAGES:
        answers.say("So few passages are weak evidence of where a word belongs.")
    else:
        answers.say(
            f"{report.near_peak:.0%} of its uses lie within {report.reach_km:,.0f} km of its peak, "
            f"against {report.corpus_near_peak:.1%} of the corpus."
        )
    answers.say()
    shown = ("label", "lat", "lon", "tokens")
    rows = [{name: r[name] for name in shown} | {"share": r["p_shrunk"]} for r in report.regions]
    answers.print_rows(rows, form)
    return answers.print_quotations(report.examples)
