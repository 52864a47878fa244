"""Sharing out work of known sizes."""

import heapq
from collections.abc import Sequence


def pack_evenly(sizes: Sequence[int], most: int) -> list[list[int]]:
    """The positions of `sizes` in at most `most` groups of about equal sums, none of them empty."""
    groups: list[list[int]] = [[] for _ in range(min(most, len(sizes)))]
    loads = [(0, 0, group) for group in range(len(groups))]
    for position in sorted(range(len(sizes)), key=lambda position: -sizes[position]):
        load, members, group = loads[0]
        groups[group].append(position)
        heapq.heapreplace(loads, (load + sizes[position], members + 1, group))
    return [sorted(group) for group in groups]
