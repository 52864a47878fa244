"""LGL's XML: news articles, with the offsets and the GeoNames entry of each toponym."""

from xml.etree.ElementTree import Element

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Span
from toposcope.corpus.markup import parse_xml, words_of
from toposcope.corpus.rows import gold_span
from toposcope.corpus.source import Items, Source

_DRIFT = 40  # XML reads CRLF as one character, so offsets may be a little out.


def read_lgl(source: Source) -> Items:
    articles = parse_xml(source.read_text(), source.longest).findall("article")
    if not articles:
        raise InputError("it has no <article> element, so it is not in LGL's layout")
    return source.each(articles, _document)


def _document(article: Element, numbered: str) -> Document:
    if not (text := article.findtext("text")):
        raise InputError("it has no <text>, so it is not in LGL's layout")
    marked = article.find("toponyms")
    spans = None if marked is None else tuple(_span(t, text) for t in marked.findall("toponym"))
    facts = [child for child in article if child.tag not in ("text", "title", "toponyms")]
    metadata = {fact.tag: words_of(fact) for fact in facts if not len(fact)}
    title = words_of(article.find("title")) or None
    return Document(article.get("docid") or numbered, text, title, None, spans, (), metadata)


def _span(toponym: Element, text: str) -> Span:
    entry = toponym.find("gaztag")
    gold = () if entry is None else (*map(entry.findtext, ("lat", "lon")), entry.get("geonameid"))
    stated = gold_span(toponym.findtext("start"), toponym.findtext("end"))
    phrase = toponym.findtext("phrase") or text[stated.start : stated.end]
    for shift in sorted(range(-_DRIFT, _DRIFT + 1), key=abs):
        start = stated.start + shift
        if phrase and start >= 0 and text.startswith(phrase, start):
            return gold_span(start, start + len(phrase), *gold)
    raise InputError(f"its toponym {phrase[:80]!r} is not at {stated.start}-{stated.end}")
