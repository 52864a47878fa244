"""HTML: the text that a browser shows."""

from collections.abc import Mapping

from lxml import etree

from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.gutenberg import split_gutenberg
from toposcope.corpus.markup import decode_markup
from toposcope.corpus.prose import LINE, PARAGRAPH, Prose
from toposcope.corpus.source import Items, Source, check_depth

MAX_HTML_DEPTH = 2000  # Old pages leave tags open by the hundred.

_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre section summary table
    td th tr ul""".split()
)
_UNSEEN = frozenset("datalist iframe noscript rt script select style svg template title".split())


def read_html(source: Source) -> Items:
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)
    etree.fromstring(decode_markup(source.read_all()).encode() or b" ", parser)
    book = split_gutenberg(str(page.prose))
    if not book.text.strip():
        yield Reject(source.name, "it has no text")
        return
    title = book.title or " ".join("".join(page.title).split()) or None
    yield Document(source.name, book.text, title, page.lang, metadata=page.metadata | book.metadata)


class _Page:
    """Takes the parser's events, so that no tree is built."""

    def __init__(self) -> None:
        self.prose = Prose()
        self.title: list[str] = []
        self.lang: str | None = None
        self.metadata: dict[str, str] = {}
        self._open: list[tuple[str, bool, bool]] = [("", True, False)]  # Tag, shown, preformatted.
        self._line_is_empty = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        check_depth(len(self._open), MAX_HTML_DEPTH)
        _, shown, preformatted = self._open[-1]
        hidden = "hidden" in attributes or "pagenum" in attributes.get("class", "")
        if tag == "title" and not shown:  # An icon's title is not the page's.
            tag = "svg"
        self._open.append(
            (tag, shown and not hidden and tag not in _UNSEEN, preformatted or tag == "pre")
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
            tag, shown, _preformatted = self._open.pop()
            if shown and tag in _BLOCKS:
                self.prose.gap(PARAGRAPH)

    def data(self, text: str) -> None:
        tag, shown, preformatted = self._open[-1]
        if tag == "title":
            self.title.append(text)
        elif shown:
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
