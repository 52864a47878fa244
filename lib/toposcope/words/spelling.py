"""Words as the tables spell them, and as a text may. This needs no Numba, unlike `tokenize`."""

import re
import unicodedata
from collections.abc import Iterator

from toposcope.core.errors import InputError

_IDEOGRAPHS = "\u2e81-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_IDEOGRAPH = re.compile(f"[{_IDEOGRAPHS}]")
_APOSTROPHES = "['’]"
_MOST_PHRASE_CHARS = 300


def lower(text: str) -> str:
    """Lower case as the tables have it, in which each character keeps its position."""
    return text.replace("İ", "i").replace("Σ", "σ").lower()


def _is_letter(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LM" or category == "Nd"


def _spaced(text: str, signs: bool) -> list[str]:
    table = {
        ord(each): f" {each} " if _is_letter(each) or (signs and each not in "_-") else " "
        for each in set(text)
        if not _is_letter(each) or _IDEOGRAPH.match(each)
    }
    return lower(text).translate(table).split()


def words_of(text: str) -> list[str]:
    """The words of a text.

    >>> words_of("The _Emir's_ half-brother, 東京")
    ['the', 'emir', 's', 'half', 'brother', '東', '京']
    """
    return _spaced(text, signs=False)


def phrase_of(typed: str) -> str:
    """A word or phrase without the capitals, extra spaces and quotation marks around it."""
    if not words_of(typed):
        raise InputError(f"{typed!r} has no word in it")
    if len(typed) > _MOST_PHRASE_CHARS:
        raise InputError(
            f"a phrase may have {_MOST_PHRASE_CHARS} characters; use locate for a text"
        )
    return " ".join(lower(unicodedata.normalize("NFC", typed)).split()).strip("\"'“”‘’_.,;:!? ")


def find_phrase(phrase: str, text: str) -> Iterator[tuple[int, int]]:
    """Each use of a phrase as whole words. Any space, line break or hyphen may part them."""
    parts = _spaced(phrase, signs=True)
    pattern = "".join(
        (r"[\s_-]" + ("+" if _joined(before[-1] + part[0]) else "*") if before else "")
        + re.sub(_APOSTROPHES, _APOSTROPHES, re.escape(part))
        for before, part in zip(["", *parts], parts, strict=False)
    )
    for found in re.finditer(pattern, lower(text)):
        start, end = found.span()
        if not any(edge and _joined(text[edge - 1 : edge + 1]) for edge in (start, end)):
            yield start, end


def _joined(pair: str) -> bool:
    return len(pair) == 2 and all(map(_is_letter, pair)) and not _IDEOGRAPH.search(pair)
