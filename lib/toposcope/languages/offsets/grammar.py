"""Reading the words before a place name, and between two of them."""

import re
from typing import NamedTuple

from toposcope import languages
from toposcope.languages.offsets.measures import DIRECTION, UNIT, read_direction, read_unit
from toposcope.languages.offsets.numbers import NUMBER, read_range

LOOK_BACK = 130  # In characters.


class Offset(NamedTuple):
    """A distance from a place, with a bearing where the text gives one."""

    start: int
    km: float
    doubt_km: float
    bearing: float | None
    doubt_degrees: float


class Between(NamedTuple):
    start: int
    halfway: bool
    spatial: bool  # Whether the words before it make sure that a location is meant.


def _any(key: str) -> str:
    return languages.pattern(f"offsets.{key}")


_ARTICLE = f"(?:{_any('articles')} )?(?:{_any('descriptions')} )?"
_OFFSET = re.compile(
    rf"(?<![\w.,/])(?P<number>(?:between )?{NUMBER})[ -]?(?:odd |long |short |good )?"
    rf"(?P<unit>{UNIT})\b(?:(?:(?<=mi)|(?<=km)|(?<=kms)|(?<=yds))\.)?"
    rf"(?P<more> and (?:a |one[ -]|three[ -])(?:half|quarters?)| or two)?(?: \([^()]{{1,25}}\))?,?"
    rf"(?: {_any('fillers')}){{0,2}},? "
    rf"(?:(?:{_any('towards')} )?(?P<direction>{DIRECTION})(?: direction)?,? {_any('of')}"
    rf"|{_any('from')}) {_ARTICLE}$"
)
_HAS_UNIT = re.compile(rf"(?<![^\W\d]){UNIT}\b")
_LINKS = frozenset(languages.words("offsets.links"))

_BETWEEN = re.compile(
    rf"\b(?:(?P<half>{_any('halfway')}) (?:from|{_any('between')})|{_any('between')}) {_ARTICLE}$"
)
_AND = re.compile(rf",? (?:&|to|{languages.pattern('numbers.and')}) {_ARTICLE}")
_ABSTRACT = re.compile(rf"\b{_any('abstract')}(?:s|e|y|ies|ry|ship|ing|d)?(?: \w+){{0,2}} $")
_SPATIAL = re.compile(rf"\b{_any('spatial')} $")
_PLAIN = str.maketrans({"’": "'", "İ": "i", "‐": "-", "‑": "-"})
_GAP = re.compile(r"[\s_]+")


def plain(text: str) -> str:
    """Text as the patterns expect it: in lower case, with one space for each gap."""
    return _GAP.sub(" ", text).translate(_PLAIN).lower()


def _position(written: str, start: int) -> int:
    """Where a position in `plain(written)` is in `written`."""
    for gap in _GAP.finditer(written):
        if gap.start() >= start:
            break
        start += len(gap[0]) - 1
    return start


def read_offset(before: str, language: str) -> Offset | None:
    """The distance that ends the text before a place name, if one does."""
    if _LINKS.isdisjoint(before[-36:].lower().replace("_", " ").split()):
        return None
    text = plain(before)
    found = _OFFSET.search(text) if _HAS_UNIT.search(text) else None
    while found:  # The longest number may be too long, as in "in 1850 20 miles from".
        if offset := _offset(found, language):
            return offset._replace(start=_position(before, found.start()))
        found = _OFFSET.search(text, found.start() + 1)
    return None


def _offset(found: re.Match[str], language: str) -> Offset | None:
    number = "one" if found["number"] in ("a", "an") else found["number"]
    if number.startswith("between "):
        number = number.removeprefix("between ").replace(" and ", " to ", 1)
    amount = read_range(number + (found["more"] or ""), language)
    direction = read_direction(found["direction"]) if found["direction"] else (None, 180.0)
    if not amount or not direction:
        return None
    unit, middle = read_unit(found["unit"]), sum(amount) / 2
    doubt = amount[1] - middle + unit.doubt * middle
    return Offset(0, middle * unit.km, doubt * unit.km, *direction)


def read_between(before: str, joint: str) -> Between | None:
    """The "between" before a place name that `joint` ties to a second one."""
    if not _AND.fullmatch(plain(joint)):
        return None
    text = plain(before)
    found = _BETWEEN.search(text)
    if not found or (not found["half"] and _ABSTRACT.search(text, 0, found.start())):
        return None
    spatial = found["half"] or _SPATIAL.search(text, 0, found.start())
    return Between(_position(before, found.start()), bool(found["half"]), bool(spatial))
