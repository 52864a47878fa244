"""hOCR 1.2: the HTML that Tesseract and other OCR programs write."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from toposcope.corpus.printed.flowing import printed_document
from toposcope.corpus.printed.pages import Block, Page
from toposcope.corpus.source import Items, Source
from toposcope.corpus.webpages import html_bytes
from toposcope.files.limits import check_depth

_PAGE = re.compile(r"""class\s*=\s*["']?ocr_page\b""")
# Tesseract calls a heading's line `ocr_header`.
_LINES = frozenset(("ocr_line", "ocrx_line", "ocr_header", "ocr_caption", "ocr_textfloat"))
_UNSEEN = frozenset(("ocr_pageno", "ocr_footer", "ocr_noise"))


def is_hocr(head: str) -> bool:
    return bool(_PAGE.search(head))


def read_hocr(source: Source) -> Items:
    yield printed_document(source.name, hocr_pages(source.read_text(), source.longest))


def hocr_pages(text: str, longest: int) -> list[Page]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(html_bytes(text), parser)
    found = [] if root is None else root.xpath("//*[contains(@class, 'ocr_page')]")
    pages = (page for page in found if "ocr_page" in _classes(page))
    return [
        Page(_label(page) or str(number), list(_blocks(page, 0)))
        for number, page in enumerate(pages, start=1)
    ]


def _label(page: Any) -> str | None:
    found = re.search(r'\blpageno\s+"?([^";]+)', page.get("title", ""))
    return found[1].strip() if found else None


def _blocks(element: Any, depth: int) -> Iterator[Block]:
    """Lines that are siblings make a block."""
    check_depth(depth)
    lines = [] if len(element) else [_line(element)]
    for child in element:
        classes = _classes(child)
        if classes & _LINES and not any(_classes(part) & _LINES for part in child):
            lines.append(_line(child))
        elif "ocrx_word" in classes:  # Some programs mark no lines.
            lines.append(_line(element))
            break
        elif not classes & _UNSEEN and "ocr_page" not in classes:
            yield from [Block(list(filter(None, lines)))] * any(lines)
            yield from _blocks(child, depth + 1)
            lines = []
    yield from [Block(list(filter(None, lines)))] * any(lines)


def _line(line: Any) -> str:
    words = [word for word in line.iter() if "ocrx_word" in word.get("class", "")]
    # A word's letters may each have an element, on a line of its own.
    texts = ["".join(map(str.strip, word.itertext())) for word in words]
    return " ".join((" ".join(texts) or "".join(line.itertext())).split())


def _classes(element: Any) -> set[str]:
    return set(element.get("class", "").split())
