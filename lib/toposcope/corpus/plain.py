"""Plain text: one document in each file, or one for each of Project Gutenberg's books in it."""

import re

from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.gutenberg import split_books
from toposcope.corpus.source import Items, Source
from toposcope.files.decoding import find_encoding

_SUFFIX = re.compile(r"\.(?:txt|text|utf8|md|markdown|rst)\b", re.IGNORECASE)


def read_plain(source: Source) -> Items:
    """A file that is not text is skipped, unless its suffix says that it is."""
    head = source.head(4096)
    if "\0" in head.decode(find_encoding(head, source.settings.encoding), "replace"):
        yield Reject(
            source.name,
            "it holds NUL bytes, so it is not text",
            skipped=not _SUFFIX.search(source.name),
        )
        return
    books = split_books(source.read_text().replace("\r\n", "\n").replace("\r", "\n"))
    if not books:
        yield Reject(source.name, "it has no text")
    for number, book in enumerate(books, start=1):
        doc_id = source.name if number == 1 else f"{source.name}#{number}"
        yield Document(doc_id, book.text, book.title, book.lang, metadata=book.metadata)
