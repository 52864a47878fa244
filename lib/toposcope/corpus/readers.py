"""The formats of a corpus. To add one, write its reader in a file and give it a line here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from toposcope.corpus import jsonl, lgl, mediawiki, parquet, plain, tabular, tei, trconll, webpages
from toposcope.corpus.source import Items, Source

_ANY = 1 << 20
_XML = ".xml .tei"


@dataclass(frozen=True)
class Format:
    """A file goes to the first format with its suffix and, if that names any, its root element."""

    read: Callable[[Source], Items]
    suffixes: str  # A lone dot stands for no suffix.
    holds: Literal["text", "rows", "documents"] = "text"
    roots: str = ""  # In lower case.
    parts: int = 1  # How many tasks can share a file. Each then reads only its `Source.part`.


FORMATS = (
    Format(tei.read_tei, _XML, "documents", roots="tei tei.2 teicorpus teicorpus.2"),
    Format(trconll.read_trconll, _XML, "documents", roots="corpus doc"),
    Format(lgl.read_lgl, _XML, "documents", roots="articles"),
    Format(mediawiki.read_mediawiki, _XML, "documents", roots="mediawiki", parts=_ANY),
    Format(webpages.read_html, _XML, roots="html"),
    Format(webpages.read_html, ".html .htm .xhtml"),
    Format(plain.read_plain, ". .txt .text .utf8 .md .markdown .rst"),
    # Each part passes over the lines before its own, to number its rows.
    Format(jsonl.read_jsonl, ".jsonl .ndjson .json", "rows", parts=8),
    Format(tabular.read_table, ".csv .tsv .tab .xlsx .xlsm", "rows"),
    Format(parquet.read_parquet, ".parquet", "rows", parts=_ANY),
)


def formats_for(suffix: str) -> list[Format]:
    return [one for one in FORMATS if (suffix or ".") in one.suffixes.split()]
