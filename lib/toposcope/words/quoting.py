"""Quoting the text around a span."""

_CONTEXT_CHARS = 110


def quote(text: str, start: int, end: int, context: int = _CONTEXT_CHARS) -> str:
    """A span with the whole words around it, on one line.

    >>> quote("We sailed up to\\nLuxor in a week or so.", 16, 21, context=9)
    '…up to Luxor in a…'
    """
    low, high = max(start - context, 0), end + context
    before, after = text[low:start], text[end:high]
    if low:
        before = "…" + before[before.find(" ") + 1 :]
    if high < len(text):
        after = after.rsplit(" ", 1)[0] + "…"
    return " ".join(f"{before}{text[start:end]}{after}".split())
