"""The conventions of Pleiades, the gazetteer of the ancient world."""

import re
from typing import Any

from toposcope.gazetteer.entries import own_id

NO_TITLES = ("Untitled",)


def names_in(title: str) -> list[str]:
    """The names in a title, without the marks of doubt and the kind of place.

    >>> names_in("Padus/*Eridanus? (river)")
    ['Padus', 'Eridanus']
    """
    return [name.strip() for name in re.sub(r" \(.*\)$|[()\[\]*?‘’]", "", title).split("/")]


def pleiades_id(number: object) -> int:
    """The `place_id` of a place of Pleiades in the embedded gazetteer."""
    return own_id("pleiades", number)


def as_reference(number: str) -> dict[str, Any]:
    """The fields that make a place one more ancient site, and not a scholar's own choice."""
    identity = {"place_id": pleiades_id(number)} if number else {}
    return identity | {"feature_code": "ANS", "obscurity": 3.0}
