"""What the network sees of a word: a row of its embedding table for each slot."""

from typing import NamedTuple

import numpy as np

from toposcope.core.arrays import Counts, Flags, Hashes, Indices, Mask
from toposcope.core.compilation import compiled, inlined
from toposcope.core.ragged import bounds_of, owners_of
from toposcope.tagging.builtin.known import LEVEL_SHIFT, STRENGTH_SHIFT, match_names
from toposcope.tagging.builtin.roles import NAME, listed_forms, roles_of
from toposcope.tagging.builtin.words import Gap, Words, number_hashes, words_of
from toposcope.tagging.tokens import EMPTY_HASH, Shape, Tokens, extend_hash

REACH = 3  # How many words on either side the first layer reads.
VECTORS = 20_001  # A language's classes of similar words, and one for a word in none.

# Each slot's share of the embedding table. Row 0 is padding. All languages share the rows up to
# "capital_vector", and each has its own from there on. Its vocabulary takes the rest.
SLOTS = {
    # From the lexicon
    "case_in_corpus": 32,
    "case_on_web": 32,
    "common_word_class": 64,
    "proper_name_class": 64,
    "personal_name": 32,
    "names_like_it": 64,
    # From the letters
    "prefix": 4096,
    "short_suffix": 1024,
    "long_suffix": 8192,
    # From the text
    "shape_gap_caseless": 64,
    "shape_length_lower_in_text": 128,
    "uses": 8,
    # From the gazetteer
    "own_prominence": 256,
    "own_kind": 32,
    "name_prominence": 1024,
    "name_kind": 32,
    # From the lexicon again
    "capital_vector": VECTORS,
    "small_vector": VECTORS,
    "word": 0,
}
OFFSETS = 1 + bounds_of(list(SLOTS.values()))[:-1]
CLASSES, PREFIX, SHAPE, USES, KNOWN, OWN = 0, 6, 9, 11, 12, 16  # Where each group of slots starts.
_SLOTS = len(SLOTS)
_LENGTHS = np.array([0, 0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 7])
_USES = (2, 3, 5, 9, 17)


class Lexicon(NamedTuple):
    """What training learned about a language's forms. Entry 0 stands for every unknown form."""

    hashes: Hashes  # The `short_hashes` of the forms, sorted.
    classes: Flags  # For each form, the values of the first six slots...
    own: Indices  # ...and those of the last three.
    name: Mask  # Whether it is a well-known place's name, or a demonym, even in lower case.


class Features(NamedTuple):
    """The words that could be part of a name ("chosen"), and those within `REACH` of them."""

    rows: Indices  # For each of all these words, in order: its row for each slot.
    bounds: Indices  # Each text's chosen words. The rest is about chosen words too.
    at: Indices  # Its position in `rows`.
    group: Indices  # The text's first chosen word with this form, in the same hyphenated word.
    uses: Counts  # How many words its group has.
    start: Indices  # Within its own text.
    end: Indices
    hash: Hashes
    shape: Flags
    role: Flags
    attached: Mask  # Whether it follows the chosen word before it directly, in one paragraph.
    after: Flags  # The first character of the word before it, or 0 at a paragraph's start.
    known: Flags  # What `match_names` says.


def short_hashes(hashes: Hashes) -> Hashes:
    return (hashes ^ hashes >> np.uint64(32)).astype(np.uint32)


def describe(tokens: Tokens, language: str, lexicon: Lexicon) -> Features:
    """The features of texts that are all in one language."""
    words, codes = words_of(tokens), tokens.codes
    entries = _entries(short_hashes(words.form_hash), lexicon.hashes)
    capitals = np.flatnonzero((words.shape == Shape.TITLE) | (words.shape == Shape.UPPER))
    caseless = np.diff(np.searchsorted(capitals, words.bounds)) == 0
    listed = listed_forms(words, language) | lexicon.name[entries] * np.uint8(NAME)
    roles = roles_of(words, codes, listed, caseless)
    chosen = np.flatnonzero(roles)
    bounds, forms = np.searchsorted(chosen, words.bounds), _forms(words, codes, entries, lexicon)
    rows, at = _rows(words, forms, caseless, bounds, chosen)

    text, hashes = owners_of(bounds), words.form_hash[words.form[chosen]]
    start, end = words.start[chosen], words.end[chosen]
    attached = (np.diff(chosen, prepend=-2) == 1) & (words.gap[chosen] != Gap.PARAGRAPH)
    hyphen = (codes[start] == ord("-")) & (codes[start + 1] != ord("-"))
    compound = np.cumsum(~(attached & (hyphen | np.roll(hyphen, 1))))
    sums = np.add.reduceat(hashes, np.flatnonzero(np.diff(compound, prepend=0)))[compound - 1]
    number, first = number_hashes(2 * hashes + sums + text.astype(np.uint64) * EMPTY_HASH)
    uses = np.bincount(number)[number]

    known = match_names(tokens.text, words, roles, chosen)
    code, place, name = known.T
    values = [
        np.searchsorted(_USES, uses, "right"),
        code >> STRENGTH_SHIFT,
        code % (1 << LEVEL_SHIFT),
    ]
    values += [(name >> STRENGTH_SHIFT) * 4 + place, name % (1 << STRENGTH_SHIFT) * 4 + place]
    rows[at, USES:OWN] = OFFSETS[USES:OWN] + np.column_stack(values)
    offset = tokens.text_bounds[text]
    after = codes[words.start[chosen - 1]] * (words.gap[chosen] != Gap.PARAGRAPH)
    own = start - offset, end - offset, hashes, words.shape[chosen], roles[chosen]
    return Features(rows, bounds, at, first[number].astype(int), uses, *own, attached, after, known)


