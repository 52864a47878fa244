"""All that is particular to a language, in one folder for each.

A folder has `stopwords.txt`, `language.toml`, and `tagger.npz` once the tagger has been trained on
it. The English file explains each key, and the others may leave any of them out. A value is a
string of words, or a list of phrases or patterns.
"""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "de", "pt", "fr", "es", "it", "nl")  # The first wins a tie in detection.
UNDETERMINED = "und"
FOLDER = Path(__file__).parent

_WITHOUT_FOLDER = {"la": "lat latin", "": "und mul unknown auto none null nan na"}


@cache
def by_language(key: str) -> dict[str, Any]:
    """The value of a dotted key in each language that has one.

    >>> by_language("countries")["de"]
    'DE AT CH LI'
    """
    values = {code: _file(code) for code in LANGUAGES}
    for part in key.split("."):
        values = {code: table[part] for code, table in values.items() if part in table}
    return values


@cache
def words(key: str, language: str | None = None) -> tuple[str, ...]:
    """The words or phrases under a key, in one language or else in all of them.

    >>> words("cues.kinds.lake", "en")
    ('lake', 'lakes')
    """
    values = (value for code, value in by_language(key).items() if language in (None, code))
    lists = (value.split() if isinstance(value, str) else value for value in values)
    return tuple(dict.fromkeys(word for one in lists for word in one))


def table(key: str) -> dict[str, Any]:
    """The tables that the languages have under a key, as one."""
    return {name: value for own in by_language(key).values() for name, value in own.items()}


def pattern(key: str) -> str:
    """A regular expression for any of the patterns under a key, in any language."""
    return f"(?:{'|'.join(words(key))})"


@cache
def stop_words(language: str) -> frozenset[str]:
    """A language's function words. There are none for a language outside `LANGUAGES`."""
    file = FOLDER / language / "stopwords.txt"
    return frozenset(file.read_text("utf-8").split() if language in LANGUAGES else ())


@cache
def demonyms(language: str) -> dict[str, str]:
    """Each form of a language's demonyms, in lower case, with the English for it.

    >>> demonyms("fr")["italiennes"]
    'Italian'
    """
    own, forms = by_language("demonyms").get(language, {}), {}
    for pair in own.get("words", "").split():
        english, word = pair.split(":")
        ending = max((end for end in own["endings"] if word.endswith(end)), key=len, default="")
        for other in (ending, *own["endings"].get(ending, "").split()):
            forms[word.removesuffix(ending) + other] = english.replace("_", " ")
    return forms


@lru_cache(256)
def language_code(stated: str | None) -> str:
    """The code for a language as people write it, or "" if that names none.

    >>> [language_code(name) for name in ("EN", "pt_BR", "deu", " German ", "Latin", "und", None)]
    ['en', 'pt', 'de', 'de', 'la', '', '']
    """
    parts = re.findall(r"[^\W\d_]+", (stated or "").lower().replace("n/a", ""))
    if parts and len(parts[0]) == 2:  # What follows a code is a country or a script.
        del parts[1:]
    return next((_codes()[part] for part in parts if part in _codes()), parts[0] if parts else "")


@cache
def _codes() -> dict[str, str]:
    names = by_language("names") | _WITHOUT_FOLDER
    return {name: code for code, own in names.items() for name in own.split()}


@cache
def _file(code: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / code / "language.toml").read_text("utf-8"))
