"""Numbering the words of a batch."""

import numpy as np
import pandas as pd

from toposcope.ragged import Array
from toposcope.tagging.tokens import Tokens, word_hashes


def number_words(tokens: Tokens, kept: Array, names: list[str]) -> tuple[Array, list[str]]:
    """Each kept token's word and then each name's, and the words in order of first use."""
    numbers, _ = pd.factorize(np.append(tokens.hash[kept], word_hashes(names)))
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=-1))
    plain = kept[firsts[firsts < len(kept)]]
    lower = tokens.codes.tobytes().decode("utf-32-le")
    spans = zip(tokens.start[plain].tolist(), tokens.end[plain].tolist(), strict=True)
    words = [lower[start:end] for start, end in spans]
    words += [names[name] for name in (firsts[len(plain) :] - len(kept)).tolist()]
    return numbers, words
