"""A run as the filters leave it, for whatever reads whole tables, such as the exports."""

import tempfile
from collections.abc import Iterator, Sequence
from collections.abc import Set as AbstractSet
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from toposcope.query.database import identifier, literal
from toposcope.query.lookup import kept_usage, region_rows
from toposcope.query.selection import Selection
from toposcope.schema.words import WORD_REGIONS
from toposcope.store.reading import Run

if TYPE_CHECKING:
    import pyarrow.dataset as ds

_BY_DOCUMENT = ("documents", "document_regions")


def kept_rows(chosen: Selection, name: str) -> str:
    """A query for what is kept of `mentions`, `places`, `passages` or `stops`."""
    columns = ", ".join(map(identifier, chosen.db.columns(name)))
    if name == "places":
        return f"""SELECT {columns} FROM (SELECT * EXCLUDE (mentions, documents) FROM places) JOIN (
            SELECT place_id, count(*) AS mentions, count(DISTINCT doc_id) AS documents
            FROM kept_mentions GROUP BY place_id) USING (place_id)
            ORDER BY mentions DESC, place_id"""
    if name == "stops":
        inside = f"SELECT place_id FROM all_places WHERE {chosen.area}"
        if chosen.has_mention_conditions:
            inside = "SELECT place_id FROM kept_mentions AS m WHERE m.doc_id = stops.doc_id"
        return f"""SELECT {columns} FROM stops SEMI JOIN kept_documents USING (doc_id)
            WHERE place_id IN ({inside}) ORDER BY doc_id, stop"""
    return f"SELECT {columns} FROM kept_{name} ORDER BY doc_id, start_char"


@dataclass(frozen=True)
class _Narrowed(Run):
    """Tables about places are written again when first read. Documents are filtered as they are."""

    chosen: Selection = field(compare=False)
    scratch: Path
    word: str | None

    def path(self, name: str) -> str:
        folder, original = self.scratch / name, super().path(name)
        is_word = name == WORD_REGIONS.name and self.word is not None
        if not is_word and name not in ("mentions", "places", "passages", "stops"):
            return original
        if not folder.exists():
            folder.mkdir()
            file = str(folder / "part-00000.parquet")
            if is_word:
                pq.write_table(word_rows(self.chosen, self.word or ""), file)
            else:
                self.chosen.db.query(f"COPY ({kept_rows(self.chosen, name)}) TO {literal(file)}")
        return str(folder)

    def dataset(self, name: str) -> ds.Dataset:
        whole = super().dataset(name)
        return whole.filter(pc.field("doc_id").isin(self._ids)) if name in _BY_DOCUMENT else whole

    def batches(
        self, name: str, columns: Sequence[str], doc_ids: AbstractSet[str] | None = None
    ) -> Iterator[pa.Table]:
        if name not in _BY_DOCUMENT:
            yield from super().batches(name, columns, doc_ids)
            return
        read = list(dict.fromkeys([*columns, "doc_id"]))
        for rows in super().batches(name, read, doc_ids):
            yield rows.filter(pc.is_in(rows["doc_id"], self._ids)).select(columns)

    @cached_property
    def _ids(self) -> pa.Array:
        """Where places are asked for, the documents that name one or are set in one."""
        query = "FROM kept_documents"
        if self.chosen.has_mention_conditions or self.chosen.area != "true":
            query = "SELECT doc_id FROM kept_mentions UNION SELECT doc_id FROM kept_passages"
        return pa.array(self.chosen.db.arrays(query)[0].tolist(), pa.string())


@contextmanager
def narrowed(chosen: Selection, word: str | None = None) -> Iterator[Run]:
    """The run with the kept rows only. Of the tables about words, only `word`'s map is narrowed."""
    run = chosen.db.run
    with tempfile.TemporaryDirectory(prefix="toposcope-") as scratch:
        yield _Narrowed(run.folder, run.manifest | {"narrowed": True}, chosen, Path(scratch), word)


def word_rows(chosen: Selection, word: str) -> pa.Table:
    """A word's rows of `word_regions`, from the kept passages."""
    usage = kept_usage(chosen.db, word).usage(chosen.db)
    rows = [row | {"word": usage.word} for row in region_rows(chosen.db, usage.tokens, "p_word")]
    return pa.Table.from_pylist(rows, WORD_REGIONS.schema)
