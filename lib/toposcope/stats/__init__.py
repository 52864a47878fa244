"""Statistics on pairwise relations: arrays in, results out, and no Spark."""

from toposcope.stats.bidimensional import Bidimensional, bidimensional
from toposcope.stats.matrices import align
from toposcope.stats.permutation import Mantel, mantel, partial_mantel
from toposcope.stats.resampling import Bootstrap, bootstrap
from toposcope.stats.scaling import mds

__all__ = [
    "Bidimensional",
    "Bootstrap",
    "Mantel",
    "align",
    "bidimensional",
    "bootstrap",
    "mantel",
    "mds",
    "partial_mantel",
]
