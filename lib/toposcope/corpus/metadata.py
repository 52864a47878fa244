"""The user's own columns. Each value is kept as text with its type, so that a column can come, go
or change type between runs; the published column takes the type that holds all its values."""

import datetime
import decimal
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from toposcope.corpus.dates import parse_date

METADATA = pa.list_(pa.struct([(name, pa.string()) for name in ("name", "type", "value")]))

# What each value can be published as: its type, or for a date in text, `TYPE ORDER`.
KINDS = pa.list_(pa.struct([(name, pa.string()) for name in ("name", "type")]))

_EXACT_AS_DOUBLE = 2**53
_BLANKS = ("", "NA", "N/A", "n/a", "NaT", "null")  # In a column of dates, these are no value.


def encode_metadata(metadata: Mapping[str, Any]) -> list[tuple[str, str, str | None]]:
    """Each column's name, Spark type and value as text."""
    encoded = ((name, *_encode(value)) for name, value in metadata.items())
    return [(storable(name), kind, text and storable(text)) for name, kind, text in encoded]


def storable(text: str) -> str:
    """Half an emoji cannot be stored as UTF-8. Its stand-in keeps the offsets as they were."""
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            return re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text


def value_kinds(encoded: Iterable[tuple[str, str, str | None]]) -> list[tuple[str, str]]:
    """The `KINDS` of encoded values."""
    return [(name, _kind(kind, text)) for name, kind, text in encoded]


def _kind(kind: str, text: str | None) -> str:
    """The order is `dmy` or `mdy` where only that fits, `either` where it matters, or `any`."""
    if kind != "string" or text is None:
        return "nan" if (kind, text) == ("double", "NaN") else kind
    if text.strip() in _BLANKS:
        return "blank"
    dmy, mdy = parse_date(text, True), parse_date(text, False)
    if not dmy and not mdy:
        return kind
    order = "any" if dmy == mdy else "either" if dmy and mdy else "dmy" if dmy else "mdy"
    return f"{_encode(dmy or mdy)[0]} {order}"


def column_types(found: Iterable[tuple[str, str]]) -> dict[str, str]:
    """For the `KINDS` of all values, each name with the type that holds all of its own."""
    types: dict[str, set[str]] = {}
    for name, kind in sorted(found):
        types.setdefault(name, set()).add(kind)
    return {name: _date_type(kinds) or _common_type(kinds) for name, kinds in types.items()}


def _date_type(kinds: set[str]) -> str | None:
    """`TYPE ORDER` for a column of dates in text, if its values agree on how to read them."""
    parts = [kind.partition(" ") for kind in kinds - {"void", "blank"}]
    orders, common = {order for *_, order in parts}, _common_type({kind for kind, *_ in parts})
    shown = orders & {"dmy", "mdy"}
    is_clear = len(shown) == 1 or not (shown or "either" in orders)
    is_date = orders - {""} and common.startswith(("date", "timestamp"))
    return f"{common} {min(shown, default='dmy')}" if is_date and is_clear else None


def _common_type(kinds: set[str]) -> str:
    kinds = {"string" if " " in kind or kind == "blank" else kind for kind in kinds} - {"void"}
    kinds = kinds - {"nan"} or ({"double"} if kinds else kinds)  # pandas' missing whole number.
    if len(kinds) > 1 and all(kind.startswith("array") for kind in kinds):
        kinds = kinds - {"array<void>"}
    if kinds and kinds <= {"bigint", "long"}:
        return "bigint"
    if kinds == {"bigint", "double"}:
        return "double"
    if kinds == {"date", "timestamp_ntz"}:  # A spreadsheet's midnight is read as a date.
        return "timestamp_ntz"
    return kinds.pop().replace("void", "string") if len(kinds) == 1 else "string"


def _encode(value: Any) -> tuple[str, str | None]:
    match value:
        case None:
            return "void", None
        case str():
            return "string", value
        case bool():
            return "boolean", json.dumps(value)
        case int() if abs(value) < 2**63:
            # `long` is Spark's other name for `bigint`: here, one that a double would round.
            return "bigint" if abs(value) <= _EXACT_AS_DOUBLE else "long", str(value)
        case float():
            return "double", json.dumps(value)
        case decimal.Decimal() if value.is_finite() and value.as_tuple().exponent == 0:
            return _encode(int(value))
        case datetime.datetime():
            return "timestamp" if value.tzinfo else "timestamp_ntz", value.isoformat(" ")
        case datetime.date():
            return "date", value.isoformat()
        case bytes():
            return "string", value.hex()
        case list() | tuple() | dict():
            return _container_type(value), json.dumps(value, ensure_ascii=False, default=str)
    return "string", str(value)


def _container_type(value: Any) -> str:
    """A list of plain values stays a list. Anything deeper is kept as JSON text."""
    if isinstance(value, dict) or any(isinstance(item, list | tuple | dict) for item in value):
        return "string"
    kinds = {_encode(item)[0] for item in value} or {"void"}
    plain = len(kinds) == 1 and kinds <= {"string", "bigint", "double", "boolean", "void"}
    return f"array<{kinds.pop()}>" if plain else "string"
