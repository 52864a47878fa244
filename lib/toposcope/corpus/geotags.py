"""The point that a Wikipedia article is about, from its templates."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from toposcope import languages
from toposcope.corpus.wikitree import Content, Node, source_of, templates
from toposcope.files.spreadsheets.numbers import parse_degrees

Point = tuple[float, float]

_COORDINATES = re.compile(
    f"(?:#coordinates ?:.*|{languages.pattern('wikipedia.coordinate_templates')})"
)
_INFOBOX = re.compile(languages.pattern("wikipedia.infoboxes"))
_COORDINATES_FIELD = re.compile(
    "(?:[a-z]+[_ ])?" + languages.pattern("wikipedia.coordinate_fields")
)
_FIELDS = [[axis.split() for axis in axes.split(",")] for axes in languages.words("wikipedia.axes")]
_LATITUDES = "|".join(lat[0] for lat, _ in _FIELDS)
MAY_BE_GEOTAGGED = re.compile(
    rf"\{{\{{\s{{0,9}}{_COORDINATES.pattern}|\|\s{{0,9}}(?:{_LATITUDES})[\w ]{{0,12}}\s*=",
    re.IGNORECASE,
)


def find_geotag(tree: Content) -> Point | None:
    """The coordinates shown at the title, or else the infobox's. Those in the text are neither."""
    at_title = map(_stated, filter(_is_title, templates(tree, _COORDINATES.fullmatch)))
    in_boxes = (point for box in templates(tree, _INFOBOX.match) for point in _in_infobox(box))
    return next(filter(None, at_title), None) or next(filter(None, in_boxes), None)


def _arguments(template: Node) -> dict[str, str]:
    """A parser function, such as #coordinates, has its first argument after a colon."""
    first = {"0": template.lead.partition(":")[2].strip()} if template.name[:1] == "#" else {}
    return first | {
        re.sub(r"[\s_]", "", key.lower()): source_of(value).strip()
        for key, value in template.arguments().items()
    }


def _is_title(template: Node) -> bool:
    name, arguments = template.name, _arguments(template)
    if name.startswith("#"):
        return "primary" in arguments.values()
    if name == "coordinate":
        return "article" in arguments or "text" not in arguments
    display = arguments.get("display", "").lower()
    by_name = name in languages.words("wikipedia.title_templates")
    by_name |= bool({"title", "at"} & set(name.split()))
    by_display = re.search(languages.pattern("wikipedia.title_displays"), display)
    return by_name or bool(by_display) or display in ("t", "it", "ti")


def _stated(template: Node) -> Point | None:
    if re.search(r"globe\s*[:=]\s*(?!earth)\w", str(template), re.IGNORECASE):
        return None
    arguments = _arguments(template)
    if "ns" in arguments:
        return _point([arguments["ns"]], [arguments.get("ew", "")])
    # Portuguese {{geocoordenadas}} has them all in one argument, as in 38_42_N_9_11_W.
    words = "_".join(value for key, value in arguments.items() if key.isdecimal()).split("_")
    words = [word.strip().upper() for word in words if word.strip() not in ("", "primary")]
    ends = [at for at, word in enumerate(words[:8], start=1) if word in "N S E W O L".split()]
    if len(ends) >= 2:
        return _point(words[: ends[0]], words[ends[0] : ends[1]], o_is_west=True)
    return _point(words[:1], words[1:2])


def _in_infobox(box: Node) -> Iterator[Point | None]:
    for field, value in box.arguments().items():
        if _COORDINATES_FIELD.fullmatch(field.lower()):
            yield from map(_stated, templates(value, _COORDINATES.fullmatch))
    arguments = _arguments(box)
    other_world = re.search(languages.pattern("wikipedia.other_worlds"), box.name)
    if other_world or arguments.get("globe"):
        return
    for lat, lon in _FIELDS:
        if arguments.get(lat[0]) and arguments.get(lon[0]):
            german = lat[0].startswith("breite")
            yield _point(_values(arguments, lat), _values(arguments, lon), o_is_west=not german)


def _values(arguments: Mapping[str, str], fields: Sequence[str]) -> list[str]:
    return [arguments.get(field, "") for field in fields]


def _point(lat: Sequence[str], lon: Sequence[str], o_is_west: bool = False) -> Point | None:
    """O is Ost in German and Oeste in Portuguese, where L is Leste."""
    north, east = (
        " ".join(" ".join(parts).replace("/", " ").upper().split()) for parts in (lat, lon)
    )
    east = east.replace("L", "E").replace("O", "W" if o_is_west else "E")
    with suppress(ValueError):
        point = parse_degrees(north, "lat"), parse_degrees(east, "lon")
        if abs(point[0]) <= 90 and abs(point[1]) <= 180:
            return round(point[0], 6), round(point[1], 6)
    return None
