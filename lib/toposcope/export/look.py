"""What a user chooses about a figure."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pyarrow as pa

from toposcope.core.errors import InputError

type Extent = str | Sequence[float]


@dataclass(frozen=True)
class Look:
    """`extent` is west, south, east and north in degrees. `panels` has each group's rows."""

    title: str | None = None
    extent: Extent | None = None
    panels: Mapping[str, pa.Table] | None = None


def edges_of(extent: Extent) -> tuple[float, float, float, float]:
    """An extent's four numbers. Where it crosses the antimeridian, east is over 180.

    >>> edges_of("170, -25, -170, -10")
    (170.0, -25.0, 190.0, -10.0)
    """
    problem = InputError(f"an extent is west,south,east,north, as in 128,30,146,46; not {extent!r}")
    try:
        numbers = re.split(r"[,;\s]+", extent.strip()) if isinstance(extent, str) else extent
        west, south, east, north = map(float, numbers)
    except TypeError, ValueError:
        raise problem from None
    east += 360 * (east < west)
    if not (-90 <= south < north <= 90 and -360 <= west < east <= west + 360 <= 720):
        raise problem
    return west, south, east, north
