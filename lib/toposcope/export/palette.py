"""The colours and classes that all the maps share.

Each scale runs from light to dark, so that its order holds in grey and for colour-blind readers.
"""

import numpy as np

from toposcope.core.arrays import Counts, Floats, Indices

LAND = ("#f9f3e0", "#f7e9c4", "#f4dba3", "#efc583", "#e6a863")
WATER = ("#e0ebf2", "#d9e7f0", "#d1e1ed", "#c5d9e9", "#b4cde4")
SHARE = ("#fbe7a2", "#fbb965", "#f0804e", "#cc4069", "#87217f", "#3b0f70")
ORDER = ("#f2a541", "#e5733f", "#c8445a", "#8f2a72", "#451a70")
# Okabe and Ito's colours, which colour-blind readers can tell apart.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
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


def value_breaks(values: Floats) -> list[float]:
    """As `count_breaks`, for counts or rates, and for the classes of `SHARE`.

    >>> value_breaks(np.array([0.01, 0.3, 9.0]))
    [0.03, 0.1, 0.3, 0.9, 3.0]
    """
    least = max(values.min(), values.max() / 1000)
    ideal = np.geomspace(least, values.max(), len(SHARE) + 1)[1:-1]
    return sorted(value for value in {float(f"{value:.1g}") for value in ideal} if value > least)


def count_steps(counts: Counts, largest: int = 1) -> Indices:
    """The class of each count, as a position in `LAND` or `WATER`."""
    return np.searchsorted(count_breaks(int(counts.max(initial=largest))), counts, "right")


def share_steps(shares: Floats) -> Indices:
    """The class of each share, as a position in `SHARE`."""
    return np.searchsorted(SHARE_BREAKS, shares, "right")
