"""Test whether any two pairwise relations go together, as `cities` does for its two."""

from argparse import ArgumentParser, Namespace

from toposcope.cities.settings import CompareSettings
from toposcope.commands.cities import STATISTICS, add_analysis_options
from toposcope.commands.options import settings_of

_SHORTHANDS = STATISTICS | {name: name for name in ("x_metric", "y_metric", "log_y")}
_METRICS = "standardised (default), euclidean, cosine, correlation, cityblock or braycurtis"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("x", metavar="X", help="a labelled matrix or a table of features: CSV, xlsx or Parquet")
    add("y", metavar="Y", help="the same for the relation to predict; rows are matched by id")
    add("--control", metavar="FILE", help="a third relation, for a partial Mantel test")
    add("--x-metric", metavar="NAME", help=f"the distance between X's features: {_METRICS}")
    add("--y-metric", metavar="NAME", help="the same for Y")
    add("--log-y", action="store_true", default=None, help="take the logarithm of Y's distances")
    add_analysis_options(parser)


def execute(arguments: Namespace) -> None:
    settings = settings_of(CompareSettings, arguments, _SHORTHANDS)

    from toposcope.cities.publishing import summary
    from toposcope.cities.relations import compare_files
    from toposcope.core.progress import Progress

    files = [arguments.x, arguments.y, *filter(None, [arguments.control])]
    print(summary(compare_files(files, arguments.out, settings, Progress())))
