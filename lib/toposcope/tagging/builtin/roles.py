"""Which words could be part of a name, and where in it. Only those are put to the network."""

from enum import IntEnum
from functools import cache

import numpy as np

from toposcope import languages
from toposcope.core.arrays import Flags, Hashes, Mask
from toposcope.core.compilation import compiled, inlined
from toposcope.tagging.builtin.words import Gap, Words
from toposcope.tagging.tokens import Shape, word_hashes


class Role(IntEnum):
    """Where in a name a word may stand."""

    OUTSIDE = 0
    LINK = 1  # Between two capitalised words.
    STOP = 2  # The full stop of an abbreviation.
    GENERIC = 3  # After a capitalised word, as "river" does, or the "tu" of "Cheng-tu".
    OPENER = 4  # Before a capitalised word, as "rue" does.
    CAPITAL = 5  # Anywhere.


# What a form may be, in bits. A `NAME` counts as capitalised even where it is not.
_LINK, _JOINER, _STOP, _GENERIC, _OPENER, _FUNCTION, NAME = (1 << bit for bit in range(7))
_LONGEST_LINK, _LONGEST_ABBREVIATION = 3, 6


def listed_forms(words: Words, language: str) -> Flags:
    """For each form, the bits that a language's word lists give it."""
    hashes, bits = _lists(language)
    at = np.searchsorted(hashes, words.form_hash) % len(hashes)
    return np.where(hashes[at] == words.form_hash, bits[at], 0).astype(np.uint8)


@cache
def _lists(language: str) -> tuple[Hashes, Flags]:
    lists = {
        _LINK: (*"-‐'’&", *languages.words("name_parts.links")),
        _JOINER: "-‐'’",
        _STOP: ".",
        _GENERIC: languages.words("name_parts.generics", language),
        _OPENER: languages.words("name_parts.openers", language),
        _FUNCTION: languages.stop_words(language),
    }
    words = list(set().union(*lists.values()))
    bits = [sum(bit for bit, one in lists.items() if word in one) for word in words]
    hashes = word_hashes(words)
    return np.sort(hashes), np.array(bits, np.uint8)[np.argsort(hashes)]


@compiled
def roles_of(words: Words, codes: Flags, listed: Flags, caseless: Mask) -> Flags:
    """Each word's `Role`. In a `caseless` text any word may be a name."""
    shape, gap, form, start, end = words.shape, words.gap, words.form, words.start, words.end
    roles = np.zeros(len(shape), np.uint8)
    for text in range(len(caseless)):
        first, stop = words.bounds[text], words.bounds[text + 1]
        last = -1  # The last word with a role, while nothing but links has followed it.
        for word in range(first, stop):
            if gap[word] == Gap.PARAGRAPH.value or word - last > _LONGEST_LINK + 1:
                last = -1
            bits, role = listed[form[word]], Role.OUTSIDE.value
            if shape[word] == Shape.LOWER.value and (caseless[text] or bits & NAME):
                role = Role.CAPITAL.value
            elif Shape.TITLE.value <= shape[word] <= Shape.UPPER.value:
                role = Role.CAPITAL.value * (
                    not (bits & _FUNCTION and _is_plain(words, word, stop))
                )
            elif last < 0:
                continue
            elif bits & _STOP and last == word - 1 and roles[last] == Role.CAPITAL.value:
                role = Role.STOP.value * (end[last] - start[last] <= _LONGEST_ABBREVIATION)
            elif shape[word] == Shape.LOWER.value and _ends_name(words, codes, listed, word, last):
                role = Role.GENERIC.value
            elif bits & _LINK:
                continue
            if role:
                for link in range(last + 1 if last >= 0 else word, word):
                    roles[link] = Role.LINK.value
                if role == Role.CAPITAL.value and word > first and gap[word] != Gap.PARAGRAPH.value:
                    _open_name(words, codes, listed, roles, word)
            roles[word], last = role, word if role else -1
    return roles


@inlined
def _is_plain(words: Words, word: int, stop: int) -> bool:
    """Whether a function word's capital means nothing, as in "We went" but not "La Paz" or "IN"."""
    opens = words.gap[word] > Gap.WRAP.value or words.shape[word - 1] == Shape.SIGN.value
    usual = opens and words.shape[word] == Shape.TITLE.value
    alone = word + 1 < stop and words.shape[word + 1] == Shape.LOWER.value
    return alone and (usual or words.end[word] - words.start[word] == 1)


@inlined
def _ends_name(words: Words, codes: Flags, listed: Flags, word: int, last: int) -> bool:
    """Whether a word is a generic one, or a syllable after a hyphen or an apostrophe."""
    start, end, bits = words.start[word], words.end[word], listed[words.form[word]]
    if bits & _GENERIC and (last == word - 1 or words.gap[word] == Gap.NONE.value):
        return True
    tied = listed[words.form[word - 1]] & _JOINER > 0 and start - words.end[word - 2] == 1
    possessive = end - start == 1 and codes[start] == ord("s")
    return tied and not possessive and not (bits & _LINK and codes[end] == ord("-"))


@inlined
def _open_name(words: Words, codes: Flags, listed: Flags, roles: Flags, capital: int) -> None:
    """Give roles to what may stand before a capitalised word: "5th", or "golfe de"."""
    word = capital - 1
    if words.shape[word] == Shape.NUMBER.value and codes[words.end[word] - 1] > ord("9"):
        roles[word] = Role.CAPITAL.value * (words.gap[capital] == Gap.SPACE.value)
    while (
        capital - word <= _LONGEST_LINK
        and listed[words.form[word]] & _LINK
        and words.gap[word] != Gap.PARAGRAPH.value
    ):
        word -= 1
    if listed[words.form[word]] & _OPENER and not roles[word]:
        roles[word] = Role.OPENER.value
        for link in range(word + 1, capital):
            roles[link] = max(roles[link], Role.LINK.value)
