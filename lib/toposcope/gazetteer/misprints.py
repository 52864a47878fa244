"""The well-known names that a name may be, if a printer or OCR has damaged several letters."""

from functools import cache
from itertools import batched

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from toposcope.core.arrays import Floats, Indices
from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import Match

# Letters that look alike in worn type, where s is long.
_ALIKE = ("ifjlst1", "eco0", "nu", "bh", "rvy")
_SHAPES = str.maketrans({letter: letters[0] for letters in _ALIKE for letter in letters})
_SHORTEST, _LONGEST = 6, 24
_LETTERS_PER_UNLIKE, _MOST_PER_LETTER = 5, 1.9
_CHANGE_COST, _UNLIKE_COST = 3.0, 4.0  # In nats. A change of shape costs both.
_LEAST_POPULATION, _LEAST_FAME = 50_000, 12
_AT_ONCE = 512


def misprinted(keys: pa.Array) -> tuple[Indices, pa.Array, Floats]:
    """Well-known keys that look like the given ones: each one's source, itself, and its cost."""
    written, lengths = keys.to_pylist(), pc.utf8_length(keys).to_numpy()
    pairs: list[tuple[int, str, float]] = []
    for length in np.unique(lengths[(lengths >= _SHORTEST) & (lengths <= _LONGEST)]).tolist():
        known, shapes = _well_known(length)
        most = length // _LETTERS_PER_UNLIKE
        for sources in batched(np.flatnonzero(lengths == length).tolist(), _AT_ONCE, strict=False):
            own = [written[at].translate(_SHAPES) for at in sources]
            unlike = process.cdist(
                own, shapes, scorer=Levenshtein.distance, score_cutoff=most, dtype=np.uint8
            )
            for row, column in np.argwhere(unlike <= most).tolist():
                changes = Levenshtein.distance(written[sources[row]], known[column])
                cost = _CHANGE_COST * changes + _UNLIKE_COST * int(unlike[row, column])
                if cost <= _MOST_PER_LETTER * length:
                    pairs.append((sources[row], known[column], cost))
    source, found, costs = zip(*pairs, strict=True) if pairs else ((), (), ())
    return np.array(source, int), pa.array(found, pa.string()), np.array(costs, np.float32)


@cache
def _well_known(length: int) -> tuple[list[str], list[str]]:
    """The well-known keys that are within a letter of this length, and their shapes."""
    keys = _well_known_keys()
    near = keys.filter(np.abs(pc.utf8_length(keys).to_numpy() - length) <= 1).to_pylist()
    return near, [key.translate(_SHAPES) for key in near]


@cache
def _well_known_keys() -> pa.Array:
    entries, names = embedded.entries(), embedded.names()
    is_large = entries["population"].to_numpy() >= _LEAST_POPULATION
    is_well_known = is_large | (entries["fame"].to_numpy() >= _LEAST_FAME)
    is_usual = names["match"].to_numpy() <= Match.USUAL
    return names["key"].filter(is_usual & is_well_known[names["entry"].to_numpy()]).unique()
