"""Matching names to the entries in the user's gazetteer files, with no Spark."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.dataset import Scanner

from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import NAMED_ENTRY, OWN_FEATURE_CODE, Match
from toposcope.gazetteer.files import GazetteerFile
from toposcope.gazetteer.index import open_index
from toposcope.gazetteer.keys import name_keys
from toposcope.gazetteer.matching import MATCHED, match_index, match_queries
from toposcope.gazetteer.variants import Variant, queries_of

_ALTERNATE = pa.schema([("place_id", pa.int64()), ("key", pa.string())])

type ReadFile = Callable[[GazetteerFile], Iterator[pa.Table]]
type Scan = Callable[[Sequence[GazetteerFile], ReadFile, pa.Schema, pc.Expression], pa.Table]


def match_names(names: Sequence[str], files: Sequence[GazetteerFile]) -> pa.Table:
    """The `MATCHED` rows of the embedded gazetteer and the user's files, read in this process."""
    queries = queries_of(names)
    supplied = match_supplied(queries, files, False, _scan_here) if files else ()
    return concat_matched([match_queries(queries), *supplied])


def match_supplied(
    queries: pa.Table, files: Sequence[GazetteerFile], replace: bool, scan: Scan
) -> Iterator[pa.Table]:
    """The matches in the user's files. `scan` picks rows from dumps, here or on executors."""
    found = concat_matched([MATCHED.empty_table(), *_matches(queries, files, replace, scan)])
    yield found if replace else _as_known(found)


def _as_known(found: pa.Table) -> pa.Table:
    """A dump moves a known place, but Khiva does not become Xiva again, nor lose its extent."""
    entries = embedded.entries().select(["place_id", "name", "radius_km"])
    known = entries.filter(pc.is_in(entries["place_id"], found["place_id"].unique()))
    known = known.take(pc.index_in(found["place_id"], known["place_id"].combine_chunks()))
    is_own = pc.equal(found["feature_code"], OWN_FEATURE_CODE)
    for name in ("name", "radius_km"):
        column = pc.if_else(is_own, found[name], pc.coalesce(known[name], found[name]))
        found = found.set_column(found.column_names.index(name), name, column)
    return found


def _matches(
    queries: pa.Table, files: Sequence[GazetteerFile], replace: bool, scan: Scan
) -> Iterator[pa.Table]:
    def holding(content: str) -> list[GazetteerFile]:
        return [file for file in files if file.content == content]

    for file in holding("index"):
        yield from match_index(open_index(file.path), queries, supplied=True)
    if len(holding("index")) == len(files):
        return
    is_asked = pc.field("key").isin(queries["key"].unique())
    aliases = scan(holding("alternate names"), _keyed, _ALTERNATE, is_asked)
    has_alias = pc.field("place_id").isin(aliases["place_id"].unique())
    dumped = scan(holding("places"), GazetteerFile.tables, NAMED_ENTRY, is_asked | has_alias)
    # A scholar's table is small, and may be on the driver's disk alone.
    own = (table for file in holding("own places") for table in file.tables())
    entries = _with(pa.concat_tables([dumped, *own]), "supplied", True)
    # As in an index, a minor place does not count as a slip of a name or a part of it.
    is_plain = (pc.field("variant") <= int(Variant.REWORDED)) | (pc.field("obscurity") == 0)
    yield entries.join(queries, "key", join_type="inner").filter(is_plain)
    if len(aliases):
        places = [entries.filter(pc.field("match") == int(Match.PRIMARY)).drop(["key", "match"])]
        if not replace:
            places.append(_with(embedded.entries().filter(has_alias), "supplied", False))
        asked = _with(aliases.join(queries, "key", join_type="inner"), "match", int(Match.ALIAS))
        yield from (part.join(asked, "place_id", join_type="inner") for part in places)


def concat_matched(parts: Iterable[pa.Table]) -> pa.Table:
    return pa.concat_tables(part.select(MATCHED.names).cast(MATCHED) for part in parts)


def wanted_rows(tables: Iterable[pa.Table], schema: pa.Schema, wanted: pc.Expression) -> pa.Table:
    """The `wanted` rows of tables that stream past."""
    batches = (batch for table in tables for batch in table.to_batches())
    return Scanner.from_batches(batches, schema=schema, filter=wanted, use_threads=False).to_table()


def _scan_here(
    files: Sequence[GazetteerFile], read: ReadFile, schema: pa.Schema, wanted: pc.Expression
) -> pa.Table:
    return wanted_rows((table for file in files for table in read(file)), schema, wanted)


def _with(table: pa.Table, column: str, value: object) -> pa.Table:
    return table.append_column(column, pa.repeat(value, len(table)))


def _keyed(file: GazetteerFile) -> Iterator[pa.Table]:
    for table in file.tables():
        keys = name_keys(table["name"].combine_chunks())
        yield pa.table([table["place_id"], keys], schema=_ALTERNATE)
