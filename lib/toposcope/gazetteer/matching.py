"""Matching names to gazetteer entries, with no Spark."""

from collections.abc import Sequence

import pyarrow as pa

from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import NAMED_ENTRY
from toposcope.gazetteer.variants import queries_of

# A name from a text with an entry that it may mean. `supplied` entries are from the user's files.
MATCHED = pa.schema(
    [("toponym", pa.string()), ("variant", pa.int8()), ("supplied", pa.bool_()), *NAMED_ENTRY]
)


def match_embedded(names: Sequence[str]) -> pa.Table:
    """The `MATCHED` rows of the embedded gazetteer."""
    queries = queries_of(names)
    positions, entries = embedded.look_up(queries["key"].combine_chunks())
    asked = queries.select(["toponym", "variant"]).take(positions)
    return pa.table(
        [*asked.columns, pa.repeat(False, len(asked)), *entries.columns], schema=MATCHED
    )
