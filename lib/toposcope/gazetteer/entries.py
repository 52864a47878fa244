"""What every gazetteer is turned into: entries, and the names that lead to them."""

import hashlib
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Indices
from toposcope.gazetteer.keys import name_keys

ENTRY = pa.schema(
    [
        ("place_id", pa.int64()),
        ("name", pa.string()),
        ("lat", pa.float64()),
        ("lon", pa.float64()),
        ("kind", pa.string()),
        ("feature_code", pa.string()),
        ("country", pa.string()),
        ("admin1", pa.string()),
        ("admin2", pa.string()),
        ("population", pa.int64()),
        ("fame", pa.int32()),  # How many names the entry has, in all languages.
        ("radius_km", pa.float32()),  # 0 where no source measures it.
        ("obscurity", pa.float32()),  # In nats: 0 for a known place, more for a minor one.
    ]
)
NAMED_ENTRY = pa.schema([("key", pa.string()), ("match", pa.int8()), *ENTRY])

OWN_FEATURE_CODE = "OWN"  # An entry of a scholar's own gazetteer or corrections.

# A place belongs to the first kind with its GeoNames feature class and a prefix of its code.
_KINDS = {
    "town": ("P", ("PPL", "STLMT")),
    "country": ("A", ("PCL", "TERR")),
    "state": ("A", ("ADM1",)),
    "county": ("A", ("ADM2",)),
    "district": ("A", ("ADM",)),
    "continent": ("L", ("CONT",)),
    "sea": ("H", ("SEA", "OCN", "GULF", "BAY", "STRT", "SD", "CHN", "FJD", "INLT")),
    "river": ("H", ("STM", "CNL", "WAD")),
    "lake": ("H", ("LK", "RSV", "LGN")),
    "mountain": ("T", ("MT", "PK", "VLC", "HLL")),
    "island": ("T", ("ISL", "ATOL")),
    "region": ("LT", ("RGN", "AREA", "DSRT", "PLAT", "PLN", "PEN", "CST", "VAL", "DLTA", "ISTH")),
}


class Match(IntEnum):
    """How a name belongs to an entry, the strongest way first."""

    PRIMARY = 0
    USUAL = 1  # Another well-known name: Persia, Bombay, Deutschland.
    DEMONYM = 2
    ABBREVIATION = 3
    SHORT = 4  # The name without its generic word: "Cook" for Cook County.
    ALIAS = 5


def kind_of(feature_code: str, feature_class: str = "") -> str:
    """The plain word for a GeoNames feature code. Its class tells a castle from a coast.

    >>> kind_of("CST", "L"), kind_of("CSTL", "S")
    ('region', 'other')
    """
    for kind, (classes, prefixes) in _KINDS.items():
        if feature_class in classes and feature_code.startswith(prefixes):
            return kind
    return "other"


def kinds_of(feature_codes: pa.Array, feature_classes: pa.Array) -> pa.Array:
    """`kind_of` for many places."""
    features = pc.binary_join_element_wise(feature_codes, feature_classes, "\t").dictionary_encode()
    pairs = (feature.split("\t") for feature in features.dictionary.to_pylist())
    return pa.array([kind_of(*pair) for pair in pairs], pa.string()).take(features.indices)


def own_id(*identity: object) -> int:
    """A stable id for a place that GeoNames has none for: negative, and exact as a float."""
    digest = hashlib.blake2b("|".join(map(str, identity)).encode(), digest_size=6).digest()
    return -1 - int.from_bytes(digest, "big")


def named_entries(places: pa.Table, rows: Indices, names: pa.Array, match: Match) -> pa.Table:
    """`NAMED_ENTRY` rows that give `names[i]` to `places[rows[i]]`. Missing columns are blank."""
    keys = name_keys(names)
    columns = [keys, pa.array(np.full(len(keys), match, np.int8))]
    for field in ENTRY:
        blank = pa.scalar("" if field.type == pa.string() else 0, field.type)
        if field.name in places.column_names:
            columns.append(places[field.name].take(rows).cast(field.type).fill_null(blank))
        else:
            columns.append(pa.repeat(blank, len(keys)))
    return pa.table(columns, schema=NAMED_ENTRY).filter(pc.not_equal(keys, ""))
