"""Tokens as the network reads them: broken words mended, and each marked with its role."""

from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np

from toposcope import languages
from toposcope.core.arrays import Flags, Hashes, Indices
from toposcope.core.compilation import compiled, inlined
from toposcope.tagging.tokens import Shape, Tokens, extend_hash, word_hashes


class Gap(IntEnum):
    """What stands before a word."""

    NONE = 0
    SPACE = 1
    WRAP = 2  # The end of a line that is as long as those of hard-wrapped prose.
    LINE = 3  # Any other end of a line, or the space between columns.
    PARAGRAPH = 4


class Role(IntEnum):
    """Where in a name a word may stand."""

    OUTSIDE = 0
    LINK = 1  # Between two capitalised words.
    STOP = 2  # The full stop of an abbreviation.
    GENERIC = 3  # After a capitalised word.
    CAPITAL = 4  # Anywhere.


class Words(NamedTuple):
    bounds: Indices  # Each text's words.
    start: Indices
    end: Indices
    shape: Flags
    gap: Flags
    form: Indices  # A number that the batch's words share if they differ only in letter case.
    form_hash: Hashes  # For each form, its `Tokens.hash`...
    form_word: Indices  # ...and its first word.


GENERICS = languages.words("name_parts.generics")
_LINKS = (*"-‐'’&", *languages.words("name_parts.links"))
_LONGEST_LINK, _LONGEST_ABBREVIATION = 3, 6
_WRAPPED_LINE = 50, 100
_HYPHEN, _NOT_SIGN, _SOFT_HYPHEN, _DOUBLE_HYPHEN = map(ord, "-¬\xad⸗")


def words_of(tokens: Tokens) -> Words:
    bounds, start, end, hashes, shape, gap = _mend(tokens)
    form, form_word = _number_forms(hashes)
    return Words(bounds, start, end, shape, gap, form, hashes[form_word], form_word)


def roles_of(words: Words, codes: Flags) -> Flags:
    """Each word's `Role`. Only those that are not `OUTSIDE` are put to the network."""
    hashes, roles = _small_words()
    at = np.searchsorted(hashes, words.form_hash) % len(hashes)
    possible = np.where(hashes[at] == words.form_hash, roles[at], 0)
    return _assign_roles(words, possible, codes)


@cache
def _small_words() -> tuple[Hashes, Flags]:
    roles = dict.fromkeys(_LINKS, Role.LINK) | {".": Role.STOP}
    roles |= dict.fromkeys(GENERICS, Role.GENERIC)
    hashes = word_hashes(list(roles))
    return np.sort(hashes), np.array(list(roles.values()), np.uint8)[np.argsort(hashes)]


@compiled
def _mend(tokens: Tokens) -> tuple[Indices, Indices, Indices, Hashes, Flags, Flags]:
    """Make one word of "Liver-\\npool" and "Winter¬ thur", and find what precedes each word."""
    codes, token_bounds, start, end = tokens.codes, tokens.bounds, tokens.start, tokens.end
    hashes, shape, breaks = tokens.hash, tokens.shape, tokens.breaks
    bounds = np.zeros_like(token_bounds)
    new_start, new_end, new_hashes = np.empty_like(start), np.empty_like(end), hashes.copy()
    new_shape, gap = np.empty_like(shape), np.empty_like(breaks)
    count = 0
    for text in range(len(bounds) - 1):
        token, line = token_bounds[text], 0
        while token < token_bounds[text + 1]:
            space = start[token] - end[token - 1]
            if breaks[token]:
                wrapped = _WRAPPED_LINE[0] <= end[token - 1] - line <= _WRAPPED_LINE[1]
                gap[count] = Gap.PARAGRAPH.value if breaks[token] == 2 else Gap.LINE.value - wrapped
                line = start[token]
            elif space > 3 or codes[start[token] - 1] == 9:
                gap[count] = Gap.LINE.value
            else:
                gap[count] = space > 0 and shape[token] != Shape.SIGN.value
            new_start[count], new_shape[count], value = start[token], shape[token], hashes[token]
            while token + 2 < token_bounds[text + 1] and shape[token + 1] == Shape.SIGN.value:
                sign, rest = codes[start[token + 1]], token + 2
                joins = shape[token] <= Shape.TITLE.value and shape[rest] == Shape.LOWER.value
                if not (joins and _breaks_word(sign, breaks[rest])):
                    break
                token, value = rest, extend_hash(value, codes, start[rest], end[rest])
                line = start[rest] if breaks[rest] else line
            new_end[count], new_hashes[count] = end[token], value
            token, count = token + 1, count + 1
        bounds[text + 1] = count
    starts, ends = new_start[:count], new_end[:count]
    return bounds, starts, ends, new_hashes[:count], new_shape[:count], gap[:count]


@inlined
def _breaks_word(sign: int, breaks: int) -> bool:
    if sign == _HYPHEN:
        return breaks == 1
    return breaks < 2 and (sign == _NOT_SIGN or sign == _SOFT_HYPHEN or sign == _DOUBLE_HYPHEN)  # noqa: SIM109


@compiled
def _number_forms(hashes: Hashes) -> tuple[Indices, Indices]:
    size = 16
    while size < 1.25 * len(hashes):
        size *= 2
    slots = np.zeros(size, np.int32)  # One more than the form, so that 0 is an empty slot.
    form, first = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int32)
    known, count = np.empty_like(hashes), 0
    for word in range(len(hashes)):
        slot = np.int64(hashes[word] ^ hashes[word] >> np.uint64(32)) & size - 1
        while slots[slot] and known[slots[slot] - 1] != hashes[word]:
            slot = slot + 1 & size - 1
        if not slots[slot]:
            known[count], first[count] = hashes[word], word
            slots[slot] = count = count + 1
        form[word] = slots[slot] - 1
    return form, first[:count]


@compiled
def _assign_roles(words: Words, possible: Flags, codes: Flags) -> Flags:
    shape, gap, form, start, end = words.shape, words.gap, words.form, words.start, words.end
    roles = np.zeros(len(shape), np.uint8)
    last = -1  # The last word with a role, while nothing but links has followed it.
    for word in range(len(shape)):
        if gap[word] == Gap.PARAGRAPH.value or word - last > _LONGEST_LINK + 1:
            last = -1
        role = possible[form[word]]
        if Shape.TITLE.value <= shape[word] <= Shape.UPPER.value:
            for link in range(last + 1 if last >= 0 else word, word):
                roles[link] = Role.LINK.value
            ordinal = gap[word] == Gap.SPACE.value and shape[word - 1] == Shape.NUMBER.value
            if ordinal and codes[end[word - 1] - 1] > ord("9"):  # 5th Avenue
                roles[word - 1] = Role.CAPITAL.value
            roles[word], last = Role.CAPITAL.value, word
        elif last < 0 or role == Role.LINK.value:
            continue
        elif role == Role.STOP.value and last == word - 1:
            short = end[last] - start[last] <= _LONGEST_ABBREVIATION
            if short and roles[last] == Role.CAPITAL.value:
                roles[word], last = role, word
            else:
                last = -1
        elif role == Role.GENERIC.value and (last == word - 1 or gap[word] == Gap.NONE.value):
            for link in range(last + 1, word):
                roles[link] = Role.LINK.value
            roles[word], last = role, word
        else:
            last = -1
    return roles
