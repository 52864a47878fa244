"""Quoting a corpus: the words around a span, and text that a terminal or a spreadsheet shows."""

import re

# Both `re` and Arrow read these patterns. A spreadsheet runs a formula even after blanks.
CONTROLS = "[\x00-\x1f\x7f-\x9f]+"
_BLANKS = "\x00- \x7f-\xa0\xad\u1680\u180e\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ufeff"
FORMULA = f"[{_BLANKS}]*[-=+@＝＋－＠]"

_FORMULA = re.compile(FORMULA)
_LINE_CONTEXT_CHARS = 110

Excerpt = tuple[str, str, str]  # The text before a name, the name, and the text after it.


def excerpt(text: str, start: int, end: int, context: int) -> Excerpt:
    """A span and the whole words around it.

    >>> excerpt("We sailed up to Luxor in a week or so.", 16, 21, context=9)
    ('…up to ', 'Luxor', ' in a…')
    """
    if start <= context:
        before = text[:start]
    else:
        low = start - context
        before = "…" + text[text.find(" ", low, start) + 1 or low : start]
    if end + context >= len(text):
        return before, text[start:end], text[end:]
    high = text.rfind(" ", end, end + context)
    return before, text[start:end], text[end : high if high > end else end + context] + "…"


def quote(text: str, start: int, end: int) -> str:
    """A short excerpt on one line."""
    return " ".join("".join(excerpt(text, start, end, _LINE_CONTEXT_CHARS)).split())


def guarded(cell: str) -> str:
    """Text with an apostrophe before it if a spreadsheet would take it for a formula.

    >>> guarded("=1+1"), guarded("Nile"), unguarded(guarded(" @A1")), unguarded("'s-Hertogenbosch")
    ("'=1+1", 'Nile', ' @A1', "'s-Hertogenbosch")
    """
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell, 1) else cell
