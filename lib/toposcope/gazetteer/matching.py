"""Matching names to gazetteer entries, with no Spark."""

from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.ragged import ranks_within
from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import NAMED_ENTRY
from toposcope.gazetteer.index import NameIndex, open_index
from toposcope.gazetteer.respelling import respelt_as
from toposcope.gazetteer.sounds import sound_codes
from toposcope.gazetteer.variants import Variant, queries_of

# A name from a text with an entry that it may mean. `spelling` is the cost of a respelling, in
# nats. `supplied` entries are from the user's files.
MATCHED = pa.schema(
    [
        ("toponym", pa.string()),
        ("variant", pa.int8()),
        ("spelling", pa.float32()),
        ("supplied", pa.bool_()),
        *NAMED_ENTRY,
    ]
)
MINOR_PLACES = embedded.DATA / "minor.parquet"
_MOST_RESPELT = 24  # How many minor places a name may be a respelling of.


def match_embedded(names: Sequence[str]) -> pa.Table:
    """The `MATCHED` rows of the embedded gazetteer, for names as `name_of` gives them."""
    return match_queries(queries_of(names))


def match_queries(queries: pa.Table) -> pa.Table:
    """The `MATCHED` rows of the embedded gazetteer, for `QUERY` rows."""
    positions, entries = embedded.look_up(queries["key"].combine_chunks())
    minor = match_index(open_index(MINOR_PLACES), queries, supplied=False)
    return pa.concat_tables([_matched(queries.take(positions), entries, supplied=False), *minor])


def match_index(index: NameIndex, queries: pa.Table, supplied: bool) -> Iterator[pa.Table]:
    """The `MATCHED` rows of an index, for `QUERY` rows.

    Among millions of places, some bear any slip of a name and any part of it. So an index is asked
    only for the name itself, and if no known place bears that, for names that sound the same.
    """
    asked = queries.filter(pc.field("variant") <= int(Variant.REWORDED))
    sounds = sound_codes(asked["key"].combine_chunks())
    is_loose = asked["is_unknown"].to_numpy() & (asked["variant"].to_numpy() == Variant.WRITTEN)
    loose, loose_sounds = asked.filter(is_loose), sounds[is_loose]
    alike = [MATCHED.empty_table()]
    for entries in index.sounding_like(sounds):
        yield _entries_asked(entries, asked, supplied)
        keys = entries["key"].combine_chunks()
        query, row, cost = respelt_as(
            loose["key"].combine_chunks(), loose_sounds, keys, entries["sound"].to_numpy()
        )
        variant = np.full(len(query), Variant.RESPELT)
        respelt = {"toponym": loose["toponym"].take(query), "variant": variant, "spelling": cost}
        alike.append(_likeliest(_matched(pa.table(respelt), entries.take(row), supplied)))
    yield _likeliest(pa.concat_tables(alike))


def _likeliest(respelt: pa.Table) -> pa.Table:
    name = respelt["toponym"].combine_chunks().dictionary_encode().indices.to_numpy()
    doubt = respelt["spelling"].to_numpy() + respelt["obscurity"].to_numpy()
    return respelt.filter(ranks_within(name, -doubt) < _MOST_RESPELT)


def _entries_asked(entries: pa.Table, queries: pa.Table, supplied: bool) -> pa.Table:
    """The `MATCHED` rows of those `NAMED_ENTRY` rows whose keys the queries ask for."""
    entries = entries.filter(pc.is_in(entries["key"], queries["key"].combine_chunks()))
    both = entries.join(queries, "key", join_type="inner", use_threads=False)
    return _matched(both, both, supplied)


def _matched(queries: pa.Table, entries: pa.Table, supplied: bool) -> pa.Table:
    """`MATCHED` rows from queries and the entries that they found, row by row."""
    columns = [queries[name] for name in MATCHED.names[:3]]
    columns += [pa.repeat(supplied, len(queries)), *(entries[name] for name in NAMED_ENTRY.names)]
    return pa.table(columns, MATCHED.names).cast(MATCHED)
