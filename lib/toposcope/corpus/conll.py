"""Files of tokens with tags, as in CoNLL and HIPE: documents whose place names are given."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Reject, Span
from toposcope.corpus.source import Items, Source

_HIPE_HEADER = re.compile(r"(?:# global\.columns = )?TOKEN\s+NE-COARSE")
_TAG = re.compile(r"O|([BIESLU])-(\S+)")
_PLACES = frozenset(("loc", "location", "gpe", "place", "building", "street"))
_COMMENT = re.compile(r"# ?(?:hipe2022:)?([\w ]{1,40}?) ?= *(.*)")
_IDS = ("document_id", "newdoc id", "doc_id")
_KEPT = {"date": "date", "publication_title": "publication", "newspaper": "publication"}
_CLOSING = re.compile(r"[.,;:!?)\]%]+|['’]s|n't")


def is_token_file(head: str) -> bool:
    """Whether a text or a table starts as HIPE's do, or with lines that all end in a tag."""
    if _HIPE_HEADER.match(head) or head.startswith("-DOCSTART-"):
        return True
    rows = [
        line.split() for line in head[:4000].split("\n")[:-1] if line.strip() and line[0] != "#"
    ]
    are_tagged = all(1 < len(row) < 6 and _TAG.fullmatch(row[-1]) for row in rows)
    return len(rows) > 3 and are_tagged and any(row[-1] == "O" for row in rows)


def read_conll(source: Source) -> Items:
    lines = source.read_text().replace("\r\n", "\n").replace("\r", "\n").split("\n")
    is_hipe = bool(_HIPE_HEADER.match(lines[0]))
    texts = [text for text in _texts(lines, is_hipe) if text.words or text.problem]
    if not texts:
        raise InputError("it has no tokens")
    for number, text in enumerate(texts, start=1):
        name = f"{source.name}#{number}" if len(texts) > 1 else source.name
        yield Reject(name, text.problem) if text.problem else text.document(name)


@dataclass
class _Text:
    about: dict[str, str] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    problem: str = ""
    length: int = 0
    gap: str = ""  # What goes before the next token.
    open_kind: str = ""  # Of the name that the next token may continue.

    def add(self, token: str, tag: re.Match[str], flags: str | None) -> None:
        """`flags` are HIPE's. Other files do not say where the spaces were."""
        is_attached = flags is None and _CLOSING.fullmatch(token) and self.gap == " "
        gap = "" if is_attached or not self.words else self.gap
        start, self.length = self.length + len(gap), self.length + len(gap) + len(token)
        self.words.append(gap + token)
        kind = (tag[2] or "").lower().partition(".")[0]
        if kind in _PLACES:
            goes_on = tag[1] in "IEL" and kind == self.open_kind
            self.spans.append(Span(self.spans.pop().start if goes_on else start, self.length))
        self.open_kind = kind if tag[1] in ("B", "I") else ""
        is_joined = "NoSpaceAfter" in (flags or "") or (flags is None and token in "([")
        self.gap = "" if is_joined else " "

    def document(self, name: str) -> Document:
        doc_id = next((self.about[key] for key in _IDS if self.about.get(key)), name)
        metadata = {_KEPT[key]: value for key, value in self.about.items() if key in _KEPT}
        text, lang = "".join(self.words), self.about.get("language")
        return Document(doc_id, text, lang=lang, spans=tuple(self.spans), metadata=metadata)


def _texts(lines: list[str], is_hipe: bool) -> Iterator[_Text]:
    text, has_numbers = _Text(), not is_hipe and _numbered(lines)
    for number, line in enumerate(lines, start=1):
        cells = line.rstrip().split("\t") if "\t" in line.rstrip() else line.split()
        comment = _COMMENT.fullmatch(line.rstrip()) if line.startswith("#") else None
        # In HIPE 2020, a document's language comes before its id.
        opens = comment and (comment[1] in _IDS or (is_hipe and comment[1] == "language"))
        if (opens and text.words) or line.startswith("-DOCSTART-"):
            yield text
            text = _Text()
        if comment:
            text.about[comment[1]] = comment[2]
        elif not cells:
            text.gap, text.open_kind = "\n", ""
        elif not (line.startswith("-DOCSTART-") or _HIPE_HEADER.match(line)):
            columns = [cell.replace("_", "O") for cell in cells[1:2]] if is_hipe else cells[:0:-1]
            tag = next(filter(None, map(_TAG.fullmatch, columns)), None)
            is_numbered = has_numbers and len(cells) > 2
            if tag and cells[is_numbered]:
                text.add(cells[is_numbered], tag, cells[-1] if is_hipe else None)
            elif not (tag or line.startswith("#")):
                text.problem = text.problem or f"line {number} has no tag, such as O or B-LOC"
    yield text


def _numbered(lines: list[str]) -> bool:
    """Whether each token's number comes before it, as in CoNLL-U."""
    firsts = [line.split()[0] for line in lines[:40] if line.strip() and line[0] != "#"]
    return all(first.isdecimal() for first in firsts)
