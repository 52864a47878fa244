"""What the embedded gazetteer says about the words of a text, in a few bits."""

from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Flags, Hashes, Indices, Mask
from toposcope.core.compilation import compiled, inlined
from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.keys import name_keys
from toposcope.tagging.builtin.roles import Role
from toposcope.tagging.builtin.words import Gap, Words
from toposcope.tagging.tokens import EMPTY_HASH, extend_hash

# A name's code describes its most prominent place: 3 bits for the kind, then 2 for how the name
# belongs to the place, then 3 for the prominence. Flags follow. An unknown name has the code 0.
STRENGTH_SHIFT, LEVEL_SHIFT = 3, 5
DEMONYM, ABBREVIATION, PLURAL = 1 << 8, 1 << 9, 1 << 10
FIRST, INNER, LAST = 1, 2, 3  # Where a word stands in a known name of several words.

STATE, COUNTRY = 2, 3
_KINDS = {"town": 0, "county": 1, "district": 1, "state": STATE, "country": COUNTRY}
_KINDS |= {"continent": COUNTRY, "river": 4, "lake": 5, "sea": 5, "mountain": 6}
_STRENGTHS = {Match.PRIMARY: 3, Match.USUAL: 3, Match.SHORT: 2, Match.ALIAS: 1}
_FLAGS = {Match.DEMONYM: DEMONYM, Match.ABBREVIATION: ABBREVIATION}
_POPULATIONS = (1_000, 8_000, 50_000, 250_000, 1_500_000)
_LONGEST_NAME = 7
_CODE_BITS = np.uint64(0xFFF)


def match_names(text: str, words: Words, roles: Flags, chosen: Indices) -> Flags:
    """For each chosen word: its own code, its place in the longest known name, and that code."""
    forms, key_of = np.unique(words.form[chosen], return_inverse=True)
    first = words.form_word[forms]
    spans = zip(words.start[first].tolist(), words.end[first].tolist(), strict=True)
    # A word is keyed as the middle of a name, where "St" is "Saint" and "the" stays.
    keys = name_keys([f"x {text[start:end]} x" for start, end in spans])
    bounds, data = embedded.string_buffers(keys)
    starts, ends = bounds[key_of] + 1, bounds[key_of + 1] - 1
    follows = (np.diff(chosen, prepend=-2) == 1) & (words.gap[chosen] != Gap.PARAGRAPH)
    return _match(_table(), (data, starts, ends), roles[chosen], follows)


def is_demonym(codes: Flags) -> Mask:
    """Whether each code is a demonym's, and not also the name of a prominent place."""
    prominent = (codes >> LEVEL_SHIFT & 7 >= 5) & (codes & PLURAL == 0)
    return np.asarray((codes & DEMONYM > 0) & ~prominent)


def codes_of(names: list[str]) -> Flags:
    """The code of each whole name."""
    return _codes_of(_table(), *embedded.string_buffers(name_keys(names)))


@cache
def _table() -> Hashes:
    """A hash table of every name. A slot holds the key's hash, with the code in its low bits."""
    entries, names = embedded.entries(), embedded.names()
    kinds = pc.index_in(entries["kind"], pa.array(_KINDS)).fill_null(len(_KINDS)).to_numpy()
    kind = np.array([*_KINDS.values(), 7], np.int16)[kinds]
    level = 1 + np.searchsorted(_POPULATIONS, entries["population"].to_numpy())
    areas = [kind == COUNTRY, kind == STATE, kind > COUNTRY]
    level = np.select(areas, [7, np.maximum(level, 4), 4], level)
    strengths = np.array([_STRENGTHS.get(match, 0) for match in Match], np.int16)
    flags = np.array([_FLAGS.get(match, 0) for match in Match], np.int16)
    entry, match = names["entry"].to_numpy(), names["match"].to_numpy()
    described = (level << LEVEL_SHIFT | kind).astype(np.int16)
    keys = embedded.string_buffers(names["key"].chunk(0))
    return _fill(keys, described[entry], strengths[match], flags[match])


@compiled
def _fill(keys: tuple[Indices, Flags], described: Flags, strengths: Flags, flags: Flags) -> Hashes:
    bounds, data = keys
    table = np.zeros(2 << int(np.log2(1.5 * len(flags))), np.uint64)
    for name in range(len(flags)):
        value = extend_hash(EMPTY_HASH, data, bounds[name], bounds[name + 1])
        slot, strength = _slot(table, value), strengths[name]
        old = np.int64(table[slot] & _CODE_BITS)
        code = described[name] | strength << STRENGTH_SHIFT if strength else 0
        if strength == 1:  # An alias counts for less than a name, and not at all if it is short.
            code = code - min(2, code >> LEVEL_SHIFT) * (1 << LEVEL_SHIFT)
            code *= bounds[name + 1] - bounds[name] > 3
        code = max(code, old % DEMONYM) | old // DEMONYM * DEMONYM | flags[name]
        table[slot] = value & ~_CODE_BITS | np.uint64(code)
    return table


@inlined
def _slot(table: Hashes, value: np.uint64) -> int:
    slot = np.int64(value >> np.uint64(12) ^ value >> np.uint64(40)) & len(table) - 1
    while table[slot] and (table[slot] ^ value) & ~_CODE_BITS:
        slot = slot + 1 & len(table) - 1
    return int(slot)


@compiled
def _extend(table: Hashes, before: Any, data: Flags, start: int, end: int) -> tuple[Any, int]:
    """The hash and the code of a key with one more word. "Kenyans" and "Roms" may drop their s."""
    stem = extend_hash(np.uint64(before), data, start, end - 1)
    value = extend_hash(stem, data, end - 1, end)
    code = np.int64(table[_slot(table, value)] & _CODE_BITS)
    if data[end - 1] == ord("s") and end - start > 3:
        singular = np.int64(table[_slot(table, stem)] & _CODE_BITS)
        code = code | singular & DEMONYM if code or not singular else singular | PLURAL
    return value, int(code)


@compiled
def _codes_of(table: Hashes, bounds: Indices, data: Flags) -> Flags:
    codes = np.zeros(len(bounds) - 1, np.int16)
    for key in range(len(codes)):
        if bounds[key] < bounds[key + 1]:
            codes[key] = _extend(table, EMPTY_HASH, data, bounds[key], bounds[key + 1])[1]
    return codes


@compiled
def _match(
    table: Hashes, keys: tuple[Flags, Indices, Indices], roles: Flags, follows: Mask
) -> Flags:
    (data, starts, ends), found = keys, np.zeros((len(roles), 3), np.int16)
    for first in range(len(roles)):
        if roles[first] < Role.OPENER.value or starts[first] == ends[first]:
            continue
        value, found[first, 0] = _extend(table, EMPTY_HASH, data, starts[first], ends[first])
        if found[first, 1]:
            continue
        for last in range(first + 1, min(first + _LONGEST_NAME, len(roles))):
            if not follows[last]:
                break
            if starts[last] < ends[last]:
                value, code = _extend(table, value, data, starts[last], ends[last])
                if code and roles[last] >= Role.GENERIC.value:
                    for word in range(first, last + 1):
                        found[word, 1], found[word, 2] = INNER, code
                    found[first, 1], found[last, 1] = FIRST, LAST
    return found
