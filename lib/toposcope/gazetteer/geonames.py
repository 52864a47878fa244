"""GeoNames dumps as they are downloaded: zipped or not, with or without alternate names."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from toposcope.gazetteer.entries import Match, kinds_of, named_entries
from toposcope.gazetteer.obscurity import obscurity_of

AIRPORT_CODE = r"^[A-Z]{3}$"

_PLACE_FIELDS = (
    "place_id name ascii_name aliases lat lon feature_class feature_code country other_countries "
    "admin1 admin2 admin3 admin4 population elevation dem timezone modified"
).split()
_PLACE_TYPES = dict.fromkeys(_PLACE_FIELDS, pa.string()) | {
    "place_id": pa.int64(),
    "lat": pa.float64(),
    "lon": pa.float64(),
    "population": pa.int64(),
}
# Rows of the alternate names file that hold codes and links in place of names.
_NOT_LANGUAGES = pa.array("link wkdt post iata icao faac tcid unlc".split())
_BLOCK_BYTES = 8 << 20
_DUMPED = 1  # In nats. A dump's village is no likelier than one of the embedded millions.


def holds_places(first_line: bytes) -> bool:
    fields = first_line.split(b"\t")
    return len(fields) == len(_PLACE_FIELDS) and fields[0].isdigit()


def holds_alternate_names(first_line: bytes) -> bool:
    fields = first_line.split(b"\t")
    return len(fields) in (8, 10) and fields[0].isdigit() and fields[1].isdigit()


def read_places(stream: BinaryIO) -> Iterator[pa.Table]:
    """The places of a dump, as `NAMED_ENTRY` rows. A block of the file is in memory at a time."""
    for block in _blocks(stream, _PLACE_TYPES):
        lists = pc.split_pattern(block["aliases"], ",")
        aliases, owners = pc.list_flatten(lists), pc.list_parent_indices(lists)
        wanted = pc.invert(pc.match_substring_regex(aliases, AIRPORT_CODE))
        aliases, owners = aliases.filter(wanted), owners.filter(wanted).to_numpy()
        codes = block["feature_code"]
        places = pa.table(block).append_column("kind", kinds_of(codes, block["feature_class"]))
        obscurity = obscurity_of(codes, block["population"])
        places = places.append_column("obscurity", [obscurity + _DUMPED * (obscurity > 0)])
        places = places.append_column("fame", pc.list_value_length(lists))
        rows = np.arange(len(block))
        yield named_entries(places, rows, block["name"], Match.PRIMARY)
        respelt = pc.not_equal(block["name"], block["ascii_name"])
        plain = block["ascii_name"].filter(respelt)
        yield named_entries(places, rows[np.asarray(respelt)], plain, Match.PRIMARY)
        yield named_entries(places, owners, aliases, Match.ALIAS)


def read_alternate_names(stream: BinaryIO, fields: int) -> Iterator[pa.Table]:
    """The `place_id` and `name` of each name in `alternateNames.txt` or its second version."""
    columns = ["id", "place_id", "language", "name", *map(str, range(fields - 4))]
    for block in _blocks(stream, dict.fromkeys(columns, pa.string()) | {"place_id": pa.int64()}):
        names = block.filter(pc.invert(pc.is_in(block["language"], _NOT_LANGUAGES)))
        yield pa.table(names).select(["place_id", "name"])


def _blocks(stream: BinaryIO, types: dict[str, pa.DataType]) -> Iterator[pa.RecordBatch]:
    # A dump has no quoting, and no text in it means null: NA is Namibia.
    yield from csv.open_csv(
        stream,
        csv.ReadOptions(column_names=list(types), block_size=_BLOCK_BYTES, use_threads=False),
        csv.ParseOptions(delimiter="\t", quote_char=False),
        csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=False),
    )
