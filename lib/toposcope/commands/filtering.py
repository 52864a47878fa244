"""The options that narrow, group and draw an answer, which several commands share."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from typing import Any

from toposcope.query.filters import Filters


def add_filter_arguments(parser: ArgumentParser, by: str) -> None:
    """`by` says what the command does with keys."""
    keys = "a column of mentions or documents, or a date with :day, :week, :month, :year or :decade"
    parser.add_argument("--by", metavar="KEY", action="append", default=[], help=f"{by}: {keys}")
    add = parser.add_argument_group("filters").add_argument
    add("--where", metavar="SQL", action="append", help="a condition on mentions and documents")
    add("--near", metavar="LAT,LON|PLACE", help="only places within --km of here")
    add("--km", metavar="N", type=float, help="the distance for --near")
    add("--within", metavar="FILE", help="only places in the polygons of a GeoJSON file")
    add("--demonyms", action="store_true", help='also take words such as "Kenyan"')
    add("--listed", action="store_true", help="also take indexes and tables of contents")
    add("--guesses", action="store_true", help="also take names that the gazetteer lacks")


def add_figure_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("figures").add_argument
    add("--title", metavar="TEXT", help="the figure's title")
    add("--extent", metavar="W,S,E,N", help="the map's edges in degrees, such as 128,30,146,46")


def filter_options(arguments: Namespace) -> dict[str, Any]:
    """The fields of `Filters`. Several conditions must all hold."""
    options = {field.name: getattr(arguments, field.name) for field in fields(Filters)}
    first, *others = options["where"] or [""]
    return options | {
        "where": " AND ".join(f"({c}\n)" for c in (first, *others)) if others else first
    }
