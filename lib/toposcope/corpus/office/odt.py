"""OpenDocument text: the text with all changes accepted, and each note after its paragraph."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from toposcope.core.errors import InputError
from toposcope.corpus.markup import words_of
from toposcope.corpus.office.package import open_package
from toposcope.corpus.paragraphs import CHAPTER_LEVELS, Paragraph, join_paragraphs
from toposcope.corpus.source import Items, Source

_SIGNS = {"s": " ", "tab": " ", "line-break": "\n"}
_ASIDES = ("note-body", "text-box", "custom-shape")
# `tracked-changes` holds the deleted text, and `title` and `desc` describe a picture.
_UNSEEN = frozenset(
    """annotation tracked-changes note-citation hidden-text ruby-text binary-data script frame/title
    frame/desc""".split()
)
_WHITE = re.compile(r"[ \t\r\n]{2,}|[\t\r\n]")


def read_odt(source: Source) -> Items:
    with open_package(source) as package:
        if package.optional_xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
            raise InputError("it is encrypted; save it with no password")
        title = words_of(package.optional_xml("meta.xml").find("meta/title"))
        bodies = package.xml("content.xml").findall("body")
    yield join_paragraphs(source.name, (p for body in bodies for p in _paragraphs(body)), title)


def _paragraphs(element: Element) -> Iterator[Paragraph]:
    for child in element:
        if child.tag in ("p", "h"):
            asides: list[Element] = []
            level = child.get("outline-level", "1") if child.tag == "h" else ""
            is_heading = level.isdecimal() and int(level) <= CHAPTER_LEVELS
            yield Paragraph("".join(_words(child, asides)), is_heading)
            for aside in asides:
                yield from _paragraphs(aside)
        elif child.tag not in _UNSEEN:
            yield from _paragraphs(child)


def _words(element: Element, asides: list[Element]) -> Iterator[str]:
    yield _WHITE.sub(" ", element.text or "") if element.tag != "note" else ""
    for child in element:
        if child.tag in _SIGNS:
            yield _SIGNS[child.tag]
        elif child.tag in _ASIDES:
            asides.append(child)
        elif not {child.tag, f"{element.tag}/{child.tag}"} & _UNSEEN:
            yield from _words(child, asides)
        yield _WHITE.sub(" ", child.tail or "") if element.tag != "note" else ""
