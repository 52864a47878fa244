"""The tables about where names, passages and documents are."""

import pyarrow as pa

from toposcope.schema.table import FLAG, INT, LONG, REAL, TEXT, Table

_DOC_ID = ("doc_id", TEXT, "The document.")
_SPAN = (
    ("start_char", INT, "Where it starts in `documents.text`, in code points."),
    ("end_char", INT, "Where it ends, exclusive."),
)
_POINT = (
    ("lat", REAL, "Latitude in degrees."),
    ("lon", REAL, "Longitude in degrees."),
    ("cell", INT, "The cell that holds the point."),
)
_PLACE = (
    ("place_id", LONG, "The GeoNames id, or a negative number for a place from another source."),
    ("name", TEXT, "The place's name in the gazetteer."),
    ("kind", TEXT, "`town`, `country`, `state`, `county`, `sea`, `river`, `island` and so on."),
    ("country", TEXT, "The ISO 3166 code of its country, if it lies in one."),
)
_DIVISIONS = (
    ("admin1", TEXT, "The name of its state or province, if it lies in one."),
    ("admin2", TEXT, "The name of its county or district, if that is known."),
)
_SETTING = (
    ("place_id", LONG, "The place where it is set."),
    ("place", TEXT, "That place's name."),
    *_POINT,
)
_PASSAGE = ("passage", INT, "The number of the passage in its document, from 1.")
_SHARE = (("cell", INT, "The region."), ("share", REAL, "Its share. They add up to 1."))

MENTIONS = Table(
    "mentions",
    "One row for each place name in the text.",
    (
        _DOC_ID,
        *_SPAN,
        ("text", TEXT, "The name as it is written."),
        (
            "resolved_to",
            TEXT,
            "`place` (a gazetteer entry), `region` (no entry fits, but the text around it says "
            "roughly where: a guess) or `none` (no coordinates).",
        ),
        *_PLACE,
        *_DIVISIONS,
        *_POINT,
        ("confidence", REAL, "The probability that the point is within 161 km of the true one."),
        (
            "radius_km",
            REAL,
            "How far the place extends. For a guess, its uncertainty: about two in three places "
            "lie within this distance of the point.",
        ),
        ("demonym", FLAG, "Whether it is a word such as Kenyan and not a name such as Kenya."),
        ("listed", FLAG, "Whether it stands in an index or table of contents, and is no visit."),
        ("page", TEXT, "The printed page, where the source marks pages."),
        _PASSAGE,
    ),
    has_points=True,
)
RUNNERS_UP = Table(
    "runners_up",
    "Up to three other candidates for each mention, where they have a chance of 1% or more.",
    (
        _DOC_ID,
        *_SPAN,
        ("rank", INT, "1 for the likeliest."),
        *_PLACE,
        *_POINT,
        ("probability", REAL, "The model's probability that this is the place."),
    ),
)
DOUBTFUL_NAMES = Table(
    "doubtful_names",
    "The names whose answers are likeliest to mislead, the most worth correcting first.",
    (
        ("rank", INT, "From 1."),
        ("name", TEXT, "The name as it is most often written."),
        ("mentions", LONG, "How many of its mentions are in doubt."),
        ("documents", LONG, "In how many documents."),
        ("resolved_to", TEXT, "Its commonest kind of answer."),
        ("place_id", LONG, "The commonest answer's place, if it is one."),
        ("place", TEXT, "That place's name."),
        ("lat", REAL, "The commonest answer's latitude."),
        ("lon", REAL, "Its longitude."),
        ("confidence", REAL, "The mean confidence of these mentions."),
        ("doc_id", TEXT, "The document in which it does most damage."),
        ("damage", REAL, "About how many wrong or missing points a correction would mend."),
        ("start_char", INT, "Where its most doubtful mention in that document starts."),
        ("context", TEXT, "A line of text around that mention."),
    ),
)
PASSAGES = Table(
    "passages",
    "The stretches of a few hundred words that each document is cut into, and where each is set.",
    (
        _DOC_ID,
        *_SPAN,
        *_SETTING,
        _PASSAGE,
        ("chapter", TEXT, "The heading of its chapter, if it is in one."),
        ("confidence", REAL, "The probability that it is set within 161 km of that point."),
    ),
    has_points=True,
)
STOPS = Table(
    "stops",
    "Where the traveller is, in the order of the text. A document that is no journey has none.",
    (
        _DOC_ID,
        ("stop", INT, "Its number in the document, from 1."),
        *_PLACE[:2],
        *_POINT[:2],
        ("start_char", INT, "Where the sentence starts that shows the traveller there."),
        _SPAN[1],
        _PASSAGE,
        ("passages", INT, "How many passages it is from there to the next stop."),
        ("confidence", REAL, "How likely one of its mentions is to show the traveller there."),
    ),
    has_points=True,
)
PLACES = Table(
    "places",
    "One row for each gazetteer entry that a mention is resolved to.",
    (
        *_PLACE,
        *_DIVISIONS,
        *_POINT,
        ("radius_km", REAL, "How far it extends."),
        ("mentions", LONG, "How often it is named, apart from demonyms and index entries."),
        ("documents", LONG, "In how many documents."),
        ("demonyms", LONG, "How often a word such as Kenyan stands for it, outside an index."),
        ("names", pa.list_(TEXT), "Its names as the corpus writes them, the commonest first."),
    ),
    has_points=True,
)
PASSAGE_REGIONS = Table(
    "passage_regions", "Each passage's distribution over regions.", (_DOC_ID, _SPAN[0], *_SHARE)
)
DOCUMENT_REGIONS = Table(
    "document_regions", "Each document's distribution over regions.", (_DOC_ID, *_SHARE)
)
TRACE = Table(
    "trace",
    "The sampler's progress.",
    (
        ("round", INT, "The round of AD-LDA, from 0."),
        ("sweep", INT, "The sweeps done by its end."),
        ("log_likelihood", REAL, "log p(words, topics) at its end."),
    ),
)
DOCUMENT_LOCATIONS = Table("document_locations", "A part of `documents`.", (_DOC_ID, *_SETTING))

TABLES = (
    MENTIONS,
    RUNNERS_UP,
    DOUBTFUL_NAMES,
    PLACES,
    PASSAGES,
    STOPS,
    PASSAGE_REGIONS,
    DOCUMENT_REGIONS,
    TRACE,
)
