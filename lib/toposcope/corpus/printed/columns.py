"""A page's lines in reading order, as paragraphs."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from toposcope.corpus.printed.pages import Block

_PROSE = 18  # The characters in a line of the narrowest column. A table's cells have fewer.
_MOST_COLUMNS = 8
_NOTE_MARK = re.compile(r"\d{1,3}\b|\d{1,3}[A-Z]|[*†‡]")


class Line(NamedTuple):
    """`y` is its bottom, and grows towards the top of the page."""

    text: str
    left: float
    right: float
    y: float
    height: float


def arrange(lines: list[Line]) -> list[Block]:
    """The file's own order holds, except for columns and the rows at the top and the foot."""
    head, lines = _outer_row(lines, 1)
    foot, lines = _outer_row(lines, -1)
    body = _paragraphs(_rows(_by_column(lines, _MOST_COLUMNS)))
    paragraphs = [paragraph for paragraph in (_rows(head), *body, _rows(foot)) if paragraph]
    heights = sorted(line.height for line in lines) or [0]
    small, blocks = 0.92 * heights[len(heights) * 3 // 4], list[Block]()
    for paragraph in paragraphs:
        first = paragraph[0]
        may_be_note = bool(blocks) and bool(blocks[-1].is_note or _NOTE_MARK.match(first.text))
        blocks.append(
            Block([line.text for line in paragraph], may_be_note and first.height < small)
        )
    return blocks


def _outer_row(lines: list[Line], upwards: int) -> tuple[list[Line], list[Line]]:
    """The highest or lowest row, if it stands apart, and the other lines."""
    if not lines:
        return [], []
    edge = max(lines, key=lambda line: upwards * line.y)
    row = [line for line in lines if abs(line.y - edge.y) < edge.height / 2]
    rest = [line for line in lines if abs(line.y - edge.y) >= edge.height / 2]
    if rest and all(abs(line.y - edge.y) > 1.5 * edge.height for line in rest):
        if not _gutter([*row, *row]):  # It may be the first row of two widely spaced columns.
            return sorted(row, key=lambda line: line.left), rest
        if not _gutter(rest) or min(abs(line.y - edge.y) for line in rest) > 2.5 * edge.height:
            return sorted(row, key=lambda line: line.left), rest
    return [], lines


def _by_column(lines: list[Line], most: int) -> list[Line]:
    """Lines across the gutter, such as a title, cut the page into bands. Left is read first."""
    gutter = _gutter(lines) if most > 1 else None
    if gutter is None:
        return lines
    cuts = sorted(-line.y for line in lines if line.left < gutter < line.right)
    parts = defaultdict(list)
    for line in lines:
        side = 2 if line.left < gutter < line.right else int(line.left >= gutter)
        parts[bisect_left(cuts, -line.y), side].append(line)
    return [line for key in sorted(parts) for line in _by_column(parts[key], most - 1)]


def _gutter(lines: list[Line]) -> float | None:
    """The left edge of a column that has lines of prose beside its own."""
    prose = [line for line in lines if len(line.text) >= _PROSE]
    found = []
    for edge, _ in Counter(round(line.left) for line in prose).most_common(2 * _MOST_COLUMNS):
        gutter = edge - 2.0
        left = [line.y for line in prose if line.right <= gutter]
        right = [line for line in prose if line.left >= gutter]
        if len(left) > 1 and len(right) > 1:
            low, high = min(left), max(left)
            crossing = len(prose) - len(left) - len(right)
            is_beside = any(low - 2 <= line.y <= high + 2 for line in right)
            if is_beside and crossing < 2 * (len(left) + len(right)):
                found.append((crossing, gutter))
    return min(found)[1] if found else None


def _rows(lines: list[Line]) -> list[Line]:
    """The lines, with neighbours on one baseline joined again."""
    rows: list[list[Line]] = []
    for line in lines:
        last = rows[-1][-1] if rows else None
        if last and abs(last.y - line.y) < 0.6 * last.height and line.left > last.left:
            rows[-1].append(line)
        else:
            rows.append([line])
    return [
        max(row, key=lambda line: len(line.text))._replace(
            text=" ".join(line.text for line in row), left=row[0].left, right=row[-1].right
        )
        for row in rows
    ]


def _paragraphs(lines: list[Line]) -> list[list[Line]]:
    steps = [above.y - line.y for above, line in pairwise(lines) if above.y > line.y]
    usual = median(sorted(steps)[: len(steps) // 2 + 1]) if steps else 0
    paragraphs = [lines[:1]]
    for above, line in pairwise(lines):
        is_set_off = line.left > above.left + line.height / 2
        is_set_off |= above.right < line.right - 4 * line.height
        if (
            not 0 < above.y - line.y < min(1.25 * usual, 2.8 * line.height)
            or not 0.9 < above.height / line.height < 1.11
            or (is_set_off and above.text.endswith(tuple('.!?:"”’»')))
        ):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs
