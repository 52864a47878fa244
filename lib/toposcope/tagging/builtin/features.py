"""What the network sees of a word: a dozen rows of its embedding table."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from toposcope.core.arrays import Flags, Hashes, Indices, Mask
from toposcope.core.compilation import compiled, inlined
from toposcope.core.ragged import bounds_of
from toposcope.languages import LANGUAGES
from toposcope.tagging.builtin.known import LEVEL_SHIFT, STRENGTH_SHIFT, match_names
from toposcope.tagging.builtin.words import Gap, Words, roles_of, words_of
from toposcope.tagging.tokens import EMPTY_HASH, Shape, Tokens, extend_hash

REACH = 3  # How many words on either side the first layer reads.

# Each slot's share of the embedding table. The vocabulary takes the rest. Row 0 is padding.
SLOTS = {
    "case_in_corpus": 32,
    "common_word_class": 64,
    "proper_name_class": 64,
    "personal_name": 32,
    "prefix": 4096,
    "short_suffix": 1024,
    "long_suffix": 8192,
    "shape_gap_language": 128,
    "shape_length_lower_in_text": 128,
    "own_prominence": 256,
    "own_kind": 32,
    "name_prominence": 1024,
    "name_kind": 32,
    "word": 0,
}
OFFSETS = 1 + bounds_of(list(SLOTS.values()))[:-1]
_SLOTS, _LANGUAGES = len(SLOTS), len(LANGUAGES)
_LENGTHS = np.array([0, 0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 7])


class Lexicon(NamedTuple):
    """What training learned about word forms. Entry 0 stands for every unknown form."""

    hashes: Hashes  # The `short_hashes` of the forms, sorted.
    classes: Flags  # For each form, the values of the first four slots.
    word: Indices  # Its number in the vocabulary, or 0.


class Features(NamedTuple):
    """The words that could be part of a name ("chosen"), and those within `REACH` of them."""

    rows: Indices  # For each of all these words, in order: its row for each slot.
    bounds: Indices  # Each text's chosen words. The rest is about chosen words too.
    at: Indices  # Its position in `rows`.
    group: Indices  # The first chosen word of the text that has the same form.
    start: Indices  # Within its own text.
    end: Indices
    role: Flags
    attached: Mask  # Whether it follows the chosen word before it directly, in one paragraph.
    after_comma: Mask
    known: Flags  # What `match_names` says.


class _Chosen(NamedTuple):
    bounds: Indices
    word: Indices
    known: Flags


def short_hashes(hashes: Hashes) -> Hashes:
    return (hashes ^ hashes >> np.uint64(32)).astype(np.uint32)


def describe(tokens: Tokens, languages: Sequence[str], lexicon: Lexicon) -> Features:
    words = words_of(tokens)
    roles = roles_of(words, tokens.codes)
    chosen = np.flatnonzero(roles)
    known = match_names(tokens.text, words, roles, chosen)
    language = np.array([LANGUAGES.index(code) if code in LANGUAGES else 0 for code in languages])
    forms = _describe_forms(words, tokens.codes, short_hashes(words.form_hash), lexicon)
    bounds = np.searchsorted(chosen, words.bounds)
    rows, at, group = _describe(words, forms, language.astype(int), _Chosen(bounds, chosen, known))
    offset = np.repeat(tokens.text_bounds[:-1], np.diff(bounds))
    attached = (np.diff(chosen, prepend=-2) == 1) & (words.gap[chosen] != Gap.PARAGRAPH)
    start, end = words.start[chosen] - offset, words.end[chosen] - offset
    comma = tokens.codes[words.start[chosen - 1]] == ord(",")
    return Features(rows, bounds, at, group, start, end, roles[chosen], attached, comma, known)


def in_capitals(features: Features) -> Mask:
    """Whether each chosen word is all in capitals."""
    return (features.rows[features.at, 8] - OFFSETS[8]) // 16 == Shape.UPPER


def lower_in_text(features: Features) -> Mask:
    """Whether each chosen word also stands in lower case somewhere in its text."""
    return (features.rows[features.at, 8] - OFFSETS[8]) % 2 == 1


@compiled
def _describe_forms(words: Words, codes: Flags, hashes: Hashes, lexicon: Lexicon) -> Indices:
    """The slots that depend on nothing but the form, and its length."""
    forms = np.zeros((len(hashes), 9), np.int32)
    letters = np.empty(64, np.uint32)
    for form in range(len(hashes)):
        entry = np.searchsorted(lexicon.hashes, hashes[form]) % len(lexicon.hashes)
        entry *= lexicon.hashes[entry] == hashes[form]
        for slot in range(4):
            forms[form, slot] = lexicon.classes[entry, slot]
        start, length = words.start[words.form_word[form]], 0
        for at in range(start, min(words.end[words.form_word[form]], start + 4 * len(letters))):
            # What a mended word holds besides its letters differs from one use to the next.
            if length < len(letters) and (at == start or _is_part(codes[at])):
                letters[length] = ord("0") if ord("0") <= codes[at] <= ord("9") else codes[at]
                length += 1
        forms[form, 4] = _bucket(letters, 0, min(3, length), 4096)
        forms[form, 5] = _bucket(letters, max(0, length - 2), length, 1024)
        forms[form, 6] = _bucket(letters, max(0, length - 4), length, 8192)
        forms[form, 7], forms[form, 8] = lexicon.word[entry], _LENGTHS[min(length, 12)]
    return forms


@inlined
def _is_part(code: int) -> bool:
    return code >= 48 and code != 95 and not (128 <= code <= 173 or 0x2000 <= code <= 0x3000)


@inlined
def _bucket(letters: Flags, start: int, end: int, buckets: int) -> int:
    value = extend_hash(EMPTY_HASH, letters, start, end)
    return int(np.int64(value ^ value >> np.uint64(29)) & buckets - 1)


@compiled
def _describe(
    words: Words, forms: Indices, language: Indices, among: _Chosen
) -> tuple[Indices, Indices, Indices]:
    bounds, chosen, known = among
    form, shape, gap = words.form, words.shape, words.gap
    rows = np.zeros((len(form) + REACH * len(bounds), _SLOTS), np.int32)
    at, group = np.empty(len(chosen), np.int64), np.empty(len(chosen), np.int64)
    lower_in, first_use = np.full(len(forms), -1), np.full(len(forms), -1)
    count = REACH
    for text in range(len(language)):
        for word in range(words.bounds[text], words.bounds[text + 1]):
            if shape[word] == Shape.LOWER.value:
                lower_in[form[word]] = text
        done = words.bounds[text]
        for one in range(bounds[text], bounds[text + 1]):
            centre = chosen[one]
            stop = min(centre + REACH + 1, words.bounds[text + 1])
            for word in range(max(done, centre - REACH), stop):
                own = form[word]
                for slot in range(7):
                    rows[count, slot] = OFFSETS[slot] + forms[own, slot]
                rows[count, 7] = (
                    OFFSETS[7] + (shape[word] * 5 + gap[word]) * _LANGUAGES + language[text]
                )
                lower = lower_in[own] == text
                rows[count, 8] = OFFSETS[8] + (shape[word] * 8 + forms[own, 8]) * 2 + lower
                rows[count, 13] = OFFSETS[13] + forms[own, 7]
                count += 1
            done, at[one] = stop, count - (stop - centre)
            code, place, name = known[one, 0], known[one, 1], known[one, 2]
            rows[at[one], 9] = OFFSETS[9] + (code >> STRENGTH_SHIFT)
            rows[at[one], 10] = OFFSETS[10] + code % (1 << LEVEL_SHIFT)
            rows[at[one], 11] = OFFSETS[11] + (name >> STRENGTH_SHIFT) * 4 + place
            rows[at[one], 12] = OFFSETS[12] + name % (1 << STRENGTH_SHIFT) * 4 + place
            if first_use[form[centre]] < bounds[text]:
                first_use[form[centre]] = one
            group[one] = first_use[form[centre]]
        count += REACH
    return rows[:count], at, group
