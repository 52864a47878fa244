"""ALTO, versions 1 to 4: the OCR of libraries and newspaper archives."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from toposcope.corpus.markup import parse_xml
from toposcope.corpus.printed.flowing import printed_document
from toposcope.corpus.printed.pages import Block, Page
from toposcope.corpus.prose import HYPHENS
from toposcope.corpus.source import Items, Source

_MARGINS = ("topmargin", "bottommargin")


def read_alto(source: Source) -> Items:
    yield printed_document(source.name, alto_pages(source.read_text(), source.longest))


def alto_pages(text: str, longest: int) -> list[Page]:
    pages = parse_xml(text, longest).findall("layout/page")
    numbers = [page.get("physical_img_nr") for page in pages]
    if "0" in numbers:  # Tesseract counts from 0.
        numbers = [str(number + 1) for number in range(len(pages))]
    return [
        Page(page.get("printed_img_nr") or number, list(_blocks(page, ())))
        for page, number in zip(pages, numbers, strict=True)
    ]


def _blocks(element: Element, around: tuple[str, ...]) -> Iterator[Block]:
    for child in element:
        if child.tag == "textblock":
            ids = frozenset((*around, *(part.get("id", "") for part in child.iter())))
            if lines := list(filter(None, map(_line, child.findall("textline")))):
                yield Block(lines, ids=ids - {""})
        elif child.tag not in _MARGINS:
            yield from _blocks(child, (*around, child.get("id", "")))


def _line(line: Element) -> str:
    """A divided word is whole on its first line, where the file says what it is."""
    words, is_whole = [""], False
    for part in line:
        content, whole = part.get("content", "").strip(), part.get("subs_content")
        role = part.get("subs_type")
        if part.tag == "hyp" and not is_whole and not words[-1].endswith(HYPHENS):
            words[-1] += "-"
        elif part.tag == "string":
            is_whole = role == "HypPart1" and bool(whole)
            if role == "HypPart1":
                content = whole or content.rstrip("".join(HYPHENS)) + "-"
            elif role == "HypPart2" and whole:
                # Only its punctuation may be missing from the whole word.
                content = "" if whole.endswith(content[-1:]) else re.sub(r"[\w'’-]", "", content)
            words.append(content)
    return " ".join(" ".join(words).split())
