"""Recognising what toposcope itself has written, which is never corpus."""

import re
from collections.abc import Iterable
from functools import lru_cache

OWN_FILE = "toposcope wrote it, so it is no part of the corpus"

# Columns that only our tables have together. People add columns of their own to them.
_TABLES = [
    {"resolved_to", "place_id"},  # mentions, doubtful_names
    {"doc_id", "start_char", "end_char"},  # passages, stops, runners_up, expressions
    {"place_id", "mentions", "documents"},  # places, areas
    {"cell", "label", "tokens"},  # regions
    {"cell", "p_word", "p_region"},  # A word's map.
    {"doc_id", "stops", "wkt"},  # routes
]
# With a text, these would be a corpus.
_TABLES_WITHOUT_TEXT = [
    {"name", "doc_id", "place_id", "lat", "lon"},  # A draft of corrections.
    {"doc_id", "cell", "place_id"},  # documents
]
_PAGE = re.compile(rb'<title>toposcope atlas<|<meta name="generator" content="toposcope"')


@lru_cache(256)
def is_own_table(headings: tuple[str, ...]) -> bool:
    """Whether a table with these headings is an export or a draft of corrections."""
    names = {heading.strip().lower() for heading in headings}
    known: Iterable[set[str]] = _TABLES if "text" in names else _TABLES + _TABLES_WITHOUT_TEXT
    return any(columns <= names for columns in known)


def is_own_file(suffix: str, head: bytes) -> bool:
    """Whether a file that starts so is one of our pages or CSV files, even saved again."""
    if suffix in (".html", ".htm"):
        return bool(_PAGE.search(head[:1024]))
    header = head.removeprefix(b"\xef\xbb\xbf").partition(b"\n")[0].decode(errors="replace")
    return suffix in (".csv", ".tsv") and is_own_table(tuple(re.split('[",;\t]', header)))
