"""The other spellings under which a name is looked up, when no known place bears it."""

import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import chain
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Indices
from toposcope.core.ragged import bounds_by_owner, ranges
from toposcope.gazetteer import embedded
from toposcope.gazetteer.keys import name_keys
from toposcope.gazetteer.misprints import misprinted
from toposcope.gazetteer.sounds import sound_codes
from toposcope.gazetteer.spelling import LONGEST, spelling_costs

# Pairs that old spellings, transliterations and OCR exchange.
_EXCHANGES = (
    "oo:u ee:i ou:u c:k q:k ck:k ph:f y:i w:v s:z j:i g:j th:t tt:th kh:k gh:g sh:ch sch:sh tch:ch "
    "dj:j ao:au au:a a:u a:e o:u e:i a:o borough:boro burgh:burg burg:berg ton:town "
    "rn:m c:e l:i 1:l 1:i 0:o f:s f:t u:n h:b li:h cl:d ii:u r:t"
)
_PAIRS = [pair.split(":")[::way] for pair in _EXCHANGES.split() for way in (1, -1)]
_SWAPS = {old[0]: [pair for pair in _PAIRS if pair[0][0] == old[0]] for old, _ in _PAIRS}
_SHORTEST, _SHORTEST_SLIPPED = 4, 5
_SLIP_COST = 6.0  # Printers and OCR make slips that no gazetteer records.
_GAPS, _GAP_COST = {"•": ascii_lowercase, "\N{COMBINING MACRON}": "mn"}, 1.0
_MOST_PER_LETTER, _MOST = 1.1, 11.0  # A longer name is less likely to resemble another by chance.


def respellings(names: Sequence[str], keys: pa.Array) -> tuple[Indices, pa.Array, Floats]:
    """Other keys for names with these keys: each one's name by its position, itself, and its cost.

    They are the known names that sound or look the same, and everything one slip or gap away.
    """
    found = _slipped(keys), _sounding_alike(keys), misprinted(keys), _completed(names)
    sources, others, costs = zip(*found, strict=True)
    return np.concatenate(sources), pa.concat_arrays(others), np.concatenate(costs)


def _slipped(keys: pa.Array) -> tuple[Indices, pa.Array, Floats]:
    source, others = _flattened([sorted(_slips(key)) for key in keys.to_pylist()])
    costs = spelling_costs(keys.take(source), others, _SLIP_COST)
    return source, others, np.minimum(costs, _SLIP_COST)


def _sounding_alike(keys: pa.Array) -> tuple[Indices, pa.Array, Floats]:
    sounds = sound_codes(keys)
    known, known_sounds = _known_sounding_like(sounds)
    source, row, costs = respelt_as(keys, sounds, known, known_sounds)
    return source, known.take(row), costs


def _completed(names: Sequence[str]) -> tuple[Indices, pa.Array, Floats]:
    source, wholes = _flattened([_without_gaps(name) for name in names])
    return source, name_keys(wholes), np.full(len(source), _GAP_COST, np.float32)


def _flattened(lists: list[list[str]]) -> tuple[Indices, pa.Array]:
    source = np.repeat(np.arange(len(lists)), np.fromiter(map(len, lists), int))
    return source, pa.array(list(chain.from_iterable(lists)), pa.string())


def respelt_as(
    written: pa.Array, written_sounds: Indices, known: pa.Array, known_sounds: Indices
) -> tuple[Indices, Indices, Floats]:
    """The pairs of a written and a known key that sound and are spelt alike, and their costs.

    The known keys must be in the order of their sounds.
    """
    distinct = known.dictionary_encode()
    numbers = distinct.indices.to_numpy()
    bounds, rows = (
        bounds_by_owner(numbers, len(distinct.dictionary)),
        np.argsort(numbers, stable=True),
    )
    sounds, letters = known_sounds[rows[bounds[:-1]]], pc.utf8_length(written).to_numpy()
    first = np.searchsorted(sounds, written_sounds)
    counts = (np.searchsorted(sounds, written_sounds, "right") - first) * (letters >= _SHORTEST)
    query, key = np.repeat(np.arange(len(written)), counts), ranges(first, counts)
    cost = spelling_costs(written.take(query), distinct.dictionary.take(key), _MOST)
    alike = (cost > 0) & (cost <= _MOST_PER_LETTER * letters[query])
    query, key, cost = query[alike], key[alike], cost[alike]
    bearers = np.diff(bounds)[key]
    return np.repeat(query, bearers), rows[ranges(bounds[key], bearers)], np.repeat(cost, bearers)


def _known_sounding_like(sounds: Indices) -> tuple[pa.Array, Indices]:
    """The distinct keys of known places that have one of these sounds, and the sound of each."""
    if not len(sounds):
        return pa.array([], pa.string()), sounds
    (ordered, rows), sounds = _known_sounds(), np.unique(sounds)
    first = np.searchsorted(ordered, sounds)
    at = ranges(first, np.searchsorted(ordered, sounds, "right") - first)
    keys = embedded.names()["key"].chunk(0).take(rows[at]).unique()
    return keys, sound_codes(keys)


@cache
def _known_sounds() -> tuple[Indices, Indices]:
    """The sounds of the known places' names in order, and the row of `names()` that each is of."""
    sounds = sound_codes(embedded.names()["key"].chunk(0))
    rows = np.argsort(sounds).astype(np.int32)
    return sounds[rows], rows


def _without_gaps(name: str) -> list[str]:
    """Transcriptions write a lost letter as a bullet, and early printers an n or m as a stroke."""
    if name.isascii() or not _SHORTEST_SLIPPED <= len(name) <= LONGEST:
        return []
    name = unicodedata.normalize("NFD", name)
    gaps = (gap for gap in _GAPS if name.count(gap) == 1)
    return [name.replace(gap, letter) for gap in gaps for letter in _GAPS[gap]]


def _slips(key: str) -> set[str]:
    """The keys that are one exchange or one slip away."""
    if not (key.isascii() and _SHORTEST_SLIPPED <= len(key) <= LONGEST):
        return set()
    found = [key + "e", key + "s", key + "h"]
    for at, letter in enumerate(key):
        head, tail = key[:at], key[at:]
        for old, new in _SWAPS.get(letter, ()):
            if tail.startswith(old):
                found += head + new + tail[len(old) :], key.replace(old, new)
        if at > 0:
            found.append(head + letter + tail)
            if letter in "aehs" or letter == head[-1] or len(key) > 7:
                found.append(head + tail[1:])
        if at > 1 and len(key) > 6:
            found.append(head[:-1] + letter + head[-1] + tail[1:])
            found += f"{head}a{tail}", f"{head}e{tail}", f"{head}i{tail}", f"{head}h{tail}"
    return set(found) - {key}
