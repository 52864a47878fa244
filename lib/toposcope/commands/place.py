"""Show a place's mentions in context, and the distinctive words of its region."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

from toposcope.commands import answers

_TABLES = ("mentions", "words", "similar_regions", "namesakes")


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    add, amount = parser.add_argument, answers.amount
    add("name", metavar="NAME", nargs="+", help='such as Lima, "London, Canada" or a place_id')
    add("--mentions", metavar="N", type=amount, help="mentions (default 10; in CSV and JSON, all)")
    add("--words", metavar="N", type=amount, default=20, help="distinctive words (default 20)")
    add("--show", choices=_TABLES, default="mentions", help="the table for CSV")


def execute(arguments: Namespace) -> None:
    from toposcope.words import place

    form, most = arguments.format or "table", arguments.mentions
    most = answers.amount("10" if form == "table" else "all") if most is None else most
    name = " ".join(arguments.name)
    report = place(arguments.directory, name, mentions=most, words=arguments.words)
    if form == "json":
        return answers.print_json(asdict(report))
    if form == "csv":
        return answers.print_rows(getattr(report, arguments.show), form)
    answers.say(_described(report.place))
    for other in report.namesakes[:5]:
        answers.say(f"Also: {_described(other)}")
    for heading, listed in (
        ("Distinctive words", ", ".join(row["word"] for row in report.words)),
        ("Similar regions", "; ".join(row["label"] for row in report.similar_regions)),
    ):
        if listed:
            answers.say()
            answers.say(f"{heading}: {listed}")
    return answers.print_quotations(report.mentions)


def _described(place: dict[str, Any]) -> str:
    known = place["place_id"] is not None
    facts = [place["kind"], f"place_id {place['place_id']}"] if known else ["in no gazetteer"]
    if place["lat"] is not None:
        facts.append(f"{'at' if known else 'near'} {place['lat']:.2f} {place['lon']:.2f}")
    name = ", ".join(filter(None, [place["name"], place["country"]]))
    counts = f"mentions {place['mentions']:,}, documents {place['documents']:,}"
    return f"{name} ({', '.join(facts)}): {counts}"
