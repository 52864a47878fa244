"""Which tokens of a batch count as words, and their numbers."""

from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Hashes, Indices, Mask
from toposcope.languages import stop_words
from toposcope.tagging.tokens import Shape, Tokens, word_hashes

_LONGEST_WORD = 40


@cache
def stop_hashes(language: str) -> Hashes:
    """The `Tokens.hash` of each stop word, sorted."""
    return np.sort(word_hashes(list(stop_words(language))))


def is_content_word(tokens: Tokens, languages: pa.Array | pa.ChunkedArray) -> Mask:
    """Whether each token is a word, and no stop word in the language of its text."""
    length = tokens.end - tokens.start
    kept = (tokens.shape <= Shape.UPPER) & (length <= _LONGEST_WORD)
    kept &= (length > 1) | (tokens.codes[tokens.start] > 0x2E80)  # An ideograph is a word.
    for language in languages.unique().to_pylist():
        in_language = np.repeat(np.asarray(pc.equal(languages, language)), np.diff(tokens.bounds))
        is_stop = pc.is_in(tokens.hash, pa.array(stop_hashes(language)))
        kept &= ~(in_language & np.asarray(is_stop))
    return np.asarray(kept)


def number_words(tokens: Tokens, kept: Indices, names: list[str]) -> tuple[Indices, list[str]]:
    """Each kept token's word and then each name's, and the words in order of first use."""
    numbers, _ = pd.factorize(np.append(tokens.hash[kept], word_hashes(names)))
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
    plain = kept[firsts[firsts < len(kept)]]
    lower = tokens.codes.tobytes().decode("utf-32-le")
    spans = zip(tokens.start[plain].tolist(), tokens.end[plain].tolist(), strict=True)
    words = [lower[start:end] for start, end in spans]
    words += [names[name] for name in (firsts[len(plain) :] - len(kept)).tolist()]
    return numbers, words
