"""XML as a tree, within limits. Named entities are known here, so no DTD is ever fetched."""

import re
from functools import cache, lru_cache
from html.entities import html5
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from toposcope.core.errors import InputError
from toposcope.files.decoding import find_encoding
from toposcope.files.limits import check_depth

EXTERNAL = "include"  # The tag of XInclude, which also stands in for an external entity.

_BYTES_PER_ELEMENT = 16  # Text with every word marked up has about 40.
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)|<!ENTITY[^\"'<>]*(?:\"[^\"]*\"|'[^']*')|<([\w.:-]+)", re.DOTALL
)
_REFERENCE = re.compile(r"&([A-Za-z][\w.-]{0,31});")
_PREDEFINED = frozenset(("amp", "lt", "gt", "quot", "apos"))


def root_tag(head: bytes) -> str:
    """The name of the first element in the start of a file, in lower case."""
    text = head.decode(find_encoding(head), "replace")
    return next((_local(found[1]) for found in _TAG.finditer(text) if found[1]), "")


def parse_xml(text: str, longest: int) -> Element:
    """The root element. Tags and attributes are in lower case and without their prefixes."""
    tree, parser = _Tree(longest), expat.ParserCreate()

    def external(context: str | None, base: str, system: str, public: str) -> int:
        if context is None:  # A DTD. The entities that the text uses are declared in its place.
            parser.ExternalEntityParserCreate(None).Parse(next(declarations, ""), True)
        else:
            tree.start(EXTERNAL, {"href": system})
            tree.end(EXTERNAL)
        return 1

    declarations = iter([_declarations(text)])
    parser.buffer_text = True
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.UseForeignDTD(True)
    parser.ExternalEntityRefHandler = external  # type: ignore[assignment]
    parser.SkippedEntityHandler = lambda name, is_dtd: None if is_dtd else tree.data(_entity(name))
    parser.StartElementHandler, parser.EndElementHandler = tree.start, tree.end
    parser.CharacterDataHandler = tree.data
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise InputError(f"it is not well-formed XML: {error}") from None
    return tree.builder.close()


def words_of(element: Element | None) -> str:
    """All the text in an element, on one line."""
    return "" if element is None else " ".join("".join(element.itertext()).split())


class _Tree:
    """Builds the tree, and stops at a limit before the memory is spent."""

    def __init__(self, longest: int) -> None:
        self.builder, self._longest = TreeBuilder(), longest
        self._depth = self._elements = self._characters = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._elements += 1
        check_depth(self._depth)
        if self._elements > (most := self._longest // _BYTES_PER_ELEMENT):
            raise InputError(f"it has more elements than the limit of {most:,}")
        if attributes:
            self._count(sum(map(len, attributes.values())))
            attributes = {_local(name): value for name, value in attributes.items()}
        self.builder.start(_local(tag), attributes)

    def end(self, tag: str) -> None:
        self._depth -= 1
        self.builder.end(_local(tag))

    def data(self, text: str) -> None:
        self._count(len(text))
        self.builder.data(text)

    def _count(self, characters: int) -> None:
        self._characters += characters
        if self._characters > self._longest:
            raise InputError(f"its entities expand past the limit of {self._longest:,} characters")


@lru_cache(4096)
def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()


def _declarations(text: str) -> str:
    """Declarations for the known entities, which attributes need. The file's own ones win."""
    names = set(_REFERENCE.findall(text)) - _PREDEFINED
    names = {name for name in names if name + ";" in html5}
    names -= set(re.findall(r"<!ENTITY\s+(\S+)", text)) if names else set()
    codes = {name: "".join(f"&#38;#{ord(sign)};" for sign in html5[name + ";"]) for name in names}
    return "".join(f'<!ENTITY {name} "{code}">' for name, code in codes.items())


def _entity(name: str) -> str:
    """An entity that only the unread DTD defines stays as it is written."""
    return html5.get(name + ";") or _greek().get(name) or f"&{name};"


@cache
def _greek() -> dict[str, str]:
    """ISO 8879's Greek letters, the one set in TEI P4's usual DTD that HTML lacks."""
    stems = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh".split()
    letters = {f"{stem}gr": chr(0x3B1 + at) for at, stem in enumerate(stems)}
    return letters | {name[:-2].upper() + "gr": sign.upper() for name, sign in letters.items()}