def lower_in_text(features: Features) -> Mask:
    """Whether each chosen word also stands in lower case somewhere in its text."""
    return np.asarray((features.rows[features.at, SHAPE + 1] - OFFSETS[SHAPE + 1]) % 2 == 1)


def is_common(features: Features) -> Mask:
    """Whether each chosen word was mostly in lower case in the training texts."""
    case = features.rows[features.at, CLASSES] - OFFSETS[CLASSES]
    return np.asarray((case > 0) & (case <= 12))


def _entries(hashes: Hashes, known: Hashes) -> Indices:
    order, at = np.argsort(hashes), np.empty(len(hashes), np.int64)
    at[order] = np.searchsorted(known, hashes[order]) % len(known)  # In order, for the cache.
    return np.where(known[at] == hashes, at, 0)


@compiled
def _forms(words: Words, codes: Flags, entries: Indices, lexicon: Lexicon) -> Indices:
    """The rows that depend on nothing but the form. The column `SHAPE` has its length."""
    forms = np.zeros((len(entries), _SLOTS), np.int32)
    letters = np.empty(64, np.uint32)
    for form, entry in enumerate(entries):
        for slot in range(CLASSES, PREFIX):
            forms[form, slot] = OFFSETS[slot] + lexicon.classes[entry, slot]
        for slot in range(OWN, _SLOTS):
            forms[form, slot] = OFFSETS[slot] + lexicon.own[entry, slot - OWN]
        start, end, length = words.start[words.form_word[form]], words.end[words.form_word[form]], 0
        for at in range(start, min(end, start + 4 * len(letters))):
            # What a mended word holds besides its letters differs from one use to the next.
            if length < len(letters) and (end - start == 1 or _is_part(codes[at])):
                letters[length] = ord("0") if ord("0") <= codes[at] <= ord("9") else codes[at]
                length += 1
        forms[form, PREFIX] = _bucket(letters, 0, min(3, length), PREFIX)
        forms[form, PREFIX + 1] = _bucket(letters, max(0, length - 2), length, PREFIX + 1)
        forms[form, PREFIX + 2] = _bucket(letters, max(0, length - 4), length, PREFIX + 2)
        forms[form, SHAPE] = _LENGTHS[min(length, 12)]
    return forms


@inlined
def _is_part(code: int) -> bool:
    return 48 <= code <= 57 or (code > 96 and not (123 <= code <= 173 or 0x2000 <= code <= 0x3000))


@inlined
def _bucket(letters: Flags, start: int, end: int, slot: int) -> int:
    value = extend_hash(EMPTY_HASH, letters, start, end)
    mask = OFFSETS[slot + 1] - OFFSETS[slot] - 1
    return int(OFFSETS[slot] + (np.int64(value ^ value >> np.uint64(29)) & mask))


@compiled
def _rows(
    words: Words, forms: Indices, caseless: Mask, bounds: Indices, chosen: Indices
) -> tuple[Indices, Indices]:
    form, shape, gap = words.form, words.shape, words.gap
    rows = np.zeros((len(form) + REACH * len(bounds), _SLOTS), np.int32)
    at, lower_in = np.empty(len(chosen), np.int64), np.full(len(forms), -1)
    count = REACH
    for text in range(len(caseless)):
        for word in range(words.bounds[text], words.bounds[text + 1]):
            if shape[word] == Shape.LOWER.value:
                lower_in[form[word]] = text
        done = words.bounds[text]
        for one in range(bounds[text], bounds[text + 1]):
            centre = chosen[one]
            stop = min(centre + REACH + 1, words.bounds[text + 1])
            for word in range(max(done, centre - REACH), stop):
                own = form[word]
                for slot in range(_SLOTS):
                    rows[count, slot] = forms[own, slot]
                look = (shape[word] * 5 + gap[word]) * 2 + caseless[text]
                size = (shape[word] * 8 + forms[own, SHAPE]) * 2 + (lower_in[own] == text)
                rows[count, SHAPE] = OFFSETS[SHAPE] + look
                rows[count, SHAPE + 1] = OFFSETS[SHAPE + 1] + size
                count += 1
            done, at[one] = stop, count - (stop - centre)
        count += REACH
    return rows[:count], at
