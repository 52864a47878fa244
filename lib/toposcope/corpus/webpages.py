"""HTML: the text that a browser shows."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from lxml import etree

from toposcope.corpus.documents import Document, Marks
from toposcope.corpus.paragraphs import CHAPTER_LEVELS
from toposcope.corpus.prose import LINE, PARAGRAPH, Anchor, Prose
from toposcope.corpus.source import Items, Source
from toposcope.files.limits import check_depth

MAX_HTML_DEPTH = 2000  # Old pages leave tags open by the hundred.

_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table
    td th tr ul""".split()
)
_UNSEEN = frozenset("datalist iframe noscript rt script select style svg template title".split())
_PAGE_CLASS = re.compile(r"(?:^|\s)(?:x-ebookmaker-)?page-?(?:num|no\b)", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\W*(?:p|pg|page|s|seite)?\W{0,3}(?:\d*|[ivxlc]*)\W{0,9}", re.IGNORECASE)
_PAGE_LABEL = re.compile(r"\d+|\b[ivxlcIVXLC]+\b")
_HEADINGS = [f"h{level + 1}" for level in range(CHAPTER_LEVELS)]
_NOTE_LINK = re.compile(r"noteref|fnanchor|backlink|footnote-back")
_NOTE_NUMBER = re.compile(r"\W*(?:\d*|[A-Za-z])\W{0,9}")
# XHTML may close these where they open. HTML would take all that follows for their content.
_SELF_CLOSED = re.compile(r"<(?:title|script|style|iframe|textarea)\b[^<>]{0,500}/>")


def read_html(source: Source) -> Items:
    yield html_document(source.name, source.read_text())


def html_bytes(text: str) -> bytes:
    """What lxml's HTML parser is to be given."""
    return _SELF_CLOSED.sub("", text).encode() or b" "


def html_document(doc_id: str, markup: str) -> Document:
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)
    etree.fromstring(html_bytes(markup), parser)
    text, title = str(page.prose), " ".join("".join(page.title).split()) or None
    pages: Marks = tuple((at.offset, label) for at, label in page.pages if at.offset is not None)
    spans = ((at.offset, end) for at, end in page.headings if at.offset is not None)
    chapters = tuple((at, " ".join(text[at:end][:300].split())) for at, end in spans if at < end)
    return Document(doc_id, text, title, page.lang, None, pages, page.metadata, chapters)


class _Open(NamedTuple):
    tag: str
    is_shown: bool = True
    is_preformatted: bool = False
    numbers: re.Pattern[str] | None = None  # What is a page's or a note's number here, and no text.
    start: Anchor | None = None  # Of a heading.


class _Page:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self) -> None:
        self.prose = Prose()
        self.title: list[str] = []
        self.lang: str | None = None
        self.metadata: dict[str, str] = {}
        self.pages: list[tuple[Anchor, str]] = []
        self.headings: list[tuple[Anchor, int]] = []
        self._open = [_Open("")]
        self._line_is_empty = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        check_depth(len(self._open), MAX_HTML_DEPTH)
        _, shown, preformatted, numbers, _ = self._open[-1]
        is_hidden = tag in _UNSEEN
        if attributes and tag not in ("html", "body"):  # A script shows a page that starts hidden.
            is_hidden |= "hidden" in attributes
            numbers = self._numbers(attributes) or numbers
        if tag == "title" and not shown:  # An icon's title is not the page's.
            tag = "svg"
        start = self.prose.anchor() if tag in _HEADINGS else None
        is_shown = shown and not is_hidden
        self._open.append(_Open(tag, is_shown, preformatted or tag == "pre", numbers, start))
        if tag == "html":
            self.lang = attributes.get("lang") or attributes.get("xml:lang")
        elif tag == "meta" and (name := attributes.get("name", "").lower()) in ("author", "date"):
            self.metadata[name] = attributes.get("content", "")
        elif tag == "br" and shown:
            self._end_line()
        elif tag in _BLOCKS and is_shown:
            self.prose.gap(PARAGRAPH)

    def _numbers(self, attributes: Mapping[str, str]) -> re.Pattern[str] | None:
        roles = " ".join(attributes.get(name, "") for name in ("class", "epub:type", "role"))
        if "pagebreak" in roles or _PAGE_CLASS.search(roles):
            stated = attributes.get("aria-label") or attributes.get("title") or ""
            if label := _PAGE_LABEL.search(stated[:40]):
                self.pages.append((self.prose.anchor(), label[0]))
            return _PAGE_NUMBER
        return _NOTE_NUMBER if _NOTE_LINK.search(roles) else None

    def end(self, _: str) -> None:
        if len(self._open) > 1:
            closed = self._open.pop()
            if closed.start:
                self.headings.append((closed.start, self.prose.seal()))
            if closed.is_shown and closed.tag in _BLOCKS:
                self.prose.gap(PARAGRAPH)

    def data(self, text: str) -> None:
        tag, shown, preformatted, numbers, _ = self._open[-1]
        if tag == "title":
            self.title.append(text)
        elif shown and not (numbers and len(text) < 40 and numbers.fullmatch(text)):
            for number, line in enumerate(text.split("\n") if preformatted else [text]):
                if number:
                    self._end_line()
                self.prose.write(line.replace("\N{SOFT HYPHEN}", ""))
                self._line_is_empty &= not line.strip()

    def close(self) -> None:
        """The parser requires this method."""

    def _end_line(self) -> None:
        self.prose.gap(PARAGRAPH if self._line_is_empty else LINE)
        self._line_is_empty = True
