"""Write a map or a table for Google Earth, QGIS, a spreadsheet, a browser or a paper."""

from argparse import ArgumentParser, Namespace

from toposcope.commands import filtering


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("directory", metavar="DIR", help="the collection's folder")
    add(
        "--to",
        metavar="FILE",
        required=True,
        help="a .kml, .kmz, .geojson, .csv, .gpkg, .parquet, .html, .png, .svg or .pdf file",
    )
    add("--word", metavar="WORD", help="map one word")
    add("--document", "--book", metavar="ID", help="map one document: its id, or part of its title")
    add(
        "--layer",
        metavar="NAME",
        type=str.lower,
        help="for .geojson, .csv, .gpkg and .parquet: places (default), areas, mentions, passages, "
        "stops, documents, routes or regions",
    )
    add(
        "--text",
        choices=("excerpts", "passages", "whole"),
        type=str.lower,
        help="for .html: how much of the corpus to quote (default: as the run's atlas does)",
    )
    filtering.add_filter_arguments(parser, "draw a panel for each group")
    filtering.add_figure_arguments(parser)


def execute(arguments: Namespace) -> None:
    from toposcope.results.opening import open_results

    asked = ("layer", "word", "document", "text", "by", "title", "extent")
    options = {name: getattr(arguments, name) for name in asked}
    filters = filtering.filter_options(arguments)
    open_results(arguments.directory).export(arguments.to, **options, **filters)
    print(f"Wrote {arguments.to}")
