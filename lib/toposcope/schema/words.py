"""The tables about regions and their words."""

import pyarrow as pa

from toposcope.schema.table import FLAG, INT, LONG, REAL, TEXT, Table

_CELL = (
    ("cell", INT, "The region's cell."),
    ("lat", REAL, "The latitude of the cell's middle."),
    ("lon", REAL, "The longitude of the cell's middle."),
)
_WORD = ("word", TEXT, "The word or place name, in lower case.")
_RANK = ("rank", INT, "Its place in the region's list, from 1.")

REGIONS = Table(
    "regions",
    "One row for each cell that a name in the corpus may lie in, as GeoParquet.",
    (
        *_CELL,
        ("label", TEXT, "Its best-known place and that place's country, or else its coordinates."),
        ("tokens", REAL, "The uses of all words in it; 0 if no passage is set there."),
        ("geometry", pa.binary(), "Its square, as WKB."),
    ),
)
WORDS = Table(
    "words",
    "One row for each word, and each place name of several words. Function words have none.",
    (
        _WORD,
        ("count", LONG, "How often it occurs."),
        ("passages", LONG, "In how many passages."),
        ("documents", LONG, "In how many documents."),
        ("is_name", FLAG, "Whether it is mostly a place name, a part of one, or a demonym."),
        ("geographic", REAL, "From 0 (used everywhere, or seldom) to 1 (often, near its peak)."),
        ("cell", INT, "Its peak: the cell with its highest `p_region`."),
        *_CELL[1:],
    ),
)
WORD_REGIONS = Table(
    "word_regions",
    "One row for each word and region in which it is used.",
    (
        _WORD,
        *_CELL,
        ("tokens", REAL, "Its uses there. A passage that has it shares one use among its regions."),
        ("p_word", REAL, "The probability of the word, given the region, smoothed by the corpus."),
        ("p_region", REAL, "The probability of the region, given the word. They add up to 1."),
        ("p_shrunk", REAL, "`p_region` shrunk towards the corpus, so that a rare word is faint."),
    ),
)
REGION_WORDS = Table(
    "region_words",
    "Up to 50 distinctive words for each region.",
    (_CELL[0], _RANK, _WORD, ("score", REAL, "How distinctive it is there.")),
)
SIMILAR_REGIONS = Table(
    "similar_regions",
    "For each region, up to 10 others whose distinctive words are most like its own.",
    (
        _CELL[0],
        _RANK,
        ("other_cell", INT, "The other region's cell."),
        ("divergence", REAL, "The Jensen-Shannon divergence in bits, from 0 (alike) to 1."),
    ),
)
PLACE_REGIONS = Table(
    "place_regions",
    "The regions of each of `places`: its own cell, or every cell that an area touches.",
    (
        ("place_id", LONG, "The place."),
        _CELL[0],
        ("inside", FLAG, "False if an area touches the cell but does not hold its middle."),
    ),
)
EXPRESSIONS = Table(
    "expressions",
    'One row for each location that is given by way of others, as in "60 miles east of Austin".',
    (
        ("doc_id", TEXT, "The document."),
        ("start_char", INT, "Where it starts in `documents.text`, in code points."),
        ("end_char", INT, "Where it ends, exclusive."),
        ("text", TEXT, "The expression as it is written."),
        ("relation", TEXT, "`offset`, `distance` (with no bearing), `between` or `halfway`."),
        ("place_id", LONG, "The place that it starts from, if the gazetteer has it."),
        ("other_place_id", LONG, "The second place of `between` and `halfway`."),
        ("distance_km", REAL, "The distance that it states."),
        ("bearing", REAL, "The direction that it states, in degrees clockwise from north."),
        ("lat", REAL, "The latitude of the point that it leads to."),
        ("lon", REAL, "The longitude of that point."),
        ("cell", INT, "The cell that holds the point."),
        ("radius_km", REAL, "How far from the point the place that is meant may lie."),
    ),
)
TABLES = (REGIONS, WORDS, WORD_REGIONS, REGION_WORDS, SIMILAR_REGIONS, PLACE_REGIONS, EXPRESSIONS)
