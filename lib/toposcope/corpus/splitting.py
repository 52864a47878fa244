"""The documents in a text, whatever format it came in: articles, books, or the text itself."""

import re
from bisect import bisect_right
from dataclasses import replace

from toposcope.corpus.documents import Document, Marks, Reject
from toposcope.corpus.gutenberg import Book, split_books
from toposcope.corpus.nexis import nexis_articles
from toposcope.corpus.source import Items

_PARAGRAPH = re.compile(r"\S[^\n]*(?:\n[^\n]+)*")


def split_text(whole: Document) -> Items:
    parts, at = nexis_articles(whole) or _books(whole), 0
    if not parts:
        yield Reject(whole.doc_id, "it has no text")
    for part in parts:
        if not part.text:
            yield Reject(part.doc_id, "it has no text")
        elif part.text == whole.text or not (whole.pages or whole.chapters):
            yield part
        else:
            pieces = _pieces(part.text, whole.text, at)
            at = pieces[-1][0] + pieces[-1][2] if pieces else at
            pages, chapters = (_moved(marks, pieces) for marks in (whole.pages, whole.chapters))
            yield replace(part, pages=pages, chapters=chapters)


def _books(whole: Document) -> list[Document]:
    books = split_books(whole.text)
    if books == [Book(whole.text)]:
        return [whole]
    return [
        replace(
            whole,
            doc_id=whole.doc_id if number == 1 else f"{whole.doc_id}#{number}",
            text=book.text,
            title=book.title or whole.title,
            lang=whole.lang or book.lang,
            metadata={**whole.metadata, **book.metadata},
        )
        for number, book in enumerate(books, start=1)
    ]


def _pieces(part: str, whole: str, at: int) -> list[tuple[int, int, int]]:
    """Each of a part's paragraphs: where it starts in the whole and in the part, and its length."""
    pieces = []
    for paragraph in _PARAGRAPH.finditer(part):
        if (found := whole.find(paragraph[0], at)) >= 0:
            pieces.append((found, paragraph.start(), len(paragraph[0])))
            at = found + len(paragraph[0])
    return pieces


def _moved(marks: Marks, pieces: list[tuple[int, int, int]]) -> Marks:
    """The marks that hold within the pieces, at their places in the part."""
    moved: list[tuple[int, str | None]] = []
    last = -1
    for old, new, length in pieces:
        first = max(bisect_right(marks, old, key=lambda mark: mark[0]) - 1, last + 1)
        end = bisect_right(marks, old + length - 1, key=lambda mark: mark[0])
        moved += [(new + max(at - old, 0), label) for at, label in marks[first:end]]
        last = max(last, end - 1)
    return tuple(moved)
