"""What the model says about words and regions.

Each function takes a published run, or its folder, and needs no JVM. `docs/words.md` explains them.
"""

from toposcope.words.centres import centre
from toposcope.words.database import sql
from toposcope.words.locating import locate
from toposcope.words.places import PlaceReport, place
from toposcope.words.reports import WordReport, word
from toposcope.words.similarity import Vectors, similar, vectors

__all__ = [
    "PlaceReport",
    "Vectors",
    "WordReport",
    "centre",
    "locate",
    "place",
    "similar",
    "sql",
    "vectors",
    "word",
]
