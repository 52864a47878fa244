"""MediaWiki dumps: the articles as plain text, each with its geotag."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from toposcope import languages
from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.geotags import MAY_BE_GEOTAGGED, find_geotag
from toposcope.corpus.markup import parse_xml
from toposcope.corpus.source import Items, Source
from toposcope.corpus.wikimedia import DUMP_NAME, GeoTags, geo_tags_for, read_geo_tags
from toposcope.corpus.wikitext import parse_wikitext, plain_text
from toposcope.files.bzip2 import bzip2_blocks
from toposcope.files.decoding import find_encoding

_CHUNK = 1 << 20
_OPEN, _CLOSE = b"<page>", b"</page>"
_OTHER_NAMESPACE = re.compile(rb"<ns>(?!0<)")
_REDIRECT = re.compile(r"\s*#" + languages.pattern("wikipedia.redirects"), re.IGNORECASE)


@dataclass(frozen=True)
class _Wiki:
    name: str
    lang: str | None
    namespaces: frozenset[str]
    unshown: frozenset[str]  # The namespaces of images and categories, whose links are no text.


def read_mediawiki(source: Source, bzip2_head: bytes | None = None) -> Items:
    """For a bzip2 file, `bzip2_head` is the start of its content."""
    wiki = _wiki(source.name, bzip2_head or source.head())
    own, table = source.part.of(source.size()), _geo_tags(source)
    chunks = bzip2_blocks(source.stream, own.start) if bzip2_head else _chunks(source, own)
    for page in _pages(chunks, own, source):
        if _OTHER_NAMESPACE.search(page, 0, 2048):
            continue
        try:
            if article := _article(parse_xml(page.decode(), source.longest), wiki, table, source):
                yield article
        except (InputError, UnicodeError) as error:
            title = re.search(rb"<title>([^<]{0,300})", page)
            name = title[1].decode(errors="replace") if title else ""
            yield Reject(f"{source.name}#{name}", str(error))


def _wiki(file_name: str, head: bytes) -> _Wiki:
    """A dump's file name is trusted over its header, which excerpts borrow from other wikis."""
    if find_encoding(head).startswith("utf-16"):
        raise InputError("it is in UTF-16, and a MediaWiki dump must be in UTF-8")
    text = head.decode(errors="replace").partition("<page>")[0]
    named = DUMP_NAME.search(file_name)
    database, stated = re.search(r"<dbname>(\w+)", text), re.search(r'xml:lang="([\w-]+)', text)
    lang = named[2].replace("simple", "en") if named else stated and stated[1]
    spaces = dict(re.findall(r'<namespace key="(-?\d+)"[^<>]*>([^<]+)</', text.lower()))
    return _Wiki(
        named[1] if named else database[1] if database else f"{lang or ''}wiki",
        lang,
        frozenset(spaces.values()),
        frozenset(spaces[key] for key in ("6", "14") if key in spaces),
    )


def _geo_tags(source: Source) -> GeoTags | None:
    if name := geo_tags_for(source.name, source.companions):
        with source.companions[name]() as stream:
            return read_geo_tags(stream, name)
    return None


def _chunks(source: Source, own: range) -> Iterator[tuple[int, bytes]]:
    """The bytes from the start of a part on, in chunks that do not cross its end."""
    at = source.stream.seek(own.start)
    while chunk := source.stream.read(min(_CHUNK, own.stop - at) if at in own else _CHUNK):
        yield at, chunk
        at += len(chunk)


def _pages(chunks: Iterator[tuple[int, bytes]], own: range, source: Source) -> Iterator[bytes]:
    """Each page that opens in one of the part's own chunks, wherever it closes."""
    data, owned, expanded = bytearray(), 0, 0
    for position, chunk in chunks:
        source.check_expansion(expanded := expanded + len(chunk), position - own.start)
        data += chunk
        owned, done = len(data) if position in own else owned, 0
        while 0 <= (start := data.find(_OPEN, done)) < owned:
            if (end := data.find(_CLOSE, start)) < 0:
                break
            done = end + len(_CLOSE)
            yield bytes(data[start:done])
        done = start if start >= 0 else max(done, len(data) - len(_OPEN))
        del data[:done]
        owned -= done
        if position not in own and owned <= 0:
            return
        source.check_length(len(data))
    if data.startswith(_OPEN):
        raise InputError("it is cut short: its last page does not end")


def _article(page: Element, wiki: _Wiki, table: GeoTags | None, source: Source) -> Document | None:
    title, revisions = page.findtext("title", ""), page.findall("revision")
    markup = revisions[-1].findtext("text", "") if revisions else ""
    prefix, colon, _ = title.lower().partition(":")
    elsewhere = page.find("ns") is None and colon and prefix in wiki.namespaces
    if elsewhere or page.find("redirect") is not None or _REDIRECT.match(markup):
        return None
    listed = table and table.of(page.findtext("id", "").strip())
    may_be_geotagged = listed or MAY_BE_GEOTAGGED.search(markup)
    if source.settings.only_geotagged and not may_be_geotagged:
        return None
    tree = parse_wikitext(markup)
    geotag = listed or (find_geotag(tree) if may_be_geotagged else None)
    if source.settings.only_geotagged and not geotag:
        return None
    metadata = {"lat": geotag[0], "lon": geotag[1]} if geotag else {}
    text = plain_text(tree, wiki.unshown)
    return Document(f"{wiki.name}:{title}", text, title, wiki.lang, metadata=metadata)
