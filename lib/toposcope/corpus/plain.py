"""Plain text: one document in each file."""

from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.gutenberg import split_gutenberg
from toposcope.corpus.source import Items, Source
from toposcope.files.decoding import UTF_16_MARKS, decode_text


def read_plain(source: Source, may_be_binary: bool = False) -> Items:
    """`may_be_binary` is for a file without a suffix, which is skipped if it is not text."""
    head = source.head(4096)
    if b"\0" in head and not head.startswith(UTF_16_MARKS):
        reason = "it holds NUL bytes: it is not text, or it is UTF-16 without a byte-order mark"
        yield Reject(source.name, reason, skipped=may_be_binary)
        return
    text = decode_text(source.read_all()).replace("\r\n", "\n").replace("\r", "\n")
    book = split_gutenberg(text)
    if book.text and not book.text.isspace():
        yield Document(source.name, book.text, book.title, book.lang, metadata=book.metadata)
    else:
        yield Reject(source.name, "it has no text")
