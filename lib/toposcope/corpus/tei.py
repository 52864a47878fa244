"""TEI P4 and P5: the author's text, with its pages and the place names that it marks."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from functools import partial
from xml.etree.ElementTree import Element

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Reject, Span
from toposcope.corpus.markup import EXTERNAL, parse_xml, words_of
from toposcope.corpus.prose import LINE, PARAGRAPH, SPACE, Anchor, Prose
from toposcope.corpus.source import Items, Source
from toposcope.corpus.tei_header import author_ids, describe
from toposcope.corpus.tei_places import Places, is_place_name

_BLOCKS = frozenset(
    """ab argument back body byline caption castitem cell closer dateline div div0 div1 div2 div3
    div4 div5 div6 div7 docedition docimprint doctitle entry epigraph floatingtext front head item
    label lg list listbibl opener p postscript row salute signed sp speaker table text titlepage
    titlepart trailer u""".split()
)
_LINES = frozenset(("l", "addrline", "line"))
_PHRASES = frozenset("s stage bibl docauthor docdate".split())  # These never share a word.
_TOKENS = frozenset(("w", "tok", "pc"))
_NAMING = frozenset("name rs persname orgname placename geogname settlement region country".split())
# The editors' and the printer's words, and what the author struck out.
_LEFT_OUT = frozenset(
    """binaryobject certainty del desc facsimile figdesc fs fw index interp interpgrp listperson
    listplace location metamark respons spangrp surplus teiheader witdetail""".split()
)
_ASIDES = frozenset(("note", "figure"))
_ALTERNATIVES = frozenset(("choice", "app", "rdggrp"))
_PREFERRED = ("corr", "expan", "reg", "lem", "rdggrp", "rdg")
_P4_READINGS = {"sic": "corr", "abbr": "expan", "orig": "reg"}
_LINE_END_GLYPH = re.compile("EOL(un)?hyphen")  # The Text Creation Partnership's.
_GLOSS = re.compile(r"\[[-+]?[\d.]+, ?[-+]?[\d.]+\]|\(inhabited place\)")
_LOST_LETTER = "•"
_BY_AUTHOR = re.compile(r"#?(au|aut|auth|author|authorial|autor|orig|original|source)", re.I)
_BY_EDITOR = re.compile(r"\b(ed|edit\w*|transcri\w*|translat\w*|crit\w*|textcrit\w*|app)\b", re.I)


def read_tei(source: Source) -> Items:
    root = _root(source)
    works = [element for element in root.iter() if element.tag in ("tei", "tei.2")]
    places = Places(root, source.name, partial(_companion_root, source))
    glyphs = {e.get("id", ""): e.findtext("mapping") for e in root.iterfind(".//chardecl/*")}
    for number, work in enumerate(works, start=1):
        doc_id = source.name if works == [root] else f"{source.name}#{work.get('id', number)}"
        text = _Text(places, author_ids(work), glyphs)
        for part in work.findall("text") or work.findall("sourcedoc"):
            text.render(part)
        yield text.document(doc_id, work)
    outside = [element.get("href", "") for element in root.iter(EXTERNAL)]
    if outside or not works:
        names = ", ".join(outside[:5])[:300]
        reason = f"what it includes from {names} is left out: no other file is fetched"
        yield Reject(f"{source.name}#external", reason if outside else "it holds no TEI text")


def _root(source: Source) -> Element:
    return parse_xml(source.read_text(), source.longest)


def _companion_root(source: Source, name: str) -> Element | None:
    """Another file of the corpus. If it is damaged, it is rejected when its own turn comes."""
    if name in source.companions:
        with suppress(InputError, OSError), source.companions[name]() as stream:
            return _root(replace(source, stream=stream, name=name))
    return None


class _Text:
    """One work's text. Notes and captions follow their paragraph, so that they split no word."""

    def __init__(self, places: Places, authors: set[str], glyphs: dict[str, str | None]) -> None:
        self._places, self._authors, self._glyphs = places, authors, glyphs
        self._prose = Prose()
        self._spans: list[Span] = []
        self._pages: list[tuple[Anchor, str | None]] = []
        self._asides: list[tuple[Element, str | None]] = []
        self._page: str | None = None
        self._in_name = self._in_token = self._in_quotation = False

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
        elif tag in ("lb", "pb", "cb") or element.get("break") == "no":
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
        elif not self._in_name and is_place_name(element):
            self._place_name(element)
        elif tag in _LINES:
            prose.gap(LINE)
            self._content(element)
            prose.gap(LINE)
        else:
            self._inline(element)

    def _inline(self, element: Element) -> None:
        if element.tag in _TOKENS and not self._in_token:
            self._token(element)
        elif element.tag == "g":
            self._glyph(element)
        elif element.tag == "gap" and (letters := _lost_letters(element)):
            self._prose.write(letters)
        elif element.tag in ("space", "gap"):
            self._prose.gap(0 if self._in_token else SPACE)
        elif element.tag == "expan":
            for part in element.iter("am"):  # The mark of abbreviation, for which `ex` stands.
                part[:], part.text = [], None
            self._content(element)
        elif element.tag in _PHRASES:
            self._prose.separate()
            self._content(element)
            self._prose.separate()
        else:
            self._content(element)

    def _content(self, element: Element) -> None:
        self._write(element.text, element)
        hidden = _hidden_in(element, self._in_name)
        for child in element:
            if child.tag == "del" and element.tag == "restore":
                self._content(child)
            elif child not in hidden:
                self.render(child)
            self._write(child.tail, element)

    def _write(self, text: str | None, parent: Element) -> None:
        """A line break between two tags is indentation: it may part words, but not split one."""
        if not (text and "\n" in text and text.isspace()):
            self._prose.write(text)
        elif not (self._in_token or parent.tag in ("expan", "abbr")):
            self._prose.separate()

    def _token(self, token: Element) -> None:
        """Tokenised texts often have no spaces between their words, or a line for each."""
        prose, join, text = self._prose, token.get("join"), words_of(token)
        left, right = join in ("left", "both"), join in ("right", "both")
        if text == '"':
            self._in_quotation = not self._in_quotation
            left, right = not self._in_quotation, self._in_quotation
        if token.get("part") in ("M", "F"):
            prose.end_line(0, in_word=True)
        prose.separate()
        if left:
            prose.join()
        self._in_token = True
        self._content(token)
        self._in_token = False
        if right or token.get("pre") == "true":
            prose.join()

    def _glyph(self, glyph: Element) -> None:
        reference = glyph.get("ref", "")
        if _LINE_END_GLYPH.search(reference):
            self._prose.end_line(0, in_word=True)
        elif text := words_of(glyph) or self._glyphs.get(reference.lstrip("#")):
            if unicodedata.combining(text[0]):
                self._prose.join()
            self._prose.write(text)

    def _break(self, element: Element) -> None:
        in_word = element.get("break") == "no" or element.get("type") in ("inWord", "worddiv")
        is_line = element.tag == "lb" and not self._in_name
        self._prose.end_line(LINE if is_line else SPACE, in_word or self._in_token)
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


def _hidden_in(element: Element, in_name: bool) -> set[Element]:
    """The children that say something about an element's words, and are not among them."""
    hidden = {child for child in element.findall("reg") if _is_gloss(child, element)}
    if in_name:
        hidden.update(child for child in element if child.tag in ("geo", "idno"))
    return hidden


def _is_gloss(reg: Element, parent: Element) -> bool:
    """Perseus puts a gazetteer's entry into a `reg` beside the name as the author wrote it."""
    if parent.tag not in _NAMING:
        return bool(_GLOSS.search(words_of(reg)))
    is_entry = (
        parent.tag in ("name", "rs") or "key" in parent.attrib or _GLOSS.search(words_of(reg))
    )
    return bool(is_entry) and words_of(parent) != words_of(reg)


def _lost_letters(gap: Element) -> str:
    """A mark for each letter that a gap stands for, or nothing if it is a word or more."""
    size = " ".join(gap.get(key, "") for key in ("quantity", "extent", "unit")).strip()
    if size and not re.search("letter|char", size):
        return ""
    if not size and not (gap.tail or " ")[0].islower():
        return ""
    count = re.search(r"\d{1,2}", size)
    return _LOST_LETTER * (int(count[0]) if count else 1)
