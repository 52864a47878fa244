"""Where a document is from, as a prior: a local paper's Boston is its own."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Indices
from toposcope.core.errors import InputError
from toposcope.core.ragged import owners_of
from toposcope.gazetteer.keys import name_of
from toposcope.gazetteer.matching import MATCHED
from toposcope.gazetteer.sources import Gazetteers
from toposcope.gazetteer.supplied import match_names
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.candidates import HOME_MARK, Candidates, gather_candidates
from toposcope.resolver.relations import lie_in


def with_homes(
    matched: pa.Table, stated: Iterable[str | None], default: str, gazetteers: Gazetteers
) -> pa.Table:
    """Add a `MATCHED` row for the place of each home, such as "Boston, Lincolnshire".

    A home that documents have `stated` is passed over if it is no known place. They then have the
    `default` one, which must be known if it is given. An ambiguous home is a prominent place
    near which the corpus, whose names are `matched`, names others.
    """
    parts = {home: _parts(home) for home in stated if home} | (
        {"": _parts(default)} if default else {}
    )
    if not parts:
        return matched
    named = match_names(sorted({part for own in parts.values() for part in own}), gazetteers.files)
    found = _exact_candidates(named, gazetteers)
    number = {name: at for at, name in enumerate(found.names.to_pylist())}
    if unknown := [part for part in parts.get("", ()) if part not in number]:
        raise InputError(
            f"the home {default!r} is not in the gazetteer, which has no {unknown[0]!r}; "
            'give a town, state or country, such as "Boston, Lincolnshire"'
        )
    scores = found.prominence + _named_around(found, _exact_candidates(matched, gazetteers))
    rows = {
        home: _places([number[p] for p in own if p in number], found, scores)
        for home, own in sorted(parts.items())
    }
    places = found.table.take(np.concatenate(list(rows.values()))).drop_columns("toponym")
    names = pa.array([HOME_MARK + home for home, own in rows.items() for _ in own], pa.string())
    places = places.append_column("toponym", names).append_column("key", names)
    return pa.concat_tables([matched.cast(MATCHED), places.select(MATCHED.names).cast(MATCHED)])


def _exact_candidates(matched: pa.Table, gazetteers: Gazetteers) -> Candidates:
    exact = matched.filter(pc.field("variant") <= int(Variant.REWORDED))
    return gather_candidates(exact, Gazetteers(gazetteers.grid), "full")


def _named_around(homes: Candidates, corpus: Candidates) -> Floats:
    """For each of `homes`, the log of how many unambiguous names its cell and its country have."""
    name, odds = owners_of(corpus.bounds), np.exp(corpus.prominence)
    sure = corpus.table.filter(odds > 0.9 * np.bincount(name, odds)[name])
    counts = (
        sure[area].to_pandas().value_counts().reindex(homes.table[area].to_pandas(), fill_value=0)
        for area in ("cell", "country")
    )
    return np.asarray(sum(np.log1p(count.to_numpy() / 2) for count in counts))


def _parts(home: str) -> list[str]:
    return [name for part in re.split("[,()]", home) if (name := name_of(part))] or [home]


def _places(names: Sequence[int], found: Candidates, scores: Floats) -> Indices:
    """The narrowest part's best candidate that lies in the wider parts, if any."""
    places = np.zeros(0, np.int64)
    for name in reversed(names):
        own = np.arange(found.bounds[name], found.bounds[name + 1])
        inside = own[lie_in(own, places, found.geography)] if len(places) else own
        places = inside if len(inside) else places
    return places[np.argsort(-scores[places], kind="stable")[:1]]
