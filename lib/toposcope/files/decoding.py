"""Bytes to text. chardet decides, unless the user names the encoding."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO

import chardet
from chardet.registry import lookup_encoding

from toposcope.core.errors import InputError

_UNICODE = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be".split()
_USUAL = ["ascii", *_UNICODE, *(f"cp{page}" for page in range(1250, 1258))]
_DECLARED = re.compile(
    rb"(?:<\?xml[^>]{0,200}encoding\s*=|<meta[^>]{0,200}charset\s*=|\nCharacter set encoding:)"
    rb"""\s*["']?([\w-]+)""",
    re.IGNORECASE,
)
_UNDECODED = re.compile("[\udc80-\udcff]")


def find_encoding(data: bytes, named: str = "") -> str:
    """The encoding of a file with these bytes. `named` stands for any that it does not declare."""
    found = _DECLARED.search(data, 0, 4096)
    declared = lookup_encoding(found[1].decode()) if found else None
    if named and not declared:
        return named
    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        prefer_superset=not data.isascii(),
        compat_names=False,
        include_encodings=[*_USUAL, declared] if declared else _USUAL,
        no_match_encoding=None,
    )["encoding"]
    # What follows an ASCII start is most likely UTF-8, which fails loudly where it is not.
    return "utf-8" if encoding in (None, "ascii", "utf-8-sig") else str(encoding)


def decode_text(data: bytes, encoding: str = "") -> str:
    """The text without its byte-order mark, in the given encoding or else the one that is found."""
    encoding = encoding or find_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise _not_in(encoding) from None


def text_lines(stream: BinaryIO, encoding: str, longest: int) -> Iterator[str | InputError]:
    """A seekable stream's lines with their ends, and an error for each one that is not text."""
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
    try:
        mark = "\ufeff"
        while line := text.readline(longest + 1):
            if len(line) > longest:
                raise InputError(f"a line is longer than the limit of {longest:,} characters")
            is_damaged = not line.isascii() and _UNDECODED.search(line)
            yield _not_in(encoding) if is_damaged else line.removeprefix(mark)
            mark = ""
    finally:
        if not stream.closed:
            text.detach()  # Or else it would close the caller's stream.


def _not_in(encoding: str) -> InputError:
    return InputError(f"it is not text in {encoding}; save it as UTF-8, or give its --encoding")
