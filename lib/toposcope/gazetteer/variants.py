"""The keys under which a name from a text is looked up."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum

import pyarrow as pa

from toposcope.gazetteer import embedded
from toposcope.gazetteer.keys import name_keys


class Variant(IntEnum):
    """How far a key is from the name as it was written, the nearest first."""

    WRITTEN = 0
    REWORDED = 1  # The same name in other words: "Kenya's", "Cook Co.", "N. Korea".
    RESPELT = 2  # An old spelling or a slip: "Cabool", "Loudon", "Bosron".
    NAMESAKE = 3  # Not the place itself but something in or by it: "Leeds Airport", "west Texas".


QUERY = pa.schema([("toponym", pa.string()), ("key", pa.string()), ("variant", pa.int8())])

_SETTLEMENT = "city|town|village|borough|township|municipality|district|port|stadt|cidade|vila"
_DIVISION = "state|province|prefecture|region|district|territory|department|governorate|oblast"
_POINTS = {"n": "north", "s": "south", "e": "east", "w": "west"}
_REWORDINGS = (
    (r"(.+?) ?['’]s?$", r"\1"),
    (r"(.{3,}[^\Ws])s$", r"\1"),  # Kenyans, and the German genitive.
    (r"([^,(]{3,}?) ?[,(].+", r"\1"),
    (rf"(?:the )?(?:{_SETTLEMENT}|{_DIVISION}|kingdom|republic|isle|island) (?:of|de) (.+)", r"\1"),
    (rf"(.+) (?:{_SETTLEMENT}|{_DIVISION}|island|isle|court[- ]?house|c\. ?h\.?)$", r"\1"),
    (r"(?:the )?(county|parish|lake|isle|island|bay|gulf|river) (?:of |de )?(.+)", r"\2 \1"),
    (r"(?:the )?lake of (.+)", r"lake \1"),
    (r"(?:county|co\.|river|rio|río|mount|mt\.?|monte) (?:of )?(.+)", r"\1"),
    (r"(.+) (?:co\.?|counties)$", r"\1 county"),
    (r"(.+) twp\.?$", r"\1 township"),
    (r"(.+) lake$", r"lake \1"),
    (r"(.+) mountain$", r"mount \1"),
    (r"(.+) mts\.?$", r"\1 mountains"),
    (r"(.+) (bay|gulf|strait|sea)s?$", r"\2 of \1"),
    (r"straits (.+)", r"strait \1"),
    (r"s\.? (.{3,})", r"san \1"),
    (r"s\.? (.{3,})", r"são \1"),
    (r"pt\.? (.{3,})", r"port \1"),
    *((rf"{letter}o?\. ?(.{{3,}})", rf"{word} \1") for letter, word in _POINTS.items()),
    (r"(.+)ae(.*)", r"\1ä\2"),
    (r"(.+)oe(.*)", r"\1ö\2"),
    (r"(.+)ue(.*)", r"\1ü\2"),
)
_PART = (
    r"(?:(?:north|south|east|west|central|mid|upper|lower|greater|downtown|inner|outer|old|metro|"
    r"nord|süd|ost|ober|nieder)(?:ern)?[- ]?){1,2}"
)
_THING = (
    "river|creek|valley|bay|harbou?r|beach|lake|islands?|hills?|mountains?|forest|park|falls|"
    "county|parish|area|coast|peninsula|plains?|pass|gap|canal|depot|station|junction|landing|"
    "ferry|bridge|castle|cathedral|abbey|barracks|airport|international airport|university|"
    "college|high school|hospital|heights|springs|basin|delta|desert|national park|state park"
)
_NAMESAKES = (
    (rf"(?:the )?{_PART}(.{{4,}})", r"\1"),
    (rf"(.{{4,}}?)(?:['’]s)?[- ](?:{_THING})$", r"\1"),
    (rf"(?:the )?(?:{_THING}|gulf|strait|straits|cape|fort|port) (?:of |de )?(.{{4,}})", r"\1"),
    (r"([^ ]{4,})er$", r"\1"),  # Berliner.
)
_RULES = [
    (variant, re.compile(pattern), replacement)
    for variant, rules in ((Variant.REWORDED, _REWORDINGS), (Variant.NAMESAKE, _NAMESAKES))
    for pattern, replacement in rules
]

# Pairs that old spellings, transliterations and OCR exchange.
_EXCHANGES = (
    "oo:u ee:i ou:u c:k q:k ck:k ph:f y:i w:v s:z j:i g:j th:t tt:th kh:k gh:g sh:ch sch:sh tch:ch "
    "dj:j ao:au au:a a:u a:e o:u e:i a:o borough:boro burgh:burg burg:berg ton:town "
    "rn:m c:e l:i 1:l 1:i 0:o f:s f:t u:n h:b li:h cl:d ii:u r:t"
)
_SWAPS = [
    (a, b) for pair in _EXCHANGES.split() for a, b in (pair.split(":"), pair.split(":")[::-1])
]
_SHORTEST_RESPELT, _LONGEST_RESPELT = 5, 24
_LONGEST_NAME = 200


def queries_of(names: Sequence[str]) -> pa.Table:
    """`QUERY` rows for names in the form that `name_of` gives.

    Only a name that the embedded gazetteer lacks is tried as a namesake or in other spellings.
    """
    keys = name_keys(names)
    first, last = embedded.key_ranges(keys)
    unknown = (first == last).tolist()
    reworded = [
        (name, found.expand(replacement), variant)
        for name, is_unknown in zip(names, unknown, strict=True)
        if len(name) <= _LONGEST_NAME
        for variant, pattern, replacement in _RULES
        if (is_unknown or variant == Variant.REWORDED) and (found := pattern.match(name))
    ]
    other_keys = name_keys([text for _, text, _ in reworded]).to_pylist()
    rows = [
        (name, key, variant) for (name, _, variant), key in zip(reworded, other_keys, strict=True)
    ]
    for name, key, is_unknown in zip(names, keys.to_pylist(), unknown, strict=True):
        rows.append((name, key, Variant.WRITTEN))
        if is_unknown and key.isascii() and _SHORTEST_RESPELT <= len(key) <= _LONGEST_RESPELT:
            rows += [(name, other, Variant.RESPELT) for other in set(_respellings(key)) - {key}]
    return pa.table(list(map(list, zip(*rows, strict=True))) or [[], [], []], schema=QUERY)


def _respellings(key: str) -> Iterator[str]:
    for old, new in _SWAPS:
        at = key.find(old)
        if at >= 0:
            yield key.replace(old, new)
        while at >= 0:
            yield key[:at] + new + key[at + len(old) :]
            at = key.find(old, at + 1)
    yield from (key + "e", key + "s", key + "h")
    for at in range(1, len(key)):
        yield key[:at] + key[at] + key[at:]
        if key[at] in "aehs" or key[at] == key[at - 1] or len(key) > 7:
            yield key[:at] + key[at + 1 :]
        if len(key) > 6 and at > 1:
            yield key[: at - 1] + key[at] + key[at - 1] + key[at + 1 :]
            yield from (key[:at] + letter + key[at:] for letter in "aeih")
