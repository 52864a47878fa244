"""Keeping a corpus's text as text in the formats that would otherwise act on it."""

import html
import re

import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.quoting import CONTROLS, FORMULA

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """Text on one line, without the characters that XML forbids and terminals obey."""
    return _UNPRINTABLE.sub(" ", text)


def shortened(text: str, width: int = 85) -> str:
    """A title or a label on one line."""
    text = " ".join(printable(text).split())
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def balloon_text(text: str) -> str:
    """Text as the HTML of a KML balloon, where `$[name]` would be replaced too."""
    return html.escape(printable(text), quote=False).replace("$[", "&#36;[")


def label_text(text: str) -> str:
    """Text as a KML name. Some viewers read tags there and some do not, so it may have none."""
    return printable(text).replace("<", "‹").replace(">", "›")


def spreadsheet_cells(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    """Each text on one line, and `guarded`.

    >>> spreadsheet_cells(pa.array(["=1+1", " @A1", "Blue\\nNile"])).to_pylist()
    ["'=1+1", "' @A1", 'Blue Nile']
    """
    plain = pc.replace_substring_regex(texts, CONTROLS, " ")
    return pc.replace_substring_regex(plain, f"^({FORMULA})", r"'\1")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
