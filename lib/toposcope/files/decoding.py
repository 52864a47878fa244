"""Bytes to text, for every file that does not declare its encoding."""

import codecs
import io
import math
import re
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from charset_normalizer import from_bytes

from toposcope.core.errors import InputError

UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_ASCII = bytes(range(128))
# Almost any bytes pass for Windows-1252. These are how UTF-8, Mac Roman and DOS text look in it.
_GARBLED = re.compile(
    rb"[\xc2-\xc5][\x80-\xbf]|\xe2\x80[\x80-\xbf]|(?<=[A-Za-z])[\x82\x84\x87-\x8c\x8e\x9f][a-z]"
)


def decode_text(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, which covers Latin-1 and ASCII."""
    read = partial(from_bytes, data, preemptive_behaviour=False)
    # Valid Unicode is taken as it is. Only Windows-1252 has to look like prose.
    unicode = read(cp_isolation=["utf_8", "utf_16"], threshold=math.inf)
    best = (unicode or read(cp_isolation=["cp1252"], threshold=1.0)).best()
    if best is None or (not unicode and _is_garbled(data)):
        raise InputError(
            "its encoding is not UTF-8, UTF-16 or Windows-1252, or it mixes them; save it as UTF-8"
        )
    return str(best)


def text_lines(stream: BinaryIO, longest: int) -> Iterator[str | InputError]:
    """A seekable stream's lines with their ends, and an error for each one that is not text.

    Lines are decoded one by one, so a damaged line costs no other.
    """
    encoding = "utf-16" if stream.read(2) in UTF_16_MARKS else "utf-8-sig"
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
    try:
        while line := text.readline(longest + 1):
            if len(line) > longest:
                raise InputError(f"a line is longer than the limit of {longest:,} characters")
            yield line if line.isascii() else _decoded(line)
    finally:
        if not stream.closed:
            text.detach()  # Or else it would close the caller's stream.


def _decoded(line: str) -> str | InputError:
    try:
        line.encode()
    except UnicodeEncodeError:
        try:
            return decode_text(line.encode(errors="surrogateescape"))
        except InputError as error:
            return error
    return line


def _is_garbled(data: bytes) -> bool:
    return 4 * len(_GARBLED.findall(data)) >= len(data.translate(None, _ASCII)) > 0
