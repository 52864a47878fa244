"""Plain text, with Project Gutenberg's header and licence taken off."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from toposcope.corpus.documents import Document, Reject
from toposcope.decoding import decode_text

_LINES = re.IGNORECASE | re.MULTILINE
_HEADER_END = re.compile(
    r"^ ?\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG.*(?:(?<=\*)\s*$|\n[^\n*]*\*{3}\s*$|$)"
    r"|^\W*END\W*THE SMALL PRINT.*",
    _LINES,
)
_FOOTER_START = re.compile(
    r"^\W{0,6}(?:END OF|Ende dieses) (?:TH(?:E|IS) )?PROJE[CK]T\s+GUTENBERG", _LINES
)
_CREDITS = re.compile(
    r"\A\s*(?:Produced by|(?:This )?E-?(?:text|book) (?:was )?(?:prepared|produced|scanned)"
    r"|Transcribed (?:from|by)|Scanned (?:and|by))(?:.+\n){1,8}\n",
    re.IGNORECASE,
)
_BANNER = re.compile(
    r"Project Gutenberg(?:['\u2019]s)?(?: E-?(?:text|book))?(?: of|,)? "
    r"(.+?)(?:,?\s+by (.+?))?[\s*]*$",
    _LINES,
)
_HEADER_CHARACTERS = 40_000


def read_plain(stream: BinaryIO, name: str) -> Iterator[Document | Reject]:
    text = decode_text(stream.read()).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        yield Reject(name, "it is not text: it holds NUL bytes")
        return
    header, text = _split_gutenberg(text)
    if not text.strip():
        yield Reject(name, "it has no text")
        return
    banner = _BANNER.search(header)
    title = _field(header, "Title") or (banner and banner[1])
    author = _field(header, "Authors?") or (banner and banner[2])
    yield Document(name, text, title or None, metadata={"author": author} if author else {})


def _split_gutenberg(text: str) -> tuple[str, str]:
    """The header and the book. Any other text has an empty header."""
    ends = list(_HEADER_END.finditer(text, 0, _HEADER_CHARACTERS))
    footer = _FOOTER_START.search(text, ends[0].end() if ends else 0)
    # A short old file has its small print after the book.
    ends = [end for end in ends if not footer or end.start() < footer.start()]
    if not ends:
        return "", text
    book = text[ends[-1].end() : footer.start() if footer else None]
    return text[: ends[-1].start()], _CREDITS.sub("", book).strip("\n") + "\n"


def _field(header: str, label: str) -> str | None:
    found = re.search(rf"^{label}: *(.+(?:\n[ \t]+\S.*)*)", header, re.MULTILINE)
    return found and " ".join(found[1].split())
