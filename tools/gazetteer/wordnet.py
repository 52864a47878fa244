"""The names that English speakers know places by, and their demonyms, from WordNet."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from draft import Index, Place

from toposcope.gazetteer.entries import Match

_PLACE_FILES, _PERSON_FILE = ("15", "17"), "18"
# The first pattern that a synset's classes match gives the kinds that it may be, likeliest first.
_CLASSES = (
    (r"city|town|capital|\bport\b|village|borough|resort", ("town", "state", "county")),
    (r"continent", ("continent", "region")),
    (r"country|nation|republic|kingdom$", ("country", "state", "island", "region")),
    (r"state|province|county|territory", ("state", "county", "district", "country")),
    (r"river", ("river",)),
    (r"lake", ("lake", "sea")),
    (r"\bsea\b|ocean|gulf|bay|strait|sound|channel|estuary|inlet", ("sea", "lake")),
    (r"island|archipelago|isle|atoll", ("island", "country", "state", "county", "district")),
    (r"peak|mountain|volcano|range|hill", ("mountain",)),
    (r"cape|waterfall|promontory", ("other", "region")),
    (
        r"area|region|district|desert|peninsula|park|valley|plain|plateau|site|center|square",
        ("state", "region", "district", "county", "island", "other", "country", "town"),
    ),
)
_UNIQUE = ("continent", "country")
_HOLDERS = ("continent", "country", "state", "county", "town", "island", "sea")
_KNOWN_FAME = 15  # Being in a dictionary counts as much as this many translations.


@dataclass
class Synset:
    file: str
    lemmas: list[str]
    pointers: dict[str, list[str]]


def name_places(sources: Path, places: list[Place]) -> None:
    """WordNet has no coordinates, so a place is told from its namesakes by what it is part of."""
    folder = sources / "debian/usr/share/wordnet"
    nouns, index = _read(folder / "data.noun"), Index(places)
    classes = {key: found for key in nouns if (found := _class_of(key, nouns))}
    located: dict[str, Place] = {}
    for key in sorted(classes, key=lambda key: len(_wholes(key, nouns))):
        wholes = [located[whole] for whole in _wholes(key, nouns) if whole in located]
        wholes = [
            whole for whole in wholes if whole.kind in _HOLDERS and classes[key][0] not in _UNIQUE
        ]
        if place := _identify(nouns[key], classes[key], wholes, index):
            located[key] = place
    for key, place in located.items():
        _name(place, nouns[key], nouns)
    for adjective in _read(folder / "data.adj").values():
        for key in adjective.pointers["\\"]:
            if key in located:
                located[key].call(filter(str.istitle, adjective.lemmas), Match.DEMONYM)
    print(f"WordNet: {len(located):,} of {len(classes):,} places located")


def _identify(
    synset: Synset, kinds: tuple[str, ...], wholes: list[Place], index: Index
) -> Place | None:
    def fits(place: Place) -> bool:
        holders = [whole for whole in wholes if whole.radius_km] or wholes
        # With nothing to say where it is, "the West" must not become some province of that name.
        is_free = place.kind not in ("state", "county", "district")
        return place.kind in kinds and (_holds(holders[0], place) if holders else is_free)

    def rank(place: Place) -> tuple[bool, int, int, float]:
        usual = any(place.names.get(lemma, Match.ALIAS) <= Match.USUAL for lemma in synset.lemmas)
        return usual, -kinds.index(place.kind), place.population, place.radius_km

    return max(filter(fits, index.named(*_names(synset))), key=rank, default=None)


def _holds(whole: Place, part: Place) -> bool:
    if whole.kind == "state" and part.admin1:
        return (whole.country, whole.admin1) == (part.country, part.admin1)
    if whole.kind == "country" and whole.country == part.country:
        return True
    return whole.km_to(part) < 2 * whole.radius_km + part.radius_km + 50


def _name(place: Place, synset: Synset, nouns: dict[str, Synset]) -> None:
    place.fame += _KNOWN_FAME
    place.call(_names(synset), Match.USUAL)
    for member in (nouns[key] for key in synset.pointers["%m"]):
        if member.file == _PERSON_FILE and not member.pointers["@i"]:
            place.call(filter(str.istitle, member.lemmas[:1]), Match.DEMONYM)


def _names(synset: Synset) -> list[str]:
    names = [name for name in synset.lemmas if name[0].isupper() and not name.isupper()]
    return [name for name in names if len(name) > 2] or synset.lemmas[:1]


def _class_of(key: str, nouns: dict[str, Synset]) -> tuple[str, ...] | None:
    if nouns[key].file not in _PLACE_FILES or not nouns[key].lemmas[0][0].isupper():
        return None
    classes = [nouns[parent].lemmas[0].lower() for parent in nouns[key].pointers["@i"]]
    for pattern, kinds in _CLASSES:
        if any(re.search(pattern, name) for name in classes):
            return kinds
    return None


def _wholes(key: str, nouns: dict[str, Synset]) -> list[str]:
    """What a place is part of, the nearest whole first."""
    chain = list(nouns[key].pointers["#p"])
    for whole in chain:
        chain += [above for above in nouns[whole].pointers["#p"] if above not in chain]
    return chain


def _read(path: Path) -> dict[str, Synset]:
    synsets = {}
    for line in path.read_text().splitlines():
        if not line.startswith(" "):
            key, file, _, count, *fields = line.split("|")[0].split()
            words, links = fields[: 2 * int(count, 16) : 2], fields[2 * int(count, 16) + 1 :]
            pointers = defaultdict(list)
            for symbol, target, part in zip(links[::4], links[1::4], links[2::4], strict=True):
                if part == "n":
                    pointers[symbol].append(target)
            lemmas = [re.sub(r"\(\w+\)", "", word).replace("_", " ") for word in words]
            synsets[key] = Synset(file, lemmas, pointers)
    return synsets
