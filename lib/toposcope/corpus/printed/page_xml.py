"""PRImA's PAGE XML, as Transkribus, eScriptorium and OCR-D write it."""

import re
from xml.etree.ElementTree import Element

from toposcope.corpus.markup import parse_xml
from toposcope.corpus.printed.flowing import printed_document
from toposcope.corpus.printed.pages import Block, Page
from toposcope.corpus.source import Items, Source

_UNSEEN = frozenset(("header", "footer", "page-number", "catch-word", "signature-mark"))
_NOTES = ("footnote", "footnote-continued", "marginalia")
_STRUCTURE = re.compile(r"structure \{type:([\w-]+)")


def read_page_xml(source: Source) -> Items:
    yield printed_document(source.name, page_xml_pages(source.read_text(), source.longest))


def page_xml_pages(text: str, longest: int) -> list[Page]:
    root = parse_xml(text, longest)
    stated = next((about.get("pagenr") for about in root.iter("transkribusmetadata")), None)
    pages = enumerate(root.findall("page"), start=1)
    return [_page(page, stated or str(number)) for number, page in pages]


def _page(page: Element, label: str | None) -> Page:
    order = [id_ for group in page.findall("readingorder") for id_ in _reading_order(group)]
    rank = {id_: at for at, id_ in enumerate(order)}
    blocks = []
    for _, region in sorted(_regions(page, rank, len(order)), key=lambda ranked: ranked[0]):
        custom = _STRUCTURE.search(region.get("custom", ""))
        kind = custom[1] if custom else region.get("type")
        lines = [_text(line, "word") for line in region.findall("textline")]
        if not any(lines) and region.find("textregion") is None:
            lines = _text(region, "").split("\n")
        lines = [" ".join(line.split()) for line in lines if line.strip()]
        if kind == "page-number" and lines:
            label = lines[0]
        if lines and kind not in _UNSEEN:
            blocks.append(Block(lines, kind in _NOTES, frozenset([region.get("id", "")])))
    return Page(label, blocks)


def _regions(parent: Element, rank: dict[str, int], default: int) -> list[tuple[int, Element]]:
    """Each region of text with its rank. A table's cell has the table's."""
    found = []
    for child in parent:
        if child.tag.endswith(("region", "tablecell")):
            own = rank.get(child.get("id", ""), default)
            found += [(own, child), *_regions(child, rank, own)]
    return found


def _reading_order(group: Element) -> list[str]:
    own = [group.get("regionref", "")] * ("regionref" in group.attrib)
    return own + [id_ for member in sorted(group, key=_index) for id_ in _reading_order(member)]


def _text(element: Element, part: str) -> str:
    """The preferred transcription of an element, or else those of its parts."""
    readings = sorted(element.findall("textequiv"), key=_index)
    text = readings[0].findtext("unicode") if readings else None
    return text or " ".join(_text(child, "") for child in element if child.tag == part)


def _index(element: Element) -> int:
    index = element.get("index", "")
    return int(index) if index.isdecimal() else 0
