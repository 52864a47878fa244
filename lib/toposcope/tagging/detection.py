"""Telling a document's language."""

from functools import cache

import numpy as np

from toposcope import languages
from toposcope.core.arrays import Counts, Flags, Hashes, Mask
from toposcope.core.ragged import ranges
from toposcope.languages import LANGUAGES, UNDETERMINED, stop_words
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
    shape, codes = tokens.shape[sample], (*LANGUAGES, UNDETERMINED)
    lower = shape == Shape.LOWER
    capital = np.append((tokens.shape == Shape.TITLE) | (tokens.shape == Shape.UPPER), False)
    # "La Paz" and "Rio de Janeiro" are no sign of any language but English.
    is_link = np.isin(tokens.hash[sample], word_hashes(languages.words("name_parts.links")))
    in_name = is_link & capital[sample + 1] & (~lower | (capital[sample - 1] & (steps > 0)))
    used[in_name | (shape == Shape.UPPER) & (count(lower)[owners] > 0)] &= 1
    uses = np.array([count(used & 1 << bit > 0) for bit in range(len(LANGUAGES))])
    words, small, most = count(shape <= Shape.UPPER), count(lower), uses.max(axis=0)
    other_script = count((shape <= Shape.UPPER) & (tokens.codes[tokens.start[sample]] >= 0x370))
    unknown = ((small >= 20) & (most < 0.12 * small)) | (other_script > 0.6 * words)
    return [codes[best] for best in np.where(unknown, -1, uses.argmax(axis=0))]


@cache
def _function_words() -> tuple[Hashes, Flags]:
    """Their hashes, sorted, and for each a bit for every language that uses it."""
    lists = [stop_words(code) for code in LANGUAGES]
    words = sorted(set().union(*lists))
    users = [sum((word in one) << bit for bit, one in enumerate(lists)) for word in words]
    hashes = word_hashes(words)
    return np.sort(hashes), np.array(users)[np.argsort(hashes)]
