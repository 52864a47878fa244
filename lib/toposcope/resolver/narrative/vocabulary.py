"""Looking tokens up in the lists of their language's `travel.toml`."""

from enum import IntFlag, auto
from functools import cache

import numpy as np
import pyarrow as pa

from toposcope.core.arrays import Flags, Hashes, Indices
from toposcope.languages.travel import travel_words
from toposcope.tagging.tokens import Tokens, word_hashes


class Word(IntFlag):
    """The lists, under their names in the file."""

    FIRST_PERSON = auto()
    THIRD_PERSON = auto()
    ARRIVING = auto()
    STAYING = auto()
    LEAVING = auto()
    MOVING = auto()
    INTENDING = auto()
    COMPARING = auto()
    RECALLING = auto()
    TIME = auto()
    MONTH = auto()
    AT = auto()
    IN = auto()
    TO = auto()
    FROM = auto()
    OF = auto()
    TOWARDS = auto()
    ARTICLE = auto()
    SETTLEMENT = auto()
    CHAPTER = auto()
    MATTER = auto()
    NOTES = auto()


def look_up(tokens: Tokens, languages: pa.Array, doc: Indices, positions: Indices) -> Flags:
    """The `Word` bits of the tokens at `positions`, which has a row for each entry of `doc`."""
    flags, coded = np.zeros(positions.shape, np.int32), languages.dictionary_encode()
    for number, language in enumerate(coded.dictionary.to_pylist()):
        hashes, bits = _table(language)
        rows = np.flatnonzero(coded.indices.to_numpy()[doc] == number)
        asked = tokens.hash.take(positions[rows], mode="clip")
        at = np.minimum(np.searchsorted(hashes, asked), len(hashes) - 1)
        flags[rows] = bits[at] * (hashes[at] == asked)
    return flags


@cache
def _table(language: str) -> tuple[Hashes, Flags]:
    bits: dict[str, int] = {}
    for name, words in travel_words(language).items():
        for word in words:
            bits[word] = bits.get(word, 0) | Word[name.upper()]
    hashes = word_hashes(list(bits))
    order = np.argsort(hashes)
    return hashes[order], np.array(list(bits.values()), np.int32)[order]
