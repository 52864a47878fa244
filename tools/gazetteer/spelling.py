"""Learn the rules of `toposcope.gazetteer.spelling` from the known places' alternate names."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, product

import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz.distance import Postfix, Prefix

from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.spelling import EDGE

_LEAST_COUNT = 5
_UNSEEN = 20  # Added to the count of written letters, so that rare ones make no sure rules.
_CHEAPEST = 1.0  # No change is free: the name as it stands is always the likelier one.


def learn_rules(names: pa.Table) -> pa.Table:
    """`written`, `known` and `cost`, from `key`, `match` and `entry` rows."""
    applied: Counter[tuple[str, str]] = Counter()
    seen: Counter[str] = Counter()
    for usual, aliases in _spellings(names):
        for alias in aliases:
            rules = {rule for name in usual for rule in _rules(alias, name)}
            if rules:
                applied.update(rules)
                seen.update([*alias, *map("".join, pairwise(alias))])
    rows = (
        {"written": written, "known": known, "cost": _cost(count, seen[written])}
        for (written, known), count in sorted(applied.items())
        if count >= _LEAST_COUNT
    )
    return pa.Table.from_pylist(list(rows))


def _cost(applied: int, seen: int) -> float:
    return round(max(math.log((seen + _UNSEEN) / applied), _CHEAPEST), 2)


def _spellings(names: pa.Table) -> Iterator[tuple[list[str], list[str]]]:
    """Each place's usual names and its aliases, where they are in Latin letters."""
    latin = names.filter(pc.match_substring_regex(names["key"], "^[a-z]{4,}$"))
    places: dict[int, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for key, match, entry in zip(
        *latin.select(["key", "match", "entry"]).to_pydict().values(), strict=True
    ):
        if match in (Match.PRIMARY, Match.USUAL, Match.ALIAS):
            places[entry][match == Match.ALIAS].append(f"{EDGE}{key}{EDGE}")
    return iter(places.values())


def _rules(written: str, known: str) -> Iterator[tuple[str, str]]:
    """The rules that each turn one name into the other, with and without a letter beside them."""
    start = Prefix.similarity(written, known)
    end = Postfix.similarity(written[start:], known[start:])
    for before, after in product((0, 1), (0, 1)):
        sides = [name[start - before : len(name) - end + after] for name in (written, known)]
        if all(1 <= len(side) <= 2 for side in sides):
            yield sides[0], sides[1]
