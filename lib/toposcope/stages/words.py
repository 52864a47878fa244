"""The words stage on Spark: one pass over the texts, of which sparse counts reach the driver."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as f
from scipy import sparse

from toposcope.core.arrays import Indices
from toposcope.gazetteer.grid import Grid
from toposcope.resolver.candidates import Candidates
from toposcope.schema.corpus import DOCUMENTS
from toposcope.schema.geography import MENTIONS, PASSAGE_REGIONS, PASSAGES
from toposcope.schema.words import EXPRESSIONS
from toposcope.stages.sampling.distributed import Model
from toposcope.stages.unchanged import UnchangedRows
from toposcope.store.runs import Draft
from toposcope.words.distributions import NEGLIGIBLE_SHARE
from toposcope.words.expressions.finding import Landmark
from toposcope.words.expressions.rows import expression_rows
from toposcope.words.keeping import Tallied, read_tally, write_tally
from toposcope.words.tables import word_tables
from toposcope.words.tally import ONE, Tally, merge_tallies, negated, regrouped, tally_documents

_PARTS = "tally binary, expressions binary"
_READ = MENTIONS, PASSAGES, PASSAGE_REGIONS
_MENTION_COLUMNS = (*Landmark._fields, "text", "demonym")


def write_words(
    draft: Draft, tagged: DataFrame, places: pa.Table, model: Model, copied: UnchangedRows | None
) -> None:
    """Write the tables of `schema.words`, and keep their tally for the next run."""
    candidates, settings = model.problem.candidates, model.problem.settings
    last = draft.cache.published("tally") if copied else None
    before = read_tally(last.folder) if last else None
    cells = np.union1d(candidates.cells, before.cells) if before else candidates.cells
    tallies, found = _count(_documents(tagged, model.tables), candidates, cells)
    if copied and before:
        tallies.append(regrouped(*before, cells))
        found.append(copied.arrow_rows(EXPRESSIONS))
        if copied.outdated:
            tables = {table.name: copied.outdated_rows(table) for table in _READ}
            outdated = copied.outdated_rows(DOCUMENTS).withColumnRenamed("lang", "language")
            tallies += map(negated, _count(_documents(outdated, tables), candidates, cells)[0])
    tally = merge_tallies(tallies, len(cells))
    if copied and len(cells) > len(candidates.cells):
        # The names that brought a region have left, but a copied passage may be set in it.
        in_use = copied.rows(PASSAGE_REGIONS).select("cell").distinct().toArrow()["cell"]
        wanted = np.union1d(candidates.cells, in_use.to_numpy())
        tally, cells = regrouped(tally, cells, wanted), wanted

    beta = settings.beta if settings.kind == "paper" else None
    shown = _as_sampled(tally, model) if beta else tally
    for name, table in word_tables(shown, candidates.grid, cells, places, beta).items():
        draft.write_arrow(name, table)
    order = [("doc_id", "ascending"), ("start_char", "ascending")]
    draft.write_arrow(EXPRESSIONS.name, pa.concat_tables(found).sort_by(order))
    draft.cache.save("tally", draft.run_id, partial(write_tally, Tallied(tally, cells)))


def _count(
    documents: DataFrame, candidates: Candidates, cells: Indices
) -> tuple[list[Tally], list[pa.Table]]:
    """Each task's tally and expressions."""
    areas = candidates.table.filter(pc.field("radius_km") > 0)
    radii = dict(zip(areas["place_id"].to_pylist(), areas["radius_km"].to_pylist(), strict=True))
    read = partial(_read, cells=cells, radii=radii, grid=candidates.grid)
    parts = documents.mapInArrow(read, _PARTS).toArrow()
    tallies, found = ([pickle.loads(part.as_buffer()) for part in kind] for kind in parts.columns)
    return tallies, [EXPRESSIONS.schema.empty_table(), *found]


def _read(
    batches: Iterable[pa.RecordBatch], cells: Indices, radii: Mapping[int, float], grid: Grid
) -> Iterator[pa.RecordBatch]:
    """One row of `_PARTS` for a task's documents."""
    found = [EXPRESSIONS.schema.empty_table()]

    def tallies() -> Iterator[Tally]:
        for batch in batches:
            found.append(expression_rows(batch, radii, grid))
            yield tally_documents(batch, cells)

    parts = {"tally": merge_tallies(tallies(), len(cells)), "expressions": pa.concat_tables(found)}
    yield pa.record_batch({name: [pickle.dumps(part)] for name, part in parts.items()})


def _documents(tagged: DataFrame, tables: Mapping[str, DataFrame]) -> DataFrame:
    """Each document with its mentions, its passages and their regions."""
    mentions, passages, shares = (tables[table.name] for table in _READ)
    shares = shares.where(f.col("share") > NEGLIGIBLE_SHARE)
    documents = tagged.select("doc_id", "text", "language")
    for listed in (
        _listed(mentions, "mentions", *_MENTION_COLUMNS),
        _listed(passages, "passages", "start_char"),
        _listed(shares, "shares", "start_char", "cell", "share"),
    ):
        documents = documents.join(listed, "doc_id", "left")
    return documents


def _listed(rows: DataFrame, name: str, *columns: str) -> DataFrame:
    return rows.groupBy("doc_id").agg(f.sort_array(f.collect_list(f.struct(*columns))).alias(name))


def _as_sampled(tally: Tally, model: Model) -> Tally:
    """The published model has no background topics, and its estimate is the sampler's counts."""
    regions = len(model.problem.candidates.cells)
    counts = sparse.vstack([model.fit.mean_counts[:, :regions], sparse.csr_array((1, regions))])
    rows = pc.index_in(tally.words, model.problem.vocabulary).fill_null(-1).to_numpy()
    uses = (ONE * counts.tocsr()[rows]).ceil().astype(np.int64).sorted_indices()
    return tally._replace(uses=uses, damped_uses=uses)
