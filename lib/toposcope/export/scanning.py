"""Reading a run's tables a piece at a time, so that memory does not grow with the corpus."""

from collections.abc import Iterator, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.errors import InputError
from toposcope.store.reading import Run


def scan(
    run: Run, name: str, columns: Sequence[str], document: str | None = None
) -> Iterator[pa.Table]:
    """A table's rows, or one document's, in at least one batch. Books come a few at a time."""
    read = list(dict.fromkeys([*columns, *(["doc_id"] if document is not None else [])]))
    yield run.dataset(name).schema.empty_table().select(columns)
    for rows in run.batches(name, read):
        if document is not None:
            rows = rows.filter(pc.equal(rows["doc_id"], document))
        yield rows.select(columns)


def columns_in(run: Run, name: str, wanted: Sequence[str]) -> list[str]:
    """Those of some columns that a table has. A run of an earlier version lacks the newer ones."""
    present = run.dataset(name).schema.names
    return [column for column in wanted if column in present]


def gather(batches: Iterator[pa.Table]) -> pa.Table:
    return pa.concat_tables(batches, promote_options="permissive").combine_chunks()


def positions(values: pa.ChunkedArray, among: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray:
    """Where each value is in `among`, or -1."""
    return pc.index_in(values, among, skip_nulls=True).fill_null(-1)


def find_document(run: Run, asked: str) -> tuple[str, str]:
    """The id and title of the one document with that id, that file name or those title words."""
    found = []
    for rows in scan(run, "documents", ["doc_id", "title"]):
        if exact := rows.filter(pc.equal(rows["doc_id"], asked)).to_pylist():
            found = exact
            break
        titled = pc.match_substring(rows["title"], asked, ignore_case=True)
        alike = pc.or_kleene(titled, pc.ends_with(rows["doc_id"], f"/{asked}"))
        found += rows.filter(alike)[: max(0, 5 - len(found))].to_pylist()
    if not found:
        raise InputError(f"no document has the id or title {asked!r}")
    if len(found) > 1:
        choices = "".join(f"\n  {row['doc_id']}  {row['title'] or ''}" for row in found)
        raise InputError(f"{asked!r} fits several documents; give one's id:{choices}")
    return found[0]["doc_id"], found[0]["title"] or found[0]["doc_id"]
