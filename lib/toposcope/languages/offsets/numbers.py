"""Quantities as people write them: "1,200", "2½", "five-and-twenty", "two or three hundred"."""

import re
import unicodedata
from collections.abc import Iterable

from toposcope import languages


def _counting(key: str, first: int, step: int) -> dict[str, float]:
    """Values for the words that each language lists in counting order."""
    lists = languages.by_language(f"numbers.{key}").values()
    listed = (pair for words in lists for pair in enumerate(words.split()))
    return {word: first + step * at for at, spellings in listed for word in spellings.split("/")}


_WHOLE = _counting("ones", 1, 1) | _counting("tens", 20, 10) | _counting("hundreds", 100, 100)
_WHOLE |= languages.table("numbers.others")
_TIMES = languages.table("numbers.times")
_PARTS = dict.fromkeys(languages.words("numbers.thirds"), 1 / 3)
_PARTS |= dict.fromkeys(languages.words("numbers.quarters"), 0.25)
_THOUSAND, _HALF, _VAGUE, _AND, _OR = (
    languages.words(f"numbers.{key}") for key in ("thousand", "half", "vague", "and", "or")
)
_VAGUE_RANGE = (2, 8)


def any_of(words: Iterable[str]) -> str:
    """A pattern for any of the words that prefers the longest."""
    return "(?:" + "|".join(sorted(words, key=lambda word: (-len(word), word))) + ")"


_FRACTION = r"\d/\d\b|[¼-¾⅐-⅞]"
_DIGITS = r"\d{1,3}(?:[,.\u202f\u00a0]\d{3})+(?:[.,]\d{1,2})?(?!\d)|\d*\.\d+|\d+(?:,\d+)?"
_WORD = any_of([*_WHOLE, *_TIMES, *_THOUSAND, *_PARTS, *_HALF, *_VAGUE, "a", "an"])
_TERM = rf"(?:{_FRACTION}|(?>{_DIGITS})|{_WORD})"
# German writes a number as one word, so terms may touch.
NUMBER = rf"{_TERM}(?:[ –-]?(?:{any_of([*_AND, *_OR, 'of'])}[ -]?)?{_TERM}){{0,9}}"

_PIECE = re.compile(rf"{any_of([*_AND, *_OR, 'of'])}\b|{_TERM}|und|(?<=\d)[–-](?=\d(?!/))")


def read_range(text: str, language: str = "en") -> tuple[float, float] | None:
    """The least and the most that a match of `NUMBER` means, or None if it is no one quantity.

    >>> read_range("five-and-twenty"), read_range("two or three hundred"), read_range("2 1/2")
    ((25, 25), (200, 300), (2.5, 2.5))
    """
    pieces = _PIECE.findall(text)
    cuts = [at for at, piece in enumerate(pieces) if piece in (*_OR, "-", "–")]
    if not cuts:
        if vague := [at for at, piece in enumerate(pieces) if piece in _VAGUE]:
            scale = _value(pieces[vague[-1] + 1 :], language) or 1
            return _VAGUE_RANGE[0] * scale, _VAGUE_RANGE[1] * scale
        value = _value(pieces, language)
        return (value, value) if value else None
    first, second = pieces[: cuts[0]], pieces[cuts[-1] + 1 :]
    low, high = _value(first, language), _value(second, language)
    if not low or not high:
        return None
    if second[-1] in (*_TIMES, *_THOUSAND):  # "Two or three hundred" leaves a "hundred" unsaid.
        scaled = _value([*first, second[-1]], language) or low
        low = scaled if scaled < high else low
    return (low, high) if low < high else None


def _value(pieces: list[str], language: str) -> float | None:
    """`group` is the part below a thousand, and `last` what the latest term added to it."""
    total = group = last = 0.0
    after_and = False
    for piece in pieces:
        if piece in _TIMES:
            group = last = (group or 1) * _TIMES[piece]
        elif piece in _THOUSAND:
            total, group, last = total + (group or 1) * 1000, 0, 0
        elif piece in _PARTS or piece in _HALF:
            parts = 1 if after_and or not last else last
            counted = 0 if after_and else last
            group, last = group - counted + parts * _PARTS.get(piece, 0.5), 0
        elif piece in _WHOLE or not piece.isalpha():
            term = _WHOLE.get(piece) or _digits(piece, language)
            if last and not _can_follow(last, term, after_and, piece.isalpha()):
                return None
            group, last = group + term, term
        after_and = piece in _AND or (after_and and piece in ("a", "an"))
    value = total + group or float(pieces[-1:] in (["a"], ["an"]))
    return int(value) if value.is_integer() else value


def _can_follow(last: float, term: float, after_and: bool, is_word: bool) -> bool:
    """Whether two terms are parts of one number, as 20 and 5 are and 1850 and 20 are not."""
    if term < 1 or not is_word:
        return term < 1 or (after_and and last % 100 == 0 and term < 100)
    fills = (last % 100 == 0 and term < 100) or (last % 10 == 0 and 10 < last < 100 and term < 10)
    return fills or (after_and and (term < 4 or (last < 10 and term >= 20)))


def _digits(piece: str, language: str) -> float:
    if "/" in piece:
        return int(piece[0]) / (int(piece[2]) or 1)
    if not piece[-1].isdecimal():
        return unicodedata.numeric(piece)
    grouping = rf"[{languages.by_language('digit_grouping').get(language, ',')}\s]"
    *whole, last = re.split("[.,]", re.sub(rf"{grouping}(?=\d{{3}}(?!\d))", "", piece))
    return float("".join(whole) + "." + last if whole else last)
