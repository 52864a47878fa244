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

from toposcope.gazetteer.grid import Grid
from toposcope.model.distributed import Model
from toposcope.ragged import Array
from toposcope.store.runs import Draft
from toposcope.store.tables.geography import PASSAGE_REGIONS, PASSAGES
from toposcope.store.tables.words import EXPRESSIONS
from toposcope.words.distributions import NEGLIGIBLE_SHARE
from toposcope.words.expressions.finding import Anchor
from toposcope.words.expressions.rows import expression_rows
from toposcope.words.tables import word_tables
from toposcope.words.tally import ONE, Tally, merge_tallies, tally_documents

_PARTS = "tally binary, expressions binary"
_MENTION_COLUMNS = (*Anchor._fields, "text", "demonym")


def write_words(
    draft: Draft, tagged: DataFrame, mentions: DataFrame, places: pa.Table, model: Model
) -> None:
    """Write the tables of `store.tables.words`."""
    candidates, settings = model.problem.candidates, model.problem.settings
    grid, cells = candidates.grid, candidates.cells
    areas = candidates.table.filter(pc.field("radius_km") > 0)
    radii = dict(zip(areas["place_id"].to_pylist(), areas["radius_km"].to_pylist(), strict=True))
    read = partial(_read, cells=cells, radii=radii, grid=grid)
    parts = _documents(draft, tagged, mentions).mapInArrow(read, _PARTS).toArrow()

    tally = merge_tallies((pickle.loads(part.as_buffer()) for part in parts["tally"]), len(cells))
    is_paper = settings.kind == "paper"
    tally = _as_sampled(tally, model) if is_paper else tally
    beta = settings.beta if is_paper else None
    for name, table in word_tables(tally, grid, cells, places, beta).items():
        draft.write_arrow(name, table)
    found = pa.concat_tables(pickle.loads(part.as_buffer()) for part in parts["expressions"])
    order = [("doc_id", "ascending"), ("start_char", "ascending")]
    draft.write_arrow(EXPRESSIONS.name, found.sort_by(order))


def _read(
    batches: Iterable[pa.RecordBatch], cells: Array, radii: Mapping[int, float], grid: Grid
) -> Iterator[pa.RecordBatch]:
    """One row of `_PARTS` for a task's documents."""
    found = [EXPRESSIONS.schema.empty_table()]

    def tallies() -> Iterator[Tally]:
        for batch in batches:
            found.append(expression_rows(batch, radii, grid))
            yield tally_documents(batch, cells)

    parts = {"tally": merge_tallies(tallies(), len(cells)), "expressions": pa.concat_tables(found)}
    yield pa.record_batch({name: [pickle.dumps(part)] for name, part in parts.items()})


def _documents(draft: Draft, tagged: DataFrame, mentions: DataFrame) -> DataFrame:
    """Each document with its mentions, its passages and their regions."""
    spark = tagged.sparkSession
    shares = draft.read(spark, PASSAGE_REGIONS).where(f.col("share") > NEGLIGIBLE_SHARE)
    documents = tagged.select("doc_id", "text", "language")
    for listed in (
        _listed(mentions, "mentions", *_MENTION_COLUMNS),
        _listed(draft.read(spark, PASSAGES), "passages", "start_char", "cell"),
        _listed(shares, "shares", "start_char", "cell", "share"),
    ):
        documents = documents.join(listed, "doc_id", "left")
    # The sampler also gives regions to a document that names no place, but they are no evidence.
    is_placed = f.exists("passages", lambda passage: passage["cell"].isNotNull())
    return documents.withColumn("shares", f.when(is_placed, f.col("shares")))


def _listed(rows: DataFrame, name: str, *columns: str) -> DataFrame:
    return rows.groupBy("doc_id").agg(f.sort_array(f.collect_list(f.struct(*columns))).alias(name))


def _as_sampled(tally: Tally, model: Model) -> Tally:
    """The published model has no background topics, and its estimate is the sampler's counts."""
    regions = len(model.problem.candidates.cells)
    counts = sparse.vstack([model.fit.mean_counts[:, :regions], sparse.csr_array((1, regions))])
    rows = pc.index_in(tally.words, model.problem.vocabulary).fill_null(-1).to_numpy()
    uses = (ONE * counts.tocsr()[rows]).ceil().astype(np.int64).sorted_indices()
    return tally._replace(uses=uses, voices=uses)
