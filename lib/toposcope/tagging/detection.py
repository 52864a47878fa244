"""Telling a document's language."""

from functools import cache

import numpy as np

from toposcope import languages
from toposcope.core.arrays import Counts, Flags, Hashes, Mask
from toposcope.core.ragged import ranges
from toposcope.languages import CODES, LANGUAGES, UNDETERMINED, stop_words
from toposcope.tagging.tokens import Shape, Tokens, word_hashes

_SAMPLE = 500  # Tokens, spread over the text: a book's first pages may be in another language.


def detect_languages(tokens: Tokens) -> list[str]:
    """For each text, the language whose function words it uses most. A tie goes to English.

    Prose with next to none of them, and text in another script, is `UNDETERMINED`.
    """
    lengths = np.diff(tokens.bounds)
    sizes = np.minimum(lengths, _SAMPLE)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    steps = ranges(np.zeros_like(sizes), sizes)
    sample = tokens.bounds[owners] + steps * lengths[owners] // sizes[owners]

    def count(marked: Mask) -> Counts:
        return np.bincount(owners[marked], minlength=len(sizes))

    known, users = _function_words()
    at = np.searchsorted(known, tokens.hash[sample]) % len(known)
    used = np.where(known[at] == tokens.hash[sample], users[at], 0)
    shape, codes = tokens.shape[sample], (*CODES, UNDETERMINED)
    lower = shape == Shape.LOWER
    used[~lower] &= (1 << len(LANGUAGES)) - 1  # "La Paz" and "El Paso" are no sign of Spanish.
    uses = np.array([count(used & 1 << bit > 0) for bit in range(len(codes) - 1)])
    uses[len(LANGUAGES) :] *= uses[len(LANGUAGES) :] >= 3
    words, small, most = count(shape <= Shape.UPPER), count(lower), uses.max(axis=0)
    other_script = count((shape <= Shape.UPPER) & (tokens.codes[tokens.start[sample]] >= 0x370))
    unknown = ((small >= 20) & (most < 0.12 * small)) | (other_script > 0.6 * words)
    return [codes[best] for best in np.where(unknown, -1, uses.argmax(axis=0))]


@cache
def _function_words() -> tuple[Hashes, Flags]:
    """Their hashes, sorted, and for each a bit for every language that uses it."""
    lists = [stop_words(code) or languages.words("function_words", code) for code in CODES]
    words = sorted(set().union(*lists))
    users = [sum((word in one) << bit for bit, one in enumerate(lists)) for word in words]
    hashes = word_hashes(words)
    return np.sort(hashes), np.array(users)[np.argsort(hashes)]
