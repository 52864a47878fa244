"""The tables about regions and their words."""

import pyarrow as pa

from toposcope.store.schema import INT, REAL, TEXT, Table

_CELL = (
    ("cell", INT, "The region's cell."),
    ("lat", REAL, "The latitude of the cell's middle."),
    ("lon", REAL, "The longitude of the cell's middle."),
)
REGIONS = Table(
    "regions",
    "One row for each cell that the corpus has evidence for, as GeoParquet.",
    (
        *_CELL,
        ("label", TEXT, "The name of its most mentioned place, or else its coordinates."),
        ("tokens", REAL, "How many tokens it has, averaged over the samples."),
        ("geometry", pa.binary(), "Its square, as WKB."),
    ),
)
WORD_REGIONS = Table(
    "word_regions",
    "One row for each word and region that the sampler put together.",
    (
        ("word", TEXT, "The word or place name, in lower case."),
        *_CELL,
        ("tokens", REAL, "How many of the word's tokens it has, averaged over the samples."),
        ("p_word", REAL, "The probability of the word, given the region."),
        ("p_region", REAL, "The probability of the region, given the word."),
    ),
)
TABLES = (REGIONS, WORD_REGIONS)
