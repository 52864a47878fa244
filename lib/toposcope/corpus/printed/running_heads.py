"""Leaving out running heads and page numbers, which are known by their neighbours."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from toposcope.corpus.nexis import parts_articles
from toposcope.corpus.printed.pages import Page

_LINES = 2  # So many lines at each edge of a page may be a running head.
_NEAR = 4  # In pages. Heads alternate between left and right, and change with the chapter.
_LONGEST = 120
_NUMBER = re.compile(
    r"\W{0,4}(?:(?i:page|seite|p)\W{1,2})?(?:\d{1,4}|(?=.)l?x{0,3}(?:ix|iv|v?i{0,3}))"
    r"(?: ?(?:of|von|/) ?\d{1,4})?\W{0,4}"
)
_NUMBER_AT_AN_END = re.compile(r"^\W?(\d{1,4})\b|\b(\d{1,4})\W?$")


class _Edge(NamedTuple):
    """A line at the top or the foot of a page."""

    page: int
    block: int
    line: int
    text: str
    is_top: bool
    is_apart: bool  # From the paragraphs.
    is_inside: bool = False  # OCR may read a page's number between its columns.


def without_running_heads(pages: Sequence[Page]) -> list[Page]:
    edges = [edge for number, page in enumerate(pages) for edge in _edges(number, page)]
    seen: dict[object, set[int]] = defaultdict(set)
    for edge in edges:
        for key in _wording(edge), _numbering(edge):
            seen[key].add(edge.page)

    def near(key: object, page: int) -> int:
        """The other pages nearby that have a line with this key."""
        around = range(page - _NEAR, page + _NEAR + 1)
        return sum(other in seen[key] for other in around) - 1 if key else 0

    def is_running(edge: _Edge) -> bool:
        if edge.is_inside:
            return near(_numbering(edge), edge.page) >= 2
        if _NUMBER.fullmatch(edge.text):
            return True
        if not (edge.is_apart or edge.text.isupper() or _numbering(edge)):
            return False
        if _is_sentence(edge.text):
            return edge.is_apart and len(seen[_wording(edge)]) >= max(3, len(pages) // 2)
        is_heading = edge.text.lower().startswith("chap")
        is_numbered = near(_numbering(edge), edge.page) >= 2
        return not is_heading and (is_numbered or near(_wording(edge), edge.page) > 0)

    dropped = {
        (edge.page, edge.block, edge.line)
        for edge in edges
        if is_running(edge) and not parts_articles(edge.text)
    }
    kept = []
    for number, page in enumerate(pages):
        blocks = (
            b._replace(lines=[x for n, x in enumerate(b.lines) if (number, at, n) not in dropped])
            for at, b in enumerate(page.blocks)
        )
        kept.append(Page(page.label, [block for block in blocks if block.lines]))
    return kept


def _edges(number: int, page: Page) -> list[_Edge]:
    """The lines at a page's edges. Its middle line is text, unless it is a mere number."""
    lines = [(at, n) for at, block in enumerate(page.blocks) for n in range(len(block.lines))]
    edges, middle = [], len(lines) // 2
    for position, (at, n) in enumerate(lines):
        block, is_top = page.blocks[at], position < middle
        depth = position if is_top else len(lines) - 1 - position
        text = block.lines[n]
        if depth >= _LINES and len(block.lines) == 1 and _NUMBER.fullmatch(text):
            edges.append(_Edge(number, at, n, text, False, True, is_inside=True))
        if depth >= _LINES or len(text) > _LONGEST:
            continue
        is_text = (position == middle and len(lines) < 4) or (block.is_note and text.endswith("."))
        # Two lines of a paragraph may be left over on a page, but they are longer than a head.
        is_apart = len(block.lines) == 1 or (
            len(block.lines) == 2 and not is_top and len(lines) > 8
        )
        if _NUMBER.fullmatch(text) if is_text or (depth and not is_apart) else True:
            edges.append(_Edge(number, at, n, text, is_top, is_apart))
    return edges


def _wording(edge: _Edge) -> tuple[bool, str]:
    return edge.is_top, re.sub(r"^[ivxl]+\b|\b[ivxl]+$|[\W\d_]", "", edge.text).lower()


def _numbering(edge: _Edge) -> tuple[bool, int] | None:
    """How far a number at either end of the line is from the page's position in the file."""
    found = _NUMBER_AT_AN_END.search(edge.text)
    return (edge.is_top, int(found[1] or found[2]) - edge.page) if found else None


def _is_sentence(text: str) -> bool:
    return text.endswith((".", "!", "?")) and not text.isupper() and text.count(" ") > 1
