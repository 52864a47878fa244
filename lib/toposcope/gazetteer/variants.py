"""The keys under which a name from a text is looked up."""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain

import numpy as np
import pyarrow as pa

from toposcope import languages
from toposcope.gazetteer import embedded
from toposcope.gazetteer.keys import name_keys


class Variant(IntEnum):
    """How far a key is from the name as it was written, the nearest first."""

    WRITTEN = 0
    REWORDED = 1  # The same name in other words: "Kenya's", "Cook Co.", "N. Korea".
    RESPELT = 2  # An old spelling or a slip: "Cabool", "Loudon", "Bosron".
    NAMESAKE = 3  # Not the place itself but something in or by it: "Leeds Airport", "west Texas".


QUERY = pa.schema([("toponym", pa.string()), ("key", pa.string()), ("variant", pa.int8())])

_SETTLEMENT = languages.pattern("name_parts.settlements")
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
_PART = f"(?:{languages.pattern('name_parts.parts')}(?:ern)?[- ]?){{1,2}}"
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
_PAIRS = [pair.split(":")[::way] for pair in _EXCHANGES.split() for way in (1, -1)]
_SWAPS = {old[0]: [pair for pair in _PAIRS if pair[0][0] == old[0]] for old, _ in _PAIRS}
_SHORTEST_RESPELT, _LONGEST_RESPELT = 5, 24
_LONGEST_NAME = 200


def queries_of(names: Sequence[str]) -> pa.Table:
    """`QUERY` rows for names in the form that `name_of` gives.

    Only a name that the embedded gazetteer lacks is tried as a namesake or in other spellings.
    """
    keys = name_keys(names)
    first, last = embedded.key_ranges(keys)
    unknown = (first == last).tolist()
    short = [name if len(name) <= _LONGEST_NAME else "" for name in names]
    reworded = [  # `sub` remembers its replacement, which `expand` would parse each time.
        (at, pattern.sub(replacement, found[0], 1), variant)
        for variant, pattern, replacement in _RULES
        for at, found in enumerate(map(pattern.match, short))
        if found and (unknown[at] or variant == Variant.REWORDED)
    ]
    respelt = [
        _respellings(key) if is_unknown else set()
        for key, is_unknown in zip(keys.to_pylist(), unknown, strict=True)
    ]
    own, counts = np.arange(len(names)), np.fromiter(map(len, respelt), int)
    owners, texts, variants = zip(*reworded, strict=True) if reworded else ((), (), ())
    owner = np.concatenate([np.array(owners, int), own, np.repeat(own, counts)])
    key = [name_keys(texts), keys, pa.array(list(chain.from_iterable(respelt)), pa.string())]
    rest = np.repeat([Variant.WRITTEN, Variant.RESPELT], [len(names), counts.sum()])
    columns = pa.array(names, pa.string()).take(owner), pa.concat_arrays(key)
    return pa.table([*columns, np.append(variants, rest).astype(np.int8)], schema=QUERY)


def _respellings(key: str) -> set[str]:
    """The keys that are one exchange or one slip away."""
    if not (key.isascii() and _SHORTEST_RESPELT <= len(key) <= _LONGEST_RESPELT):
        return set()
    found = [key + "e", key + "s", key + "h"]
    for at, letter in enumerate(key):
        head, tail = key[:at], key[at:]
        for old, new in _SWAPS.get(letter, ()):
            if tail.startswith(old):
                found += head + new + tail[len(old) :], key.replace(old, new)
        if at > 0:
            found.append(head + letter + tail)
            if letter in "aehs" or letter == head[-1] or len(key) > 7:
                found.append(head + tail[1:])
        if at > 1 and len(key) > 6:
            found.append(head[:-1] + letter + head[-1] + tail[1:])
            found += f"{head}a{tail}", f"{head}e{tail}", f"{head}i{tail}", f"{head}h{tail}"
    return set(found) - {key}
