"""Numbers and coordinates as people type them."""

import math
import re
import unicodedata
from collections.abc import Iterable

_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'", "′": "'", "´": "'", "”": '"', "″": '"'})
_SIGNS |= str.maketrans({"º": "°", "˚": "°"})
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
# For each decimal mark, a number whose thousands may be grouped by any one other sign.
# No program groups them before an exponent.
_NUMBERS = {
    mark: re.compile(
        rf"[+-]?(?:\d*|(?!.*[eE])[1-9]\d{{0,2}}([{other} '])(?:\d{{2,3}}\1)*\d{{3}})"
        rf"(?:[{mark}]\d*)?(?:[eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_PART = r"(\d+(?:[.,]\d+)?)"
_SEXAGESIMAL = re.compile(
    rf"([+-]?) ?{_PART}(?: ?(?:°|deg|d)|(?=[ :/]|$))"
    rf"(?:[ :/]?{_PART}(?: ?['m]|(?=[ :/]|$))(?:[ :/]?{_PART} ?(?:\"|'')?)?)?",
    re.IGNORECASE,
)
_HEMISPHERE = re.compile(r"([a-z]+)\.? ?(.*)|(.*?)[ /]?((?<![a-z])[a-z]+)\.?", re.IGNORECASE)
_DIRECTIONS = {
    "lat": {"n": 1, "north": 1, "s": -1, "south": -1},
    "lon": {"e": 1, "east": 1, "w": -1, "west": -1},  # Not O, which is Ost as well as Oeste.
}
_LONGEST = 64


def parse_number(text: str, decimal_mark: str | None) -> float:
    """A finite number. `decimal_mark` decides for `1,234` and `1.234`, which need it.

    >>> [parse_number(text, ",") for text in ("1 234,5", "1,234.5", "1.234", "−3")]
    [1234.5, 1234.5, 1234.0, -3.0]
    """
    text = _plain(text)
    readings = _readings(text)
    if not readings:
        raise ValueError("is not a number")
    if not _AMBIGUOUS.fullmatch(text):
        return readings.popitem()[1]
    if decimal_mark is None:
        raise ValueError(f"could mean {min(readings.values())} or {max(readings.values()):.0f}")
    return readings[decimal_mark]


def is_number(text: str) -> bool:
    return bool(_readings(_plain(text)))


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that these cells prove. `12,5` and `1.234.567` both prove a comma."""
    found = (_readings(_plain(text)) for text in texts if "," in text or "." in text)
    return {mark for readings in found if len(readings) == 1 for mark in readings}


def parse_degrees(text: str, axis: str) -> float:
    """A latitude (`axis` is `lat`) or a longitude, in decimal degrees or with minutes and seconds.

    >>> [parse_degrees(text, "lat") for text in ("-12,5", "12.5 S", "S 12° 30′", "12/30/0/S")]
    [-12.5, -12.5, -12.5, -12.5]
    """
    text, direction = _plain(text), 0
    if named := _HEMISPHERE.fullmatch(text):
        text, word = named[2] or named[3] or "", (named[1] or named[4]).lower()
        if word not in _DIRECTIONS[axis] and word not in ("deg", "degrees"):
            raise ValueError(_not_degrees(axis))
        direction = _DIRECTIONS[axis].get(word, 0)
    degrees = _degrees(text, axis)
    if direction and text.startswith("-"):
        raise ValueError("has both a minus sign and a hemisphere")
    return degrees * (direction or 1)


def _degrees(text: str, axis: str) -> float:
    if re.fullmatch(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?", text):
        return float(text.replace(",", "."))
    found = _SEXAGESIMAL.fullmatch(text)
    parts = [float(part.replace(",", ".")) for part in found.groups()[1:] if part] if found else []
    if not found or any(part >= 60 for part in parts[1:]) or any(part % 1 for part in parts[:-1]):
        raise ValueError(_not_degrees(axis))
    degrees = sum(part / 60**position for position, part in enumerate(parts))
    return -degrees if found[1] == "-" else degrees


def _not_degrees(axis: str) -> str:
    kind, example = ("latitude", "12° 30′ S") if axis == "lat" else ("longitude", "12° 30′ W")
    return f"is not a {kind} such as -12.5 or {example}"


def _plain(text: str) -> str:
    if len(text) > _LONGEST:
        return ""
    return " ".join(unicodedata.normalize("NFKC", text.translate(_SIGNS)).split())


def _readings(text: str) -> dict[str, float]:
    """What the text means with each decimal mark that makes a number of it."""
    readings = {}
    for mark, pattern in _NUMBERS.items():
        if (found := pattern.fullmatch(text)) and re.match(r"[^eE]*\d", text):
            value = float(text.replace(found[1] or " ", "").replace(mark, "."))
            if math.isfinite(value):
                readings[mark] = value
    return readings
