"""Bytes to text, for every file that does not declare its encoding."""

from charset_normalizer import from_bytes

from toposcope.errors import InputError


def decode_text(data: bytes) -> str:
    """Read UTF-8, UTF-16 or Windows-1252, which covers Latin-1 and ASCII."""
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
    if best is None:
        raise InputError("it is not text in UTF-8, UTF-16 or Windows-1252")
    return str(best)
