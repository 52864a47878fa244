"""Word's DOCX (ECMA-376): the text with all changes accepted, and each note after its paragraph."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from toposcope.corpus.markup import words_of
from toposcope.corpus.office.package import linked_path, open_package
from toposcope.corpus.paragraphs import CHAPTER_LEVELS, Paragraph, join_paragraphs
from toposcope.corpus.source import Items, Source

_SIGNS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "nobreakhyphen": "-"}
# `fallback` repeats a text box for older programs.
_UNSEEN = frozenset(("del", "movefrom", "fallback", "ppr", "rpr", "rt"))
_HEADING = re.compile(r"heading (\d)", re.IGNORECASE)


def read_docx(source: Source) -> Items:
    with open_package(source) as package:
        links = package.optional_xml("_rels/.rels")
        mains = (
            a.get("target", "") for a in links if a.get("type", "").endswith("/officeDocument")
        )
        main = linked_path("", next(mains, "word/document.xml"))
        notes = {
            (f"{kind}reference", note.get("id")): note
            for kind in ("footnote", "endnote")
            for note in package.optional_xml(linked_path(main, f"{kind}s.xml"))
        }
        styles = package.optional_xml(linked_path(main, "styles.xml")).iter("style")
        headings = {style.get("styleid", "") for style in styles if _is_heading(style)}
        title = words_of(package.optional_xml("docProps/core.xml").find("title"))
        paragraphs = _Body(notes, headings).paragraphs(package.xml(main))
    yield join_paragraphs(source.name, paragraphs, title)


@dataclass(frozen=True)
class _Body:
    notes: dict[tuple[str, str | None], Element]  # Those not yet set, by their references.
    headings: set[str]  # The ids of the styles that begin a chapter.

    def paragraphs(self, element: Element) -> Iterator[Paragraph]:
        for child in element:
            if child.tag == "p":
                asides: list[Element] = []
                text = "".join(self._words(child, asides))
                is_heading = _value(child, "ppr/pstyle") in self.headings or _is_heading(child)
                yield Paragraph(text, is_heading)
                for aside in asides:
                    yield from self.paragraphs(aside)
            elif child.tag not in _UNSEEN:
                yield from self.paragraphs(child)

    def _words(self, element: Element, asides: list[Element]) -> Iterator[str]:
        for child in element:
            if child.tag == "t":
                yield child.text or ""
            elif child.tag in _SIGNS:
                yield _SIGNS[child.tag]
            elif child.tag == "txbxcontent":
                asides.append(child)
            elif (child.tag, child.get("id")) in self.notes:
                asides.append(self.notes.pop((child.tag, child.get("id"))))
            elif child.tag not in _UNSEEN and not (child.tag == "r" and _is_unseen(child)):
                yield from self._words(child, asides)


def _is_unseen(run: Element) -> bool:
    """Hidden text, or a note's number that was typed by hand."""
    if run.find("rpr") is None:
        return False
    is_raised = _value(run, "rpr/vertalign") == "superscript"
    is_hidden = _value(run, "rpr/vanish") not in (None, "0", "false", "off")
    return is_hidden or (is_raised and run.findtext("t", "").isdigit())


def _is_heading(element: Element) -> bool:
    """Whether a style or a paragraph is at the top of the outline."""
    if named := _HEADING.fullmatch(_value(element, "name") or ""):
        return int(named[1]) <= CHAPTER_LEVELS
    return _value(element, "ppr/outlinelvl") in [str(level) for level in range(CHAPTER_LEVELS)]


def _value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else found.get("val", "")
