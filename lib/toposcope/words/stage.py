"""The words stage on Spark: one pass over the texts, of which sparse counts reach the driver."""

import pickle
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame
from pyspark.sql import functions as f
from scipy import sparse

from toposcope.model.distributed import Model
from toposcope.store.runs import Draft
from toposcope.store.tables.geography import PASSAGE_REGIONS, PASSAGES
from toposcope.words.tables import word_tables
from toposcope.words.tally import ONE, Tally, merge_tallies, tally_documents

_NEGLIGIBLE_SHARE = 0.03


def write_words(
    draft: Draft, tagged: DataFrame, mentions: DataFrame, places: pa.Table, model: Model
) -> None:
    """Write the tables of `store.tables.words`."""
    candidates, settings = model.problem.candidates, model.problem.settings
    cells = candidates.cells

    def count(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        tally = merge_tallies((tally_documents(batch, cells) for batch in batches), len(cells))
        yield pa.record_batch({"tally": [pickle.dumps(tally)]})

    parts = _documents(tagged, model).mapInArrow(count, "tally binary").toArrow()["tally"]
    tally = merge_tallies((pickle.loads(part.as_buffer()) for part in parts), len(cells))
    is_paper = settings.kind == "paper"
    tally = _as_sampled(tally, model) if is_paper else tally
    beta = settings.beta if is_paper else None
    for name, table in word_tables(tally, candidates.grid, cells, places, beta).items():
        draft.write_arrow(name, table)


def _documents(tagged: DataFrame, model: Model) -> DataFrame:
    """Each document with its passages and their regions."""
    shares = model.tables[PASSAGE_REGIONS.name].where(f.col("share") > _NEGLIGIBLE_SHARE)
    documents = tagged.select("doc_id", "text", "language", "toponyms")
    for listed in (
        _listed(model.tables[PASSAGES.name], "passages", "start_char"),
        _listed(shares, "shares", "start_char", "cell", "share"),
    ):
        documents = documents.join(listed, "doc_id", "left")
    return documents


def _listed(rows: DataFrame, name: str, *columns: str) -> DataFrame:
    return rows.groupBy("doc_id").agg(f.collect_list(f.struct(*columns)).alias(name))


def _as_sampled(tally: Tally, model: Model) -> Tally:
    """The published model has no background topics, and its estimate is the sampler's counts."""
    regions = len(model.problem.candidates.cells)
    counts = sparse.vstack([model.fit.mean_counts[:, :regions], sparse.csr_array((1, regions))])
    rows = pc.index_in(tally.words, model.problem.vocabulary).fill_null(-1).to_numpy()
    uses = (ONE * counts.tocsr()[rows]).ceil().astype(np.int64).sorted_indices()
    return tally._replace(uses=uses, voices=uses)
