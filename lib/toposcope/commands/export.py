"""Write a map or a table for Google Earth, QGIS, a spreadsheet, a browser or a paper."""

from argparse import ArgumentParser, Namespace


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("directory", metavar="DIR", help="the collection's folder")
    add(
        "--to",
        metavar="FILE",
        required=True,
        help="a .kml, .kmz, .geojson, .csv, .html, .png, .svg or .pdf file",
    )
    add("--word", metavar="WORD", help="map one word")
    add("--document", "--book", metavar="ID", help="map one document: its id, or part of its title")
    add(
        "--layer",
        metavar="NAME",
        type=str.lower,
        help="for .geojson and .csv: places (default), areas, mentions, passages, documents, "
        "routes or regions",
    )
    add(
        "--text",
        choices=("excerpts", "passages", "whole"),
        type=str.lower,
        help="for .html: how much of the corpus to quote (default: as the run's atlas does)",
    )


def execute(arguments: Namespace) -> None:
    from toposcope.export.files import export
    from toposcope.store.reading import open_run

    run = open_run(arguments.directory)
    export(run, arguments.to, arguments.layer, arguments.word, arguments.document, arguments.text)
    print(f"Wrote {arguments.to}")
