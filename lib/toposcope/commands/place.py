"""Show a place's mentions, its words, the places named with it, and how groups differ."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from itertools import groupby
from typing import Any

from toposcope.commands import answers, filtering
from toposcope.query.filters import Filters

_TABLES = ("mentions", "words", "similar_regions", "namesakes", "named_with", "groups")
_QUOTED_WORDS = 3


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    add, amount = parser.add_argument, answers.amount
    add("name", metavar="NAME", nargs="+", help='such as Lima, "London, Canada" or a place_id')
    add("--mentions", metavar="N", type=amount, help="mentions (default 10; in CSV and JSON, all)")
    add("--words", metavar="N", type=amount, default=20, help="distinctive words (default 20)")
    add("--show", choices=_TABLES, help="the table for CSV (default mentions; with --by, groups)")
    filtering.add_filter_arguments(parser, "compare groups on the place")


def execute(arguments: Namespace) -> None:
    from toposcope.words import place

    form, most = arguments.format or "table", arguments.mentions
    most = answers.amount("10" if form == "table" else "all") if most is None else most
    name = " ".join(arguments.name)
    filters, by = Filters(**filtering.filter_options(arguments)), arguments.by
    most = 0 if by and arguments.mentions is None and arguments.show != "mentions" else most
    report = place(
        arguments.directory, name, mentions=most, words=arguments.words, by=by, filters=filters
    )
    if form == "json":
        return answers.print_json(asdict(report))
    if form == "csv":
        return answers.print_rows(
            getattr(report, arguments.show or ("groups" if by else "mentions")), form
        )
    answers.say(_described(report.place))
    for other in [row for row in report.namesakes if row["place_id"] is not None][:5]:
        answers.say(f"Also: {_described(other)}")
    for heading, listed in (
        ("Distinctive words", ", ".join(row["word"] for row in report.words)),
        ("Similar regions", "; ".join(row["label"] for row in report.similar_regions)),
        (
            "Named with",
            ", ".join(f"{row['name']} ({row['passages']})" for row in report.named_with),
        ),
    ):
        if listed:
            answers.say()
            answers.say(f"{heading}: {listed}")
    if by:
        _print_groups(report.groups)
    return answers.print_quotations(report.mentions)


def _print_groups(rows: list[dict[str, Any]]) -> None:
    if not rows:
        answers.say()
        answers.say("No word sets one group apart here: that takes two groups with some passages.")
    keys = list(rows[0])[: list(rows[0]).index("word")] if rows else []
    for values, grouped in groupby(rows, lambda row: [row[key] for key in keys]):
        own, group = list(grouped), ", ".join("(none)" if v is None else str(v) for v in values)
        words = ", ".join(row["word"] for row in own)
        answers.say()
        answers.say(f"{group} (passages {own[0]['of_passages']:,}): {words}")
        answers.print_quotations({row["text"]: row for row in own[:_QUOTED_WORDS]}.values())


def _described(place: dict[str, Any]) -> str:
    known = place["place_id"] is not None
    facts = [place["kind"], f"place_id {place['place_id']}"] if known else ["in no gazetteer"]
    if place["lat"] is not None:
        facts.append(f"{'at' if known else 'near'} {place['lat']:.2f} {place['lon']:.2f}")
    state = place.get("admin1") if place.get("admin1") != place["name"] else None
    name = ", ".join(filter(None, [place["name"], state, place["country"]]))
    counts = f"mentions {place['mentions']:,}, documents {place['documents']:,}"
    return f"{name} ({', '.join(facts)}): {counts}"
