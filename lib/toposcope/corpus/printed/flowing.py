"""Pages of lines as running text: paragraphs and words are rejoined across lines and pages."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from toposcope.corpus.documents import Document
from toposcope.corpus.printed.pages import Page
from toposcope.corpus.printed.running_heads import without_running_heads
from toposcope.corpus.prose import CONJUNCTION, HYPHENS

_WORD = re.compile(r"\w+(?:-\w+)*")
_SENTENCE_END = re.compile(r"[.!?:][\"'”’»“)\]_]*$")
_SHORT_FORM = re.compile(r"\b(?:[A-Z][a-z]?|Mrs|Ste)\.$")  # As in "St. Ives".
_DASH = re.compile(r"\S(?:--|—)$")
_LIGATURES = str.maketrans(dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", "ff fi fl ffi ffl st st".split(), strict=True)))
_SHORTEST_FULL_LINE = 20


class _Line(NamedTuple):
    text: str
    page: str | None
    is_full: bool  # Whether it ends only because the column does.


def printed_document(doc_id: str, pages: Sequence[Page]) -> Document:
    return flow(doc_id, without_running_heads(pages))


def flow(doc_id: str, pages: Sequence[Page]) -> Document:
    """A note follows the paragraph that it would interrupt, and keeps its own page."""
    paragraphs = list(filter(None, _paragraphs(pages)))
    spelling = _Spelling([line.text for lines in paragraphs for line in lines])
    parts, marks, length = [], list[tuple[int, str | None]](), 0
    for lines in paragraphs:
        for line, following in zip(lines, [*lines[1:], None], strict=True):
            if line.page != (marks[-1][1] if marks else None):
                marks.append((length, line.page))
            parts.append(spelling.ended(line, following.text) if following else line.text + "\n\n")
            length += len(parts[-1])
    return Document(doc_id, "".join(parts).rstrip("\n"), pages=tuple(marks))


def _paragraphs(pages: Sequence[Page]) -> Iterator[list[_Line]]:
    current: list[_Line] = []
    notes: list[list[_Line]] = []
    for page in pages:
        lengths = sorted(len(line) for block in page.blocks for line in block.lines) or [0]
        full = max(0.65 * lengths[len(lengths) * 3 // 4], _SHORTEST_FULL_LINE)
        for block in page.blocks:
            lines = [_Line(_plain(text), page.label, len(text) >= full) for text in block.lines]
            if block.is_note:
                notes.append(lines)
            elif current and _goes_on(current[-1], lines[0].text):
                current += lines
            else:
                yield from [current, *notes]
                current, notes = lines, []
    yield from [current, *notes]


def _plain(text: str) -> str:
    """A line without ligatures, and with no soft hyphen but at its end."""
    return (
        text if text.isascii() else re.sub("\N{SOFT HYPHEN}(?=.)", "", text).translate(_LIGATURES)
    )


def _goes_on(line: _Line, following: str) -> bool:
    """Whether a paragraph goes on in the next block, which may be in another column or page."""
    if _is_divided(line.text) or following[0].islower():
        return True
    has_ended = _SENTENCE_END.search(line.text[-6:]) and not _SHORT_FORM.search(line.text[-5:])
    return line.is_full and not line.text.isupper() and not has_ended


def _is_divided(text: str) -> bool:
    return text.endswith(HYPHENS) and text[:-1].rstrip()[-1:].isalpha()


class _Spelling:
    """The document's own spelling tells a divided word from one that has a hyphen."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines

    @cached_property
    def _uses(self) -> Counter[str]:
        return Counter(_WORD.findall("\n".join(self._lines).lower()))

    def ended(self, line: _Line, following: str) -> str:
        """A line, with what joins it to the next."""
        if not _is_divided(line.text) or not (after := _WORD.match(following)):
            if line.is_full and _DASH.search(line.text[-3:]):
                return line.text
            return line.text + (" " if line.is_full or following[0].islower() else "\n")
        text, tail = line.text[:-1].rstrip(), after[0]
        head = _WORD.findall(text[-80:])[-1]
        joined, hyphenated = (self._uses[f"{head}{sign}{tail}".lower()] for sign in ("", "-"))
        if joined != hyphenated:
            return text + "-" * (hyphenated > joined)
        if line.text[-2] == " " and line.text[-1] == "-":  # A dash.
            return line.text + " "
        if CONJUNCTION.fullmatch(tail) and line.text[-1] in "-⸗":
            return text + "- "
        is_compound = head[-1].islower() and not tail[0].islower()  # As in "New-York".
        word = head.rpartition("-")[2] + tail.partition("-")[0]
        # As in "Stratford-on-Avon".
        in_chain = "-" in head + tail and line.text[-1] == "-" and not self._uses[word.lower()]
        return text + "-" * (is_compound or in_chain)
