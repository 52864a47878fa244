"""Which place a marked name in TEI means: its point and its GeoNames id."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import pyarrow as pa
import pyarrow.compute as pc

from toposcope.corpus.markup import words_of
from toposcope.files.spreadsheets.numbers import parse_degrees

_NAMES = frozenset("placename geogname settlement district region country bloc".split())
_NAME_TYPES = _NAMES | {"place", "geog", "city", "town", "village"}
_OTHER_PLACES = frozenset(("place", "listplace", "event", "listevent"))
_GEONAMES = re.compile(r"(?:geonames\.org/|\bgeonames[:,_-]? ?|\bgn:)(\d{1,10})\b", re.IGNORECASE)
_DEGREES = r"[-+−]?(?:\d{1,3}(?:\.\d+)?|\.\d+)°?(?: ?[NSEW])?"
_POINT = re.compile(rf"(?:geo:)?({_DEGREES})[,; ]+({_DEGREES})(?:[, ]+-?[\d.]+)?(?:;\w+=.*)?")
_PERSEUS_POINT = re.compile(r"\[([-+]?[\d.]+), ?([-+]?[\d.]+)\]")  # The longitude comes first.


class Places:
    """The gold behind a marked name: its own reference, or that of the `place` that it names.

    `file` is the name of the file that holds `root`, and `root_of` parses another of the corpus.
    """

    def __init__(self, root: Element, file: str, root_of: Callable[[str], Element | None]) -> None:
        self._listed, self._folder = _by_id(root), posixpath.dirname(file)
        self._prefixes = list(root.iter("prefixdef"))
        self._listed_in = cache(lambda name: _by_id(root_of(name)))
        self._expanded = cache(self._expand)

    def of(self, name: Element) -> tuple[float | None, float | None, int | None]:
        """The latitude, the longitude and the GeoNames id, as far as they are given."""
        parts = list(_parts_of_name(name))
        keys = (part.get(key, "") for part in parts for key in ("ref", "key", "corresp", "sameas"))
        pointers = [self._expanded(pointer) for listed in keys for pointer in listed.split()]
        for place in map(self._place_at, pointers):
            parts += _parts_of_place(place) if place is not None else ()
        values = [value for part in parts for value in part.attrib.values()]
        references = pointers + [self._expanded(value) for value in values]
        references += [f"{p.get('type')}:{words_of(p)}" for p in parts if p.tag == "idno"]
        place_id = _GEONAMES.search(" | ".join(references))
        points = [words_of(part) for part in parts if part.tag == "geo"]
        points += [pointer for pointer in pointers if pointer.startswith("geo:")]
        glosses = (_PERSEUS_POINT.search(words_of(part)) for part in parts if part.tag == "reg")
        lat, lon = _point(points + [f"{found[2]} {found[1]}" for found in glosses if found])
        return lat, lon, int(place_id[1]) if place_id else None

    def _expand(self, pointer: str) -> str:
        """A pointer such as `plc:york` as the header's `prefixDef` rewrites it."""
        prefix, colon, rest = pointer.partition(":")
        for rule in (rule for rule in self._prefixes if colon and rule.get("ident") == prefix):
            pattern = f"^(?:{rule.get('matchpattern', '')})$"
            replacement = re.sub(r"\$(\d)", r"\\\1", rule.get("replacementpattern", ""))
            with suppress(pa.ArrowInvalid):  # Arrow's patterns take linear time, unlike `re`'s.
                if pc.match_substring_regex(rest, pattern).as_py():
                    return pc.replace_substring_regex(rest, pattern, replacement).as_py()
        return pointer

    def _place_at(self, pointer: str) -> Element | None:
        file, _, fragment = pointer.rpartition("#")
        name = posixpath.normpath(posixpath.join(self._folder, unquote(file)))
        elsewhere = self._listed_in(name) if file else {}
        return elsewhere.get(fragment, self._listed.get(fragment))


def is_place_name(element: Element) -> bool:
    if element.tag in ("name", "rs"):
        return element.get("type", "").lower() in _NAME_TYPES
    return element.tag in _NAMES


def _by_id(root: Element | None) -> dict[str | None, Element]:
    return {} if root is None else {place.get("id"): place for place in root.iter("place")}


def _parts_of_name(name: Element) -> Iterator[Element]:
    """A name and what it holds. A name within it counts only if it has all of its words."""
    yield name
    shown = [child for child in name if child.tag not in ("reg", "note") and words_of(child)]
    texts = (name.text, *(child.tail for child in name))
    is_wrapper = len(shown) == 1 and not any(text and re.search(r"\w", text) for text in texts)
    for child in name:
        if child.tag in ("reg", "geo", "location", "idno", "ptr"):
            yield from _without_other_places(child)
        elif is_wrapper and child is shown[0]:
            yield from _parts_of_name(child)


def _parts_of_place(place: Element) -> Iterator[Element]:
    """What a `place` says of itself, and not of the places that lie in it or hold it."""
    names = [child for child in place if child.tag == "name" or is_place_name(child)]
    yield from [name for name in names if name.tag.endswith("name")] or names[:1]
    yield from _without_other_places(place)


def _without_other_places(element: Element) -> Iterator[Element]:
    yield element
    for child in element:
        if child.tag not in _OTHER_PLACES and not is_place_name(child):
            yield from _without_other_places(child)


def _point(texts: Iterable[str]) -> tuple[float, float] | tuple[None, None]:
    for text in texts:
        # Two numbers with a space between them may have decimal commas.
        if found := _POINT.fullmatch(re.sub(r"^(\S+),(\d+) (\S+),(\d+)$", r"\1.\2 \3.\4", text)):
            with suppress(ValueError):
                lat, lon = parse_degrees(found[1], "lat"), parse_degrees(found[2], "lon")
                if abs(lat) <= 90 and abs(lon) <= 180:
                    return lat, lon
    return None, None
