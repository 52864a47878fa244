"""Stop lists, and telling a document's language."""

from functools import cache
from pathlib import Path

import numpy as np

from toposcope.ragged import Array, owners_of
from toposcope.tagging.tokens import Tokens, word_hashes

LANGUAGES = ("en", "de", "pt")


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's function words. There are none for a language outside `LANGUAGES`."""
    file = Path(__file__).parent / "stopwords" / f"{language}.txt"
    return frozenset(file.read_text("utf-8").split() if language in LANGUAGES else ())


@cache
def stop_hashes(language: str) -> Array:
    """The `Tokens.hash` of each stop word, sorted."""
    return np.sort(word_hashes(list(stop_words(language))))


def detect_languages(tokens: Tokens) -> list[str]:
    """For each text, the language whose stop words it uses most."""
    owners, texts = owners_of(tokens.bounds), len(tokens.bounds) - 1
    uses = [np.isin(tokens.hash, stop_hashes(language)) for language in LANGUAGES]
    counts = [np.bincount(owners[used], minlength=texts) for used in uses]
    return [LANGUAGES[best] for best in np.argmax(counts, axis=0)]
