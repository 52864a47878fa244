"""Units of distance and points of the compass, old and new."""

import math
import re
from typing import NamedTuple

from toposcope import languages
from toposcope.languages.offsets.numbers import any_of


class Unit(NamedTuple):
    km: float
    doubt: float  # The share by which it varied from place to place.


_UNITS = {pattern: Unit(*size) for pattern, size in languages.table("units").items()}
UNIT = "(?:" + "|".join(_UNITS) + ")"


def read_unit(text: str) -> Unit:
    """What a match of `UNIT` stands for."""
    return next(unit for pattern, unit in _UNITS.items() if re.fullmatch(pattern, text))


_POINTS = {word: point for point in "nsew" for word in languages.words(f"compass.{point}")}
_POINT = any_of(_POINTS)
_SPELLED = rf"{_POINT}(?:[ -]{{0,2}}{_POINT}){{0,2}}{languages.pattern('compass.endings')}?"
_LETTERS = r"[nsew](?:\.? ?[nsew]){0,2}\b\.?"
_BY = rf"[ -](?:by|b\.)[ -](?:{_POINT}|[nsew]\b\.?)"
DIRECTION = rf"(?:{_SPELLED}|{_LETTERS})(?:{_BY})?"

_COMPASS = "n nne ne ene e ese se sse s ssw sw wsw w wnw nw nnw".split()
_BEARINGS = {name: 22.5 * at for at, name in enumerate(_COMPASS)}


def read_direction(text: str) -> tuple[float, float] | None:
    """The bearing of a match of `DIRECTION`, and the angle by which the truth may differ.

    >>> read_direction("north-west"), read_direction("s.s.e."), read_direction("north by east")
    ((315.0, 22.5), (157.5, 11.25), (11.25, 11.25))
    """
    main, *by = (_initials(part) for part in re.split(r"[ -](?:by|b\.)[ -]", text))
    if main not in _BEARINGS:
        return None
    bearing = _BEARINGS[main]
    if by:
        bearing += math.copysign(11.25, math.sin(math.radians(_BEARINGS[by[0]] - bearing)))
    return bearing % 360, 11.25 if by or len(main) == 3 else 22.5


def _initials(text: str) -> str:
    spelled = [_POINTS[point] for point in re.findall(_POINT, text)]
    return "".join(spelled or re.findall("[nsew]", text))
