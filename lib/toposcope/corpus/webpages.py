"""HTML: the text that a browser shows."""

import re
from collections.abc import Mapping

from lxml import etree

from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.gutenberg import split_books
from toposcope.corpus.prose import LINE, PARAGRAPH, Prose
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


def read_html(source: Source) -> Items:
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)
    etree.fromstring(source.read_text().encode() or b" ", parser)
    books = split_books(str(page.prose))
    if not books:
        yield Reject(source.name, "it has no text")
    for number, book in enumerate(books, start=1):
        doc_id = source.name if number == 1 else f"{source.name}#{number}"
        title = book.title or " ".join("".join(page.title).split()) or None
        yield Document(doc_id, book.text, title, page.lang, metadata=page.metadata | book.metadata)


class _Page:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self) -> None:
        self.prose = Prose()
        self.title: list[str] = []
        self.lang: str | None = None
        self.metadata: dict[str, str] = {}
        # Each open tag, and whether it is shown, is preformatted and may hold a page's number.
        self._open = [("", True, False, False)]
        self._line_is_empty = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        check_depth(len(self._open), MAX_HTML_DEPTH)
        _, shown, preformatted, numbers = self._open[-1]
        if tag not in ("html", "body"):  # A script shows a page that starts hidden.
            shown_here = shown and "hidden" not in attributes
            numbers = numbers or bool(_PAGE_CLASS.search(attributes.get("class", "")))
        else:
            shown_here = shown
        if tag == "title" and not shown:  # An icon's title is not the page's.
            tag = "svg"
        self._open.append(
            (tag, shown_here and tag not in _UNSEEN, preformatted or tag == "pre", numbers)
        )
        if tag == "html":
            self.lang = attributes.get("lang") or attributes.get("xml:lang")
        elif tag == "meta" and (name := attributes.get("name", "").lower()) in ("author", "date"):
            self.metadata[name] = attributes.get("content", "")
        elif tag == "br" and shown:
            self._end_line()
        elif tag in _BLOCKS and self._open[-1][1]:
            self.prose.gap(PARAGRAPH)

    def end(self, _: str) -> None:
        if len(self._open) > 1:
            tag, shown, *_rest = self._open.pop()
            if shown and tag in _BLOCKS:
                self.prose.gap(PARAGRAPH)

    def data(self, text: str) -> None:
        tag, shown, preformatted, numbers = self._open[-1]
        if tag == "title":
            self.title.append(text)
        elif shown and not (numbers and len(text) < 40 and _PAGE_NUMBER.fullmatch(text)):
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
