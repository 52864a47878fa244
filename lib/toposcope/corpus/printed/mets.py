"""METS: the pages of an issue or a volume as one document, or as one for each article."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from xml.etree.ElementTree import Element

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.markup import parse_xml, root_tag, words_of
from toposcope.corpus.printed.alto import alto_pages
from toposcope.corpus.printed.flowing import flow
from toposcope.corpus.printed.hocr import hocr_pages
from toposcope.corpus.printed.mets_links import PageFiles, is_page_link
from toposcope.corpus.printed.page_xml import page_xml_pages
from toposcope.corpus.printed.pages import Page
from toposcope.corpus.printed.running_heads import without_running_heads
from toposcope.corpus.source import Items, Source

_PAGE_READERS = {"alto": alto_pages, "pcgts": page_xml_pages, "html": hocr_pages}

type Position = tuple[int, int]  # Of a block: its page, and its rank there.


def read_mets(source: Source) -> Items:
    root = parse_xml(source.read_text(), source.longest)
    pages, of_file, characters = list[Page](), dict[str, range](), 0
    for file_id, name, label in _page_files(root, source):
        try:
            found = _pages(source, name)
        except (InputError, OSError) as error:
            yield Reject(f"{source.name}#{file_id}", f"its page {name}: {error}")
            continue
        of_file[file_id] = range(len(pages), len(pages) + len(found))
        pages += [Page(label if len(found) == 1 else page.label, page.blocks) for page in found]
        characters += sum(len(line) for p in found for block in p.blocks for line in block.lines)
        source.check_length(characters)
    if not of_file:
        raise InputError("none of its pages is beside it as ALTO, PAGE XML or hOCR")
    yield from _documents(source.name, _Issue(root, without_running_heads(pages), of_file))


def _page_files(root: Element, source: Source) -> Iterator[tuple[str, str, str]]:
    """Each page's file id, file name and label, in order. Of its transcriptions the last counts."""
    files = PageFiles(source.companions)
    links = {
        file.get("id", ""): link
        for file in root.iter("file")
        for location in file.findall("flocat")
        if is_page_link(link := location.get("href", ""))
    }
    divisions = [d for d in root.iter("div") if d.get("type", "").lower().endswith("page")]
    if all(division.get("order", "").isdecimal() for division in divisions):
        divisions.sort(key=lambda division: int(division.get("order", "")))
    rank = {file_id: at for at, file_id in enumerate(links)}
    pages = [
        (max(ids, key=rank.__getitem__), division.get("orderlabel", "").strip(" -"))
        for division in divisions
        if (ids := [i for part in division.iter() if (i := part.get("fileid", "")) in links])
    ]
    labels = dict(pages) or dict.fromkeys(links, "")
    names = {files.find(source.name, links[i]) or links[i]: i for i in labels}
    if any(name in source.companions for name in names):
        for number, (name, file_id) in enumerate(names.items(), start=1):
            yield file_id, name, labels[file_id] or str(number)


def _pages(source: Source, name: str) -> list[Page]:
    if name not in source.companions:
        raise InputError("it is missing")
    with source.companions[name]() as stream:
        file = replace(source, stream=stream, name=name)
        read = _PAGE_READERS.get(root_tag(file.head()))
        if not read:
            raise InputError("it is not ALTO, PAGE XML or hOCR")
        return read(file.read_text(), source.longest)


class _Issue:
    def __init__(self, root: Element, pages: list[Page], of_file: dict[str, range]) -> None:
        self.root, self.pages = root, pages
        self._by_id = {element.get("id"): element for element in root.iter()}
        self._blocks: dict[tuple[str, str], list[Position]] = defaultdict(list)
        for file_id, numbers in of_file.items():
            for number in numbers:
                for at, block in enumerate(pages[number].blocks):
                    for id_ in block.ids:
                        self._blocks[file_id, id_].append((number, at))
        self._links: dict[str, list[str]] = defaultdict(list)
        for link in root.iter("smlink"):
            self._links[link.get("from", "")].append(link.get("to", ""))
        for group in root.iter("smlinkgrp"):
            ends = [end.get("href", "").lstrip("#") for end in group.findall("smlocatorlink")]
            self._links["".join(ends[:1])] += ends[1:]

    def blocks_of(self, article: Element) -> Iterator[Position]:
        """An article holds its areas, or is linked to the parts of pages that hold them."""
        linked = [self._by_id.get(id_) for id_ in self._links.get(article.get("id", ""), ())]
        parts = [
            part for part in linked if part is not None and part.get("type", "").lower() != "page"
        ]
        for area in (area for part in (article, *parts) for area in part.iter("area")):
            first, last = (
                self._blocks.get((area.get("fileid", ""), area.get(end, "")), [])
                for end in ("begin", "end")
            )
            yield from first
            if first and last and first[0][0] == last[-1][0]:
                yield from ((first[0][0], at) for at in range(first[0][1], last[-1][1] + 1))

    def stated(self, division: Element, path: str) -> str:
        """A value in the MODS record of a division."""
        records = (self._by_id.get(id_) for id_ in division.get("dmdid", "").split())
        values = (words_of(record.find(path)) for record in records if record is not None)
        return next(filter(None, values), "")


def _is_article(division: Element) -> bool:
    return division.get("type", "").lower() == "article"


def _documents(name: str, issue: _Issue) -> Iterator[Document]:
    """Each article, and then whatever is in none of them."""
    maps = issue.root.findall("structmap")
    logical = [m for m in maps if m.get("type", "").lower() == "logical"] or maps
    divisions = [division for one in logical[:1] for division in one.iter("div")]
    outer = takewhile(lambda d: not _is_article(d), divisions[:3])
    title = next(filter(None, (issue.stated(d, ".//title") for d in outer)), None)
    title = title or issue.root.get("label")
    about = {"date": words_of(issue.root.find(".//dateissued")), "publication": title}
    about = {key: value for key, value in about.items() if value}
    left = dict.fromkeys(
        (number, at) for number, page in enumerate(issue.pages) for at in range(len(page.blocks))
    )

    def document(doc_id: str, positions: list[Position], title: str | None) -> Document:
        pages: dict[int, Page] = {}
        for number, at in positions:
            page = issue.pages[number]
            pages.setdefault(number, Page(page.label, [])).blocks.append(page.blocks[at])
            del left[number, at]
        return replace(flow(doc_id, list(pages.values())), title=title, metadata=about)

    articles = filter(_is_article, divisions)
    whole = len(left)
    for number, article in enumerate(articles, start=1):
        if positions := [at for at in dict.fromkeys(issue.blocks_of(article)) if at in left]:
            headline = issue.stated(article, ".//title") or article.get("label")
            yield document(f"{name}#{article.get('id') or number}", positions, headline)
    if left or not whole:
        yield document(name, list(left), title)
