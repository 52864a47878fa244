"""Word vectors, from the md models of spaCy, which sort each language's words into 20,000 classes.

The vectors are Explosion's, and in the public domain (CC0).
"""

from collections import defaultdict
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np

from toposcope.core.arrays import Floats

DIMENSIONS = 64


class Vectors(NamedTuple):
    """Words are in lower case, and in order of frequency in every language but English."""

    table: Floats  # A row for each class, after one of zeros.
    capital: dict[str, int]  # The class of a word when it is capitalised...
    small: dict[str, int]  # ...and when it is not.
    lead: dict[str, float]  # The log of its rank in lower case over its rank with a capital.


@cache
def vectors(language: str) -> Vectors:
    import srsly
    from spacy.strings import hash_string

    package = import_module(f"{language}_core_{'web' if language == 'en' else 'news'}_md")
    [folder] = Path(package.__file__).parent.glob("*/vocab")
    words = {hash_string(word): word for word in srsly.read_json(folder / "strings.json")}
    capital, small, ranks = {}, {}, defaultdict(lambda: [1e6, 1e6])
    for rank, (key, row) in enumerate(srsly.read_msgpack(folder / "key2row").items(), 1):
        word = words.get(key, "")
        if word.isalpha() and (word.islower() or word[0].isupper()):
            own = small if word.islower() else capital
            if word.lower() not in own:
                own[word.lower()], ranks[word.lower()][word.islower()] = row + 1, rank
    table = np.load(folder / "vectors")
    table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-9
    table -= table.mean(axis=0)
    table = table @ np.linalg.eigh(table.T @ table)[1][:, -DIMENSIONS:]
    table = np.vstack([np.zeros((1, DIMENSIONS), np.float32), table / table.std()])
    pairs = () if language == "en" else ranks.items()
    lead = {word: float(np.log(low / high)) for word, (high, low) in pairs}
    return Vectors(table, capital, small, lead)
