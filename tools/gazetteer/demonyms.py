"""Regular English demonyms, for the countries and well-known states that no source gives one."""

from draft import Index, Place

from toposcope.gazetteer.entries import Match

# The first ending that a name has gives what takes its place.
_ENDINGS = {
    "ia": ("ian",),
    "a": ("an", "ian"),
    "io": ("ian", "ioan"),
    "o": ("an", "oan", "ian"),
    "y": ("ian", "yan"),
    "e": ("ean", "ian", "er"),
    "i": ("ian",),
    "u": ("uan",),
    "land": ("lander",),
    "": ("ian", "ese", "i", "er"),
}


def derive(places: list[Place]) -> None:
    """A derived word is left out where it is already the name of a sizeable town."""
    index = Index(places)
    for place in places:
        if place.kind == "country" or (place.kind == "state" and place.fame):
            ending = next(ending for ending in _ENDINGS if place.name.endswith(ending))
            for word in (place.name.removesuffix(ending) + suffix for suffix in _ENDINGS[ending]):
                if not any(p.kind == "town" and p.population > 5000 for p in index.named(word)):
                    place.call([word], Match.DEMONYM)
