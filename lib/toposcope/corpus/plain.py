"""Plain text: one document in each file, or one for each of Project Gutenberg's books in it."""

from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.gutenberg import split_books
from toposcope.corpus.source import Items, Source
from toposcope.files.decoding import find_encoding


def read_plain(source: Source, may_be_binary: bool = False) -> Items:
    """`may_be_binary` is for a file without a suffix, which is skipped if it is not text."""
    head = source.head(4096)
    if "\0" in head.decode(find_encoding(head, source.settings.encoding), "replace"):
        yield Reject(source.name, "it holds NUL bytes, so it is not text", skipped=may_be_binary)
        return
    books = split_books(source.read_text().replace("\r\n", "\n").replace("\r", "\n"))
    if not books:
        yield Reject(source.name, "it has no text")
    for number, book in enumerate(books, start=1):
        doc_id = source.name if number == 1 else f"{source.name}#{number}"
        yield Document(doc_id, book.text, book.title, book.lang, metadata=book.metadata)
