"""TEI P4 and P5: the author's text, with its pages and the place names that it marks."""

import re
from xml.etree.ElementTree import Element

from toposcope.corpus.documents import Document, Reject, Span
from toposcope.corpus.markup import EXTERNAL, parse_xml
from toposcope.corpus.prose import LINE, PARAGRAPH, SPACE, Anchor, Prose
from toposcope.corpus.source import Items, Source
from toposcope.corpus.tei_header import Places, author_ids, describe

_BLOCKS = frozenset(
    """ab argument back body byline caption castitem cell closer dateline div div0 div1 div2 div3
    div4 div5 div6 div7 docedition docimprint doctitle entry epigraph floatingtext front head item
    label lg list listbibl opener p postscript row salute signed sp speaker table text titlepage
    titlepart trailer u""".split()
)
_LINES = frozenset(("l", "addrline", "line"))
# The editors' and the printer's words, and what the author struck out.
_LEFT_OUT = frozenset(
    """binaryobject certainty del desc facsimile figdesc fs fw index interp interpgrp listperson
    listplace location metamark respons spangrp surplus teiheader witdetail""".split()
)
_ASIDES = frozenset(("note", "figure"))
_ALTERNATIVES = frozenset(("choice", "app", "rdggrp"))
_PREFERRED = ("corr", "expan", "reg", "lem", "rdggrp", "rdg")
_P4_READINGS = {"sic": "corr", "abbr": "expan", "orig": "reg"}
_PLACE_NAMES = frozenset(("placename", "geogname", "settlement", "region", "country"))
_BY_AUTHOR = re.compile(r"#?(au|aut|auth|author|authorial|autor|orig|original|source)", re.I)
_BY_EDITOR = re.compile(r"\b(ed|edit\w*|transcri\w*|translat\w*|crit\w*|textcrit\w*|app)\b", re.I)


def read_tei(source: Source) -> Items:
    root = parse_xml(source.read_text(), source.longest)
    works, places = [e for e in root.iter() if e.tag in ("tei", "tei.2")], Places(root)
    for number, work in enumerate(works, start=1):
        doc_id = source.name if works == [root] else f"{source.name}#{work.get('id', number)}"
        text = _Text(places, author_ids(work))
        for part in work.findall("text") or work.findall("sourcedoc"):
            text.render(part)
        yield text.document(doc_id, work)
    outside = [element.get("href", "") for element in root.iter(EXTERNAL)]
    if outside or not works:
        names = ", ".join(outside[:5])[:300]
        reason = f"what it includes from {names} is left out: no other file is fetched"
        yield Reject(f"{source.name}#external", reason if outside else "it holds no TEI text")


class _Text:
    """One work's text. Notes and captions follow their paragraph, so that they split no word."""

    def __init__(self, places: Places, authors: set[str]) -> None:
        self._places, self._authors = places, authors
        self._prose = Prose()
        self._spans: list[Span] = []
        self._pages: list[tuple[Anchor, str | None]] = []
        self._asides: list[tuple[Element, str | None]] = []
        self._page: str | None = None
        self._in_name = False

    def document(self, doc_id: str, work: Element) -> Document | Reject:
        if not (text := str(self._prose)):
            return Reject(doc_id, "it has no text")
        title, lang, metadata = describe(work)
        pages = {at.offset: page for at, page in self._pages if at.offset is not None}
        spans = tuple(self._spans) or None
        return Document(doc_id, text, title, lang, spans, tuple(pages.items()), metadata)

    def render(self, element: Element) -> None:
        tag, prose = element.tag, self._prose
        if tag in _LEFT_OUT or (tag in ("note", "div") and self._is_editors(element)):
            for turn in element.iter("pb"):
                self._turn_to(turn.get("n"))
        elif tag in _BLOCKS:
            self._end_paragraph()
            self._content(element)
            self._end_paragraph()
        elif tag in ("lb", "pb", "cb"):
            self._break(element)
        elif tag in _ASIDES:
            prose.end_line(0)  # Transcribers put a marginal note where a line ends.
            self._asides.append((element, self._page))
        elif tag in _ALTERNATIVES:
            readings = (child for wanted in _PREFERRED for child in element.findall(wanted))
            if len(element):
                self.render(next(readings, element[0]))
        elif reading := element.get(_P4_READINGS.get(tag, "")):
            prose.write(reading)
        elif tag == "subst":
            for child in element:
                self.render(child)
        elif not self._in_name and _is_place_name(element):
            self._place_name(element)
        elif tag in _LINES:
            prose.gap(LINE)
            self._content(element)
            prose.gap(LINE)
        elif tag in ("space", "gap"):
            prose.gap(SPACE)
        else:
            self._content(element)

    def _content(self, element: Element) -> None:
        self._prose.write(element.text)
        previous, is_glossed = None, self._in_name and _has_own_text(element)
        for child in element:
            if child.tag == "w" and previous is not None and _are_apart(previous, child):
                self._prose.gap(SPACE)
            if not (child.tag == "reg" and is_glossed):
                self.render(child)
            self._prose.write(child.tail)
            previous = child

    def _break(self, element: Element) -> None:
        in_word = element.get("break") == "no" or element.get("type") in ("inWord", "worddiv")
        is_line = element.tag == "lb" and not self._in_name
        self._prose.end_line(LINE if is_line else SPACE, in_word)
        if element.tag == "pb":
            self._turn_to(element.get("n"))

    def _turn_to(self, page: str | None) -> None:
        self._page = page
        self._pages.append((self._prose.anchor(), page))

    def _place_name(self, element: Element) -> None:
        start, self._in_name = self._prose.anchor(), True
        self._content(element)
        self._in_name = False
        if start.offset is not None:
            self._spans.append(Span(start.offset, self._prose.seal(), *self._places.of(element)))

    def _end_paragraph(self) -> None:
        self._prose.gap(PARAGRAPH)
        if self._in_name or not self._asides:
            return
        asides, self._asides, resumed = self._asides, [], self._page
        for aside, page in asides:
            if any(re.search(r"\w", text) for text in aside.itertext()):
                self._turn_to(page)
                self._content(aside)
                self._end_paragraph()
                # A page that turns inside the last note has turned for the text as well.
                resumed = self._page if page == resumed else resumed
        self._turn_to(resumed)

    def _is_editors(self, element: Element) -> bool:
        """Whether a note or a division says that it is by someone other than the author."""
        kind = element.get("type", "")
        if element.tag == "div":
            return kind.lower() in ("editorial", "apparatus", "commentary")
        if _BY_AUTHOR.fullmatch(kind):
            return False
        writers = (element.get("resp") or element.get("hand") or "").split()
        if any(_BY_AUTHOR.fullmatch(w) or w.lstrip("#").lower() in self._authors for w in writers):
            return False
        return bool(writers or _BY_EDITOR.search(kind))


def _is_place_name(element: Element) -> bool:
    if element.tag in ("name", "rs"):
        return element.get("type", "").lower() in ("place", "placename", "geog", "city", "country")
    return element.tag in _PLACE_NAMES


def _has_own_text(name: Element) -> bool:
    """Perseus puts a gazetteer's entry into a `reg` beside the name as the author wrote it."""
    return any(text and text.strip() for text in (name.text, *(child.tail for child in name)))


def _are_apart(first: Element, second: Element) -> bool:
    """Tokenised texts often have no spaces between their words."""
    joined = first.get("join") in ("right", "both") or second.get("join") in ("left", "both")
    return first.tag == "w" and not joined
