"""The colours and classes that all the maps share.

Each scale runs from light to dark, so that its order holds in grey and for colour-blind readers.
"""

import numpy as np

from toposcope.ragged import Array

LAND = ("#f8f0d8", "#f6e2b0", "#f2cc87", "#eaae62", "#dc8a45")
WATER = ("#dde9f0", "#d4e3ee", "#c8dbea", "#b9d1e5", "#a5c3de")
SHARE = ("#fbe7a2", "#fbb965", "#f0804e", "#cc4069", "#87217f", "#3b0f70")
ORDER = ("#f2a541", "#e5733f", "#c8445a", "#8f2a72", "#451a70")
DOT, ROUTE = "#27457a", "#a4243b"
SEA, GROUND, BORDER, INK = "#e6eff4", "#fbfaf6", "#b3ab9a", "#22262e"

WATERS = ("sea", "lake", "river")
SHARE_BREAKS = (0.002, 0.005, 0.015, 0.05, 0.15)


def count_breaks(largest: int) -> list[int]:
    """The least count of each class but the first: round numbers, evenly spaced in their logs.

    >>> count_breaks(6469), count_breaks(3)
    ([20, 100, 400, 2000], [2, 3])
    """
    ideal = np.geomspace(largest**0.2, largest, len(LAND) + 1)[1:-1]
    unit = 10 ** np.floor(np.log10(ideal))
    return sorted({int(count) for count in np.round(ideal / unit) * unit} - {1})


def count_steps(counts: Array) -> Array:
    """The class of each count, as a position in `LAND` or `WATER`."""
    return np.searchsorted(count_breaks(counts.max(initial=1)), counts, "right")


def share_steps(shares: Array) -> Array:
    """The class of each share, as a position in `SHARE`."""
    return np.searchsorted(SHARE_BREAKS, shares, "right")
