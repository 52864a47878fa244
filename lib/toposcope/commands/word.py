"""Show where on Earth a word or phrase is used."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace

from toposcope.commands import answers, filtering
from toposcope.query.filters import Filters

_TABLES = ("regions", "examples", "groups")
_FEW_PASSAGES = 5


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    add, amount = parser.add_argument, answers.amount
    add("word", metavar="WORD", nargs="+", help="a word or a phrase")
    add("--context", metavar="TEXT", default="", help="words that single out one of its senses")
    add("--top", metavar="N", type=amount, help="regions (default 10; in CSV and JSON, all)")
    add("--examples", metavar="N", type=amount, default=5, help="passages to quote (default 5)")
    add("--show", choices=_TABLES, default="regions", help="the table for CSV")
    filtering.add_filter_arguments(parser, "compare groups")


def execute(arguments: Namespace) -> None:
    from toposcope.query.reports import word
    from toposcope.query.word_groups import group_regions, group_summaries

    text, form = " ".join(arguments.word), arguments.format or "table"
    options = {"context": arguments.context, "examples": arguments.examples, "by": arguments.by}
    filters = Filters(**filtering.filter_options(arguments))
    report = word(arguments.directory, text, filters=filters, **options)
    top = (
        (3 if arguments.by else 10) if form == "table" and arguments.top is None else arguments.top
    )
    groups = [group | {"regions": group["regions"][:top]} for group in report.groups]
    report = replace(report, regions=report.regions[:top], groups=groups)
    if form == "json":
        return answers.print_json(asdict(report))
    regions = group_regions(groups) if arguments.by else report.regions
    if form == "csv":
        tables = {
            "regions": regions,
            "examples": report.examples,
            "groups": group_summaries(groups),
        }
        return answers.print_rows(tables[arguments.show], form)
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
    if groups:
        answers.print_rows(group_summaries(groups), form)
        answers.say()
    hidden = ("cell", "p_region", "p_shrunk")
    rows = [
        {k: v for k, v in r.items() if k not in hidden} | {"share": r["p_shrunk"]} for r in regions
    ]
    answers.print_rows(rows, form)
    return answers.print_quotations(report.examples)
