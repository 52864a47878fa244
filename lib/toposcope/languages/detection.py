"""Stop lists, and telling a document's language."""

import re
from functools import cache
from pathlib import Path

import numpy as np

from toposcope.core.ragged import Array, ranges
from toposcope.tagging.tokens import Shape, Tokens, word_hashes

LANGUAGES = ("en", "de", "pt")
UNDETERMINED = "und"

_NAMES = {
    "en": "eng english englisch inglês ingles",
    "de": "deu ger german deutsch alemão alemao",
    "pt": "por portuguese português portugues portugiesisch",
    "fr": "fra fre french français francais",
    "es": "spa spanish español espanol",
    "it": "ita italian italiano",
    "nl": "nld dut dutch nederlands",
    "": "und mul unknown auto none null nan na",
}
_CODES = {name: code for code, names in _NAMES.items() for name in names.split()}
# Enough of the neighbouring languages' function words not to mistake them for the three above.
_NEIGHBOURS = {
    "fr": "le la les de des du un une et est en que qui dans pour pas sur au aux avec il ne se ce"
    " nous sont par plus à a l d ont été cette",
    "es": "el la los las de del un una y es en que por para con no se su sus al lo como más pero"
    " a o fue muy desde entre este esta ha",
    "it": "il lo la le gli i di del della dei un una e è che per con non si da in a al alla nel"
    " nella sono più ma come ha anche",
    "nl": "de het een en van in is dat die op te zijn met voor niet aan er ook als bij naar uit"
    " werd was we ik door",
}
_SAMPLE = 500  # Tokens, spread over the text: a book's first pages may be in another language.


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's function words. There are none for a language outside `LANGUAGES`."""
    file = Path(__file__).parent / "stopwords" / f"{language}.txt"
    return frozenset(file.read_text("utf-8").split() if language in LANGUAGES else ())


@cache
def stop_hashes(language: str) -> Array:
    """The `Tokens.hash` of each stop word, sorted."""
    return np.sort(word_hashes(list(stop_words(language))))


def language_code(stated: str | None) -> str:
    """The code for a language as people write it, or "" if that names none.

    >>> [language_code(name) for name in ("EN", "en-GB", "pt_BR", "deu", " German ", "und", None)]
    ['en', 'en', 'pt', 'de', 'de', '', '']
    """
    words = re.findall(r"[^\W\d_]+", (stated or "").lower().replace("n/a", ""))
    return next((_CODES[word] for word in words if word in _CODES), words[0] if words else "")


def detect_languages(tokens: Tokens) -> list[str]:
    """For each text, the language whose function words it uses most. A tie goes to English.

    Prose with next to none of them, and text in another script, is `UNDETERMINED`.
    """
    lengths = np.diff(tokens.bounds)
    sizes = np.minimum(lengths, _SAMPLE)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    steps = ranges(np.zeros_like(sizes), sizes)
    sample = tokens.bounds[owners] + steps * lengths[owners] // sizes[owners]

    def count(marked: Array) -> Array:
        return np.bincount(owners[marked], minlength=len(sizes))

    known, users = _function_words()
    at = np.searchsorted(known, tokens.hash[sample]) % len(known)
    used = np.where(known[at] == tokens.hash[sample], users[at], 0)
    shape, codes = tokens.shape[sample], (*LANGUAGES, *_NEIGHBOURS, UNDETERMINED)
    lower = shape == Shape.LOWER
    used[~lower] &= (1 << len(LANGUAGES)) - 1  # "La Paz" and "El Paso" are no sign of Spanish.
    uses = np.array([count(used & 1 << bit > 0) for bit in range(len(codes) - 1)])
    uses[len(LANGUAGES) :] *= uses[len(LANGUAGES) :] >= 3
    words, small, most = count(shape <= Shape.UPPER), count(lower), uses.max(axis=0)
    other_script = count((shape <= Shape.UPPER) & (tokens.codes[tokens.start[sample]] >= 0x370))
    unknown = ((small >= 20) & (most < 0.12 * small)) | (other_script > 0.6 * words)
    return [codes[best] for best in np.where(unknown, -1, uses.argmax(axis=0))]


@cache
def _function_words() -> tuple[Array, Array]:
    """Their hashes, sorted, and for each a bit for every language that uses it."""
    lists = [*map(stop_words, LANGUAGES), *(words.split() for words in _NEIGHBOURS.values())]
    words = sorted(set().union(*lists))
    users = [sum((word in one) << bit for bit, one in enumerate(lists)) for word in words]
    hashes = word_hashes(words)
    return np.sort(hashes), np.array(users)[np.argsort(hashes)]
