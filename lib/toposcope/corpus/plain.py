"""Plain text."""

from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.source import Items, Source

_BINARY = "it holds NUL bytes, so it is not text"


def read_plain(source: Source) -> Items:
    if "\0" in source.first_lines[:4096]:
        yield Reject(source.name, _BINARY)
    else:
        yield Document(source.name, source.read_text().replace("\r\n", "\n").replace("\r", "\n"))


def read_if_text(source: Source) -> Items:
    """A file whose name does not say that it is text is skipped if it is not."""
    if "\0" in source.first_lines[:4096]:
        yield Reject(source.name, _BINARY, skipped=True)
    else:
        yield from read_plain(source)


def is_prose(head: str) -> bool:
    """Whether a text is words, and not code, data or markup."""
    is_words = 2 * sum(map(str.isalpha, head)) > len("".join(head.split())) and " " in head
    return is_words and 100 * sum(map(head.count, "<>{}=\\|\0\ufffd")) <= len(head)
