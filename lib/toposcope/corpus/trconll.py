"""TR-CoNLL's XML: tokens, and toponyms whose selected candidate is gold."""

import re
from xml.etree.ElementTree import Element

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document
from toposcope.corpus.markup import parse_xml
from toposcope.corpus.rows import gold_span
from toposcope.corpus.source import Items, Source

_CLOSING = re.compile(r"[.,;:!?)\]%]+|'s|n't")
_OPENING = ("(", "[", "$")


def read_trconll(source: Source) -> Items:
    docs = list(parse_xml(source.read_text(), source.longest).iter("doc"))
    if not docs:
        raise InputError("it has no <doc> element, so it is not in TR-CoNLL's layout")
    return source.each(docs, _document)


def _document(doc: Element, numbered: str) -> Document:
    """The text is rebuilt from its tokens, with spaces as in print."""
    parts, spans, length = [""], [], 0
    for element in doc.iter():
        if token := element.get({"w": "tok", "toponym": "term"}.get(element.tag, "")):
            spaced = length > 0 and parts[-1] not in _OPENING and not _CLOSING.fullmatch(token)
            parts += [" " * spaced, token]
            length += spaced + len(token)
            if element.tag == "toponym":
                spans.append(gold_span(length - len(token), length, *_selected(element)))
    if not length:
        raise InputError("it has no <w tok=...> elements, so it is not in TR-CoNLL's layout")
    metadata = {name: value for name, value in doc.items() if name not in ("id", "title")}
    doc_id = doc.get("id") or numbered
    return Document(doc_id, "".join(parts), doc.get("title"), None, tuple(spans), (), metadata)


def _selected(toponym: Element) -> tuple[str | None, str | None]:
    for candidate in toponym.iter("cand"):
        if candidate.get("selected", "").lower() in ("yes", "true", "1"):
            return candidate.get("lat"), candidate.get("long") or candidate.get("lon")
    return None, None
