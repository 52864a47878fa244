"""Units of distance and points of the compass, old and new."""

import math
import re
from typing import NamedTuple

from toposcope.words.expressions.numbers import any_of


class Unit(NamedTuple):
    km: float
    doubt: float  # The share by which it varied from place to place.


_UNITS = {
    r"(?:nautical|geographical|sea)[ -]miles?|seemeilen?|nmi?": Unit(1.852, 0),
    r"german miles?": Unit(7.42, 0),
    r"swedish miles?": Unit(10.69, 0),
    r"(?:norwegian|norsk) miles?": Unit(11.3, 0),
    r"(?:english |statute |land )?(?:miles?|mi)|milhas?|englischen? meilen?": Unit(1.609344, 0),
    r"(?:geographischen? |deutschen? )?meilen?": Unit(7.42, 0.2),
    r"kilomet(?:er|re|ern)s?|kms?|(?:quil|kil)[oôó]metros?": Unit(1, 0),
    r"met(?:er|re|ro|ern)s?": Unit(0.001, 0),
    r"yards?|yds": Unit(0.0009144, 0),
    r"rods?": Unit(0.005029, 0),
    r"furlongs?": Unit(0.201168, 0),
    r"(?:marine|nautical|sea) leagues?": Unit(5.556, 0),
    r"(?:spanish |french )?leagues?|lieues?": Unit(4.828, 0.15),
    r"l[eé]g[uo]as?": Unit(5.556, 0.2),
    r"[vw]erst(?:s|es|en?)?": Unit(1.0668, 0),
    r"li": Unit(0.55, 0.2),
    r"ri": Unit(3.927, 0),
    r"farsa[kc]hs?|parasangs?|fursungs?": Unit(6, 0.15),
    r"[kc]oss?": Unit(3.2, 0.25),
    r"stadia|stades": Unit(0.185, 0.1),
    r"degrees?": Unit(111.2, 0.1),
    r"day(?:s'?|'s)? (?:journey|march|ride|walk|travel)|tagereisen?|marches": Unit(30, 0.5),
    r"day(?:s'?|'s)? sail": Unit(150, 0.6),
    r"hour(?:s'?|'s)? (?:journey|march|walk)|wegstunden?": Unit(4.5, 0.3),
    r"hour(?:s'?|'s)? ride": Unit(8, 0.5),
    r"hour(?:s'?|'s)? drive": Unit(60, 0.8),
}
UNIT = "(?:" + "|".join(_UNITS) + ")"


def read_unit(text: str) -> Unit:
    """What a match of `UNIT` stands for."""
    return next(unit for pattern, unit in _UNITS.items() if re.fullmatch(pattern, text))


_POINTS = (
    dict.fromkeys(("north", "nor'", "nord", "nörd", "norte", "nor"), "n")
    | dict.fromkeys(("south", "sou'", "süd", "sul", "sud"), "s")
    | dict.fromkeys(("east", "ost", "öst", "leste", "este", "deste", "nascente"), "e")
    | dict.fromkeys(("west", "oeste", "poente"), "w")
)
_POINT = any_of(_POINTS)
_SPELLED = rf"{_POINT}(?:[ -]{{0,2}}{_POINT}){{0,2}}(?:wards?|erly|lich|en)?"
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
