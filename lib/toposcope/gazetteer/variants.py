"""The keys under which a name from a text is looked up."""

import re
from collections import ChainMap
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import pyarrow as pa

from toposcope import languages
from toposcope.gazetteer import embedded
from toposcope.gazetteer.keys import name_keys
from toposcope.gazetteer.respelling import respellings


class Variant(IntEnum):
    """How far a key is from the name as it was written, the nearest first."""

    WRITTEN = 0
    REWORDED = 1  # The same name in other words: "Kenya's", "Cook Co.", "N. Korea".
    RESPELT = 2  # An old spelling or a slip: "Cabool", "Loudon", "Bosron".
    NAMESAKE = 3  # Not the place itself but something in or by it: "Leeds Airport", "west Texas".


QUERY = pa.schema(
    [
        ("toponym", pa.string()),
        ("key", pa.string()),
        ("variant", pa.int8()),
        ("spelling", pa.float32()),  # The cost of a respelling, in nats.
        ("is_unknown", pa.bool_()),  # Whether no known place bears the toponym.
    ]
)


def _titled(language: str) -> str:
    """A pattern for what stands before a name and says its kind: "city of ", "île d'"."""
    keys = ("settlements", "divisions", "titles")
    kinds = (word for key in keys for word in languages.words(f"name_parts.{key}", language))
    return f"(?:{'|'.join(kinds)}) (?:{'|'.join(languages.words('name_parts.of', language))})"


_SETTLEMENT = languages.pattern("name_parts.settlements")
_DIVISION = languages.pattern("name_parts.divisions")
_POINTS = {"n": "north", "s": "south", "e": "east", "w": "west"}
_REWORDINGS = (
    (r"(.+?) ?['’]s?$", r"\1"),
    (r"(.{3,}[^\Ws])s$", r"\1"),  # Kenyans, and the German genitive.
    (r"([^,(]{3,}?) ?[,(].+", r"\1"),
    (rf"(?:the )?(?:{'|'.join(map(_titled, languages.LANGUAGES))})(.+)", r"\1"),
    (r"(.{3,}?),? [aio]\. ?(?:d\. ?)?\w{1,5}\.?$", r"\1"),  # Halle a. d. Saale.
    (r"(.+) ter(?:r|'y)?\.?$", r"\1"),
    (r"forts (.+)", r"fort \1"),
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
    "ferry|ford|mills?|crossing|post[- ]office|ranch|mission|reservation|bridge|"
    "castle|cathedral|abbey|barracks|airport|international airport|university|"
    "college|high school|hospital|heights|springs|basin|delta|desert|national park|state park"
)
_NAMESAKES = (
    (rf"(?:the )?{_PART}(.{{4,}})", r"\1"),
    (rf"(.{{4,}}?)(?:['’]s)?[- ](?:{_THING})$", r"\1"),
    (rf"(?:the )?(?:{_THING}|gulf|strait|straits|cape|fort|port) (?:of |de )?(.{{4,}})", r"\1"),
    (r"(?:the )?(?:mouth|head|falls|forks|valley|\w+ fork) of (?:the )?(.{4,})", r"\1"),
    (r"([^ ]{4,})er$", r"\1"),  # Berliner.
)
_RULES = [
    (variant, re.compile(pattern), replacement)
    for variant, rules in ((Variant.REWORDED, _REWORDINGS), (Variant.NAMESAKE, _NAMESAKES))
    for pattern, replacement in rules
]

_DEMONYMS = dict(ChainMap(*map(languages.demonyms, languages.LANGUAGES)))  # To their English.
_LONGEST_NAME = 200


def queries_of(names: Sequence[str]) -> pa.Table:
    """`QUERY` rows for names in the form that `name_of` gives.

    Only a name that no known place bears is tried as a namesake or in other spellings.
    """
    keys = name_keys(names)
    is_unknown = np.equal(*embedded.key_ranges(keys))
    unknown = np.flatnonzero(is_unknown)
    short = [name if len(name) <= _LONGEST_NAME else "" for name in names]
    reworded = [  # `sub` remembers its replacement, which `expand` would parse each time.
        (at, pattern.sub(replacement, found[0], 1), variant)
        for variant, pattern, replacement in _RULES
        for at, found in enumerate(map(pattern.match, short))
        if found and (variant == Variant.REWORDED or is_unknown[at])
    ]
    places = languages.words("demonyms.places")
    english = ((at, _DEMONYMS.get(name)) for at, name in enumerate(names) if name not in places)
    reworded += [(at, demonym, Variant.REWORDED) for at, demonym in english if demonym]
    owners, texts, variants = zip(*reworded, strict=True) if reworded else ((), (), ())
    source, respelt, costs = respellings([names[at] for at in unknown.tolist()], keys.take(unknown))
    owner = np.concatenate([np.array(owners, int), np.arange(len(names)), unknown[source]])
    rest = np.repeat([Variant.WRITTEN, Variant.RESPELT], [len(names), len(source)])
    columns = [
        pa.array(names, pa.string()).take(owner),
        pa.concat_arrays([name_keys(texts), keys, respelt]),
        np.append(variants, rest).astype(np.int8),
        np.pad(costs, (len(owner) - len(costs), 0)),
        is_unknown[owner],
    ]
    return pa.table(columns, schema=QUERY)
