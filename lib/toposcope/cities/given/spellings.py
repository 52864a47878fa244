"""Finding cities among a vocabulary's words: `New_York`, `new-york`, `/en/new_york`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.cities.city import City, LeftOut, Listed, kept
from toposcope.cities.towns import usual_keys
from toposcope.core.arrays import Floats
from toposcope.gazetteer.keys import name_keys

_PREFIX = r"^(/c)?/[a-z]{2}/|^(ENTITY|DBPEDIA_ID)/"  # Freebase, ConceptNet and Wikipedia entities.
_CLEAN = re.compile(r"\w[\w\s,.'’()-]*[\w)]|\w")


class Found(NamedTuple):
    """`rank` counts from 1 in the vocabulary. `handle` is whatever gives the word's vector."""

    word: str
    rank: int
    handle: Any


class Spellings:
    """Watches a vocabulary go by, and keeps the best spelling of each name that it wants."""

    def __init__(self, listed: Sequence[Listed], average_words: bool) -> None:
        self._listed, cities = listed, kept(listed)
        own = name_keys([city.name for city in cities]).to_pylist()
        states = name_keys([f"{city.name} {city.state}" for city in cities]).to_pylist()
        codes = name_keys([f"{city.name} {city.admin1}" for city in cities]).to_pylist()
        uses, usual = Counter(own), usual_keys(cities)
        # Each city's keys, the best first. Where a name is shared, its state must come with it.
        self._keys: dict[City, list[str]] = {}
        for city, key, *longer in zip(cities, own, states, codes, strict=True):
            plain = [key, *usual[city.place_id]]
            longer = [other for other in longer if other != key and not other[-1:].isdigit()]
            self._keys[city] = longer + plain if uses[key] > 1 else plain + longer
        self._bare = dict(zip(cities, own, strict=True))
        split = [city for city in cities if average_words]
        self._parts = {c: name_keys(re.split(r"[\s-]+", c.name)).to_pylist() for c in split}
        wanted = {key for keys in (*self._keys.values(), *self._parts.values()) for key in keys}
        self._wanted = pa.array(sorted(wanted - {""}), pa.string())
        self._found: dict[str, tuple[int, Found]] = {}
        self._seen = 0

    def watch(self, words: Sequence[str], handle: Callable[[int], Any]) -> None:
        """Look through the next words. `handle` is asked about the positions that are kept."""
        bare = pc.replace_substring_regex(pa.array(words, pa.string()), _PREFIX, "")
        keys = name_keys(bare)
        for at in np.flatnonzero(pc.is_in(keys, self._wanted)).tolist():
            key, flaw = keys[at].as_py(), _flaw(bare[at].as_py())
            if key not in self._found or flaw < self._found[key][0]:
                self._found[key] = flaw, Found(words[at], self._seen + at + 1, handle(at))
        self._seen += len(words)

    def handles(self) -> list[Any]:
        return [found.handle for _, found in self._found.values()]

    def cities(
        self, vector: Callable[[Any], Floats], frequency: Callable[[Found], float]
    ) -> list[Listed]:
        """The list with its vectors. A word serves one city: the largest of those that it names."""
        owners = self._owners()
        chosen = {city: [key] for key, city in owners.items()}
        rivals = defaultdict(list)
        for city, key in self._bare.items():
            rivals[key].append(city)

        def finished(city: City) -> Listed:
            name = self._bare[city]
            shared = name in owners and owners[name] is not city
            keys = chosen.get(city) or ([] if shared else self._parts.get(city, []))
            if not keys and shared:
                reason = f"shares its name, and so its vector, with {owners[name].full_name}"
                return LeftOut(city.full_name, reason)
            if not keys or not all(key in self._found for key in keys):
                return LeftOut(city.full_name, "has no vector")
            words = [self._found[key][1] for key in keys]
            others = [c.full_name for c in rivals[name] if c is not city and keys == [name]]
            return replace(
                city,
                word=" + ".join(found.word for found in words),
                vector=np.mean([vector(found.handle) for found in words], axis=0, dtype=float),
                frequency=city.frequency or min(map(frequency, words)),
                note=f"its vector also stands for {'; '.join(others)}" if others else city.note,
            )

        return [finished(entry) if isinstance(entry, City) else entry for entry in self._listed]

    def _owners(self) -> dict[str, City]:
        claims = [
            # A city's own name is a better claim than another's second name.
            (
                (
                    key != self._bare[city] and at > keys.index(self._bare[city]),
                    -city.population,
                    at,
                ),
                key,
                city,
            )
            for city, keys in self._keys.items()
            for at, key in enumerate(keys)
            if key in self._found
        ]
        owners: dict[str, City] = {}
        served = set()
        for _, key, city in sorted(claims, key=lambda claim: claim[0]):
            if key not in owners and city not in served:
                owners[key] = city
                served.add(city)
        return owners


def _flaw(word: str) -> int:
    """0 for Buffalo, 1 for BUFFALO, 2 for buffalo and 3 for `buffalo,`."""
    if not _CLEAN.fullmatch(word) or word.lower().startswith(("the_", "the-", "the ")):
        return 3
    return 1 if word.isupper() else 0 if word[0].isupper() else 2
