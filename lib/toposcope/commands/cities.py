"""Measure how well word vectors encode the distances between cities."""

from argparse import ArgumentParser, Namespace

from toposcope.cities.settings import CitiesSettings
from toposcope.commands.options import add_settings_options, settings_of

STATISTICS = {name: name for name in ("permutations", "replicates", "seed")}
_SHORTHANDS = STATISTICS | {
    "vectors": "vectors.source",
    "corpus": "vectors.corpus",
    "cities": "cities.file",
    "country": "cities.country",
    "top": "cities.count",
    "control": "cities.control",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--vectors", metavar="FILE|lsa|word2vec|regions", help="a file, or a kind to train")
    add("--from", dest="corpus", metavar="RUN_DIR", help="a corpus that `toposcope run` has mapped")
    add("--cities", metavar="FILE", help="your own list: name, and lat and lon or state")
    add("--country", metavar="CODE", help="take this country's largest cities, or the world's")
    add("--top", metavar="N", help="how many cities (default 100)")
    add("--control", metavar="NAME", help="frequency or population, for a partial Mantel test")
    add_analysis_options(parser)


def add_analysis_options(parser: ArgumentParser, permutations: str = "9,999") -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", required=True, help="a folder of its own, apart from any corpus's")
    add("--permutations", metavar="N", help=f"for each test (default {permutations})")
    add("--replicates", metavar="N", help="for the bootstrap (default 1,999)")
    add("--seed", metavar="N", help="the seed of both (default 0)")
    add_settings_options(parser)


def execute(arguments: Namespace) -> None:
    settings = settings_of(CitiesSettings, arguments, _SHORTHANDS)

    from toposcope.cities.analysis import analyse_cities
    from toposcope.cities.publishing import summary
    from toposcope.core.progress import Progress

    print(summary(analyse_cities(arguments.out, settings, Progress())))
