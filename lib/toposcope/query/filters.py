"""The one set of filters, as a user gives it."""

import math
from dataclasses import dataclass
from pathlib import Path

from toposcope.core.errors import InputError


@dataclass(frozen=True)
class Filters:
    """Which mentions a question is about. A mention must pass every filter that is given.

    Parameters
    ----------
    where : str
        A SQL condition on the columns of `mentions` and `documents`.
    near : str or (float, float)
        A place's name, or a latitude and a longitude. It needs `km`.
    km : float
        How far from `near`.
    within : str or Path
        A GeoJSON file of polygons.
    demonyms, listed, guesses : bool
        Also take words such as "Kenyan", the entries of indexes, or names that no gazetteer has.

    Examples
    --------
    >>> bool(Filters()), bool(Filters(near="Wichita", km=50))
    (False, True)
    """

    where: str = ""
    near: str | tuple[float, float] | None = None
    km: float | None = None
    within: str | Path | None = None
    demonyms: bool = False
    listed: bool = False
    guesses: bool = False

    def __post_init__(self) -> None:
        if (self.near is None) != (self.km is None):
            raise InputError("near and km go together, as in --near Wichita --km 50")
        if self.km is not None and not 0 <= self.km < math.inf:
            raise InputError(f"km must be a distance of 0 or more, not {self.km}")

    def __bool__(self) -> bool:
        return self != NO_FILTERS


NO_FILTERS = Filters()
