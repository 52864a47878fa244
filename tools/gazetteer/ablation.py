"""What each part of the gazetteer adds on the gold sets: `ablation.py [DUMP_OR_INDEX]`."""

import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa
import pyarrow.compute as pc

sys.path.append(str(Path(__file__).parents[1] / "resolver"))
import trials

from toposcope.gazetteer.files import gazetteer_files
from toposcope.gazetteer.matching import match_embedded
from toposcope.gazetteer.supplied import match_names
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.weights import FITTED

CORPORA = ("lgl", "geovirus", "wotr_train", "topres19th", "humboldt_de")

_ID, _CODE, _COUNTRY = map(pc.field, ("place_id", "feature_code", "country"))
_IS_MINOR, _IS_HASHED = pc.field("obscurity") > 0, _ID < -(10**8)
PARTS = {
    "any minor place": _IS_MINOR,
    "Who's On First": _IS_MINOR & (_ID > 0) & (_COUNTRY != "GB"),
    "GNIS": _IS_MINOR & (_ID < 0) & ~_IS_HASHED,
    "the British dump": _IS_MINOR & (_ID > 0) & (_COUNTRY == "GB"),
    "postcode places": _IS_MINOR & _IS_HASHED & (_COUNTRY == "US") & (_CODE == "PPL"),
    "Pleiades and airports": _IS_MINOR & _IS_HASHED & _CODE.isin(["ANS", "RGNH", "AIRP"]),
    "old spellings": pc.field("variant") == int(Variant.RESPELT),
}


def print_row(label: str, match: Callable[[Sequence[str]], pa.Table]) -> None:
    """The share within 161 km, and in brackets the share that is right and also a place."""
    trials._matched.cache_clear()
    with patch.object(trials, "match_embedded", match):
        answers = [trials.run_trial(corpus, FITTED).answers() for corpus in CORPORA]
    shares = ((a.right.mean(), (a.right & (a.resolved_to == "place")).mean()) for a in answers)
    cells = (f"{right:.3f} ({placed:.3f})".replace("0.", ".") for right, placed in shares)
    print("|", " | ".join([label, *cells]), "|", flush=True)


if __name__ == "__main__":
    matched = cache(match_embedded)
    print_row("the whole gazetteer", lambda names: matched(tuple(names)))
    for name, part in PARTS.items():
        print_row(f"without {name}", lambda names, part=part: matched(tuple(names)).filter(~part))
    if files := gazetteer_files(sys.argv[1:]):
        print_row("with the given file", lambda names: match_names(names, files))
