"""A document from its paragraphs."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from toposcope.corpus.documents import Document

CHAPTER_LEVELS = 2  # Headings of so many levels begin a chapter.

_INVISIBLE = re.compile("[\N{SOFT HYPHEN}\N{ZERO WIDTH SPACE}\N{WORD JOINER}\ufeff]")
# What programs put in where nobody gave a title.
_NO_TITLE = re.compile(r"untitled.*|word document|microsoft word.*|.*\.\w{3,4}", re.IGNORECASE)


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False


def join_paragraphs(doc_id: str, paragraphs: Iterable[Paragraph], title: str = "") -> Document:
    """Empty lines part the paragraphs, and each heading begins a chapter."""
    texts, chapters, length = [], [], 0
    for paragraph in paragraphs:
        if text := _INVISIBLE.sub("", paragraph.text).strip():
            if paragraph.is_heading:
                chapters.append((length, " ".join(text.split())))
            texts.append(text)
            length += len(text) + 2
    return Document(doc_id, "\n\n".join(texts), stated_title(title), chapters=tuple(chapters))


def stated_title(title: str) -> str | None:
    """The title in a file's properties, if a person wrote it."""
    title = " ".join(title[:1000].split())
    return None if not title or _NO_TITLE.fullmatch(title) else title
