"""The formats of a corpus. To add one, write its reader in a file and give it a line here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from toposcope.corpus import (
    conll,
    jsonl,
    lgl,
    markdown,
    mediawiki,
    parquet,
    plain,
    tabular,
    tei,
    trconll,
    webpages,
)
from toposcope.corpus.office import docx, epub, odt, rtf, word
from toposcope.corpus.printed import alto, hocr, mets, page_xml, pdf
from toposcope.corpus.source import Items, Source

_ANY = 1 << 20
_XML = ".xml .tei"


@dataclass(frozen=True)
class Format:
    """A file goes to the first format that has its suffix and that `fits` its start and root."""

    read: Callable[[Source], Items]
    suffixes: str  # A lone dot stands for no suffix.
    holds: Literal["text", "rows", "documents"] = "text"
    roots: str = ""  # In lower case.
    fits: Callable[[str], bool] | None = None
    parts: int = 1  # How many tasks can share a file. Each then reads only its `Source.part`.


FORMATS = (
    Format(tei.read_tei, _XML, "documents", roots="tei tei.2 teicorpus teicorpus.2"),
    Format(trconll.read_trconll, _XML, "documents", roots="corpus doc"),
    Format(lgl.read_lgl, _XML, "documents", roots="articles"),
    Format(mediawiki.read_mediawiki, _XML, "documents", roots="mediawiki", parts=_ANY),
    Format(alto.read_alto, f"{_XML} .alto", roots="alto"),
    Format(page_xml.read_page_xml, _XML, roots="pcgts"),
    Format(mets.read_mets, f"{_XML} .mets", "documents", roots="mets"),
    Format(hocr.read_hocr, f"{_XML} .html .htm .xhtml", fits=hocr.is_hocr),
    Format(hocr.read_hocr, ".hocr"),
    Format(webpages.read_html, _XML, roots="html"),
    Format(webpages.read_html, ".html .htm .xhtml"),
    Format(conll.read_conll, ". .txt .tsv .tab", "documents", fits=conll.is_token_file),
    Format(conll.read_conll, ".conll .iob .iob2 .bio", "documents"),
    Format(plain.read_plain, ".txt .text .utf8 .rst"),
    Format(plain.read_if_text, "."),
    Format(markdown.read_markdown, ".md .markdown"),
    Format(pdf.read_pdf, ".pdf"),
    Format(docx.read_docx, ".docx .docm"),
    Format(word.read_doc, ".doc"),
    Format(odt.read_odt, ".odt"),
    Format(rtf.read_rtf, ".rtf"),
    Format(epub.read_epub, ".epub"),
    # Each part passes over the lines before its own, to number its rows.
    Format(jsonl.read_jsonl, ".jsonl .ndjson .json", "rows", parts=8),
    Format(tabular.read_table, ".csv .tsv .tab .xlsx .xlsm", "rows"),
    Format(parquet.read_parquet, ".parquet", "rows", parts=_ANY),
)


@lru_cache(256)
def formats_for(suffix: str) -> list[Format]:
    return [one for one in FORMATS if (suffix or ".") in one.suffixes.split()]
