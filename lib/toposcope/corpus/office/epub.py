"""EPUB 2 and 3: the spine's files in order, with the book's title, author and date."""

from dataclasses import replace
from xml.etree.ElementTree import Element

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document
from toposcope.corpus.markup import words_of
from toposcope.corpus.office.package import Package, linked_path, open_package
from toposcope.corpus.source import Items, Source
from toposcope.corpus.webpages import html_document


def read_epub(source: Source) -> Items:
    with open_package(source) as package:
        roots = package.xml("META-INF/container.xml").iter("rootfile")
        path = next((root.get("full-path", "") for root in roots), "a package document")
        book = package.xml(path)
        items = {item.get("id"): item for item in book.iter("item")}
        contents = _contents(package, path, list(items.values()))
        spine = [
            linked_path(path, item.get("href", ""))
            for item in (items.get(entry.get("idref")) for entry in book.iter("itemref"))
            if item is not None and "html" in item.get("media-type", "html") and not _is_nav(item)
        ]
        locks = package.optional_xml("META-INF/encryption.xml").iter("cipherreference")
        if {linked_path("", lock.get("uri", "")) for lock in locks}.intersection(spine):
            raise InputError("it is encrypted (DRM); use a copy that is not")
        parts = [html_document(part, package.text(part)) for part in dict.fromkeys(spine)]
    parts = [
        replace(part, chapters=((0, contents[part.doc_id]),))
        if part.doc_id in contents and not part.chapters
        else part
        for part in parts
        if part.text
    ]
    yield _described(_joined(source.name, parts), book.find("metadata"))


def _is_nav(item: Element) -> bool:
    return "nav" in item.get("properties", "").split()


def _contents(package: Package, path: str, items: list[Element]) -> dict[str, str]:
    """The first entry for each file in the table of contents. It names one that has no heading."""
    tables = (item for item in items if _is_nav(item) or "ncx" in item.get("media-type", ""))
    table = next((linked_path(path, item.get("href", "")) for item in tables), "")
    try:
        root = package.optional_xml(table)
    except InputError:  # The text does not depend on it.
        return {}
    links: list[tuple[str | None, Element | None]]
    links = [(a.get("href"), a) for nav in root.findall(".//nav")[:1] for a in nav.iter("a")]
    links += [
        (content.get("src"), point.find("navlabel"))
        for point in root.iter("navpoint")
        for content in point.findall("content")
    ]
    return {linked_path(table, link or ""): words_of(label) for link, label in reversed(links)}


def _joined(doc_id: str, parts: list[Document]) -> Document:
    starts, length = [], 0
    for part in parts:
        starts.append(length)
        length += len(part.text) + 2
    placed = list(zip(starts, parts, strict=True))
    pages = tuple((start + at, label) for start, part in placed for at, label in part.pages)
    chapters = tuple((start + at, label) for start, part in placed for at, label in part.chapters)
    return Document(doc_id, "\n\n".join(p.text for p in parts), pages=pages, chapters=chapters)


def _described(document: Document, metadata: Element | None) -> Document:
    def values(tag: str, attribute: str, *wanted: str) -> list[str]:
        found = () if metadata is None else metadata.iter(tag)
        return [words_of(e) for e in found if e.get(attribute, "") in ("", *wanted) and words_of(e)]

    dates = values("date", "event", "publication", "original-publication", "creation")
    stated = {
        "author": "; ".join(values("creator", "role", "aut")),
        # Calibre writes the year 101 for an unknown date.
        "date": min((date[:10] for date in dates if not date.startswith("0101")), default=""),
    }
    return replace(
        document,
        title=next(iter(values("title", "")), None),
        lang=next(iter(values("language", "")), None),
        metadata={name: value for name, value in stated.items() if value},
    )
