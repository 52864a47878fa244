"""A warm start: the last run's counts, in terms of tonight's words and regions."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

from toposcope.model.chains import Problem
from toposcope.ragged import Array
from toposcope.store.locations import Location


@dataclass(frozen=True)
class Memory:
    """`counts` has a row for each `word`, with the lists `cells` and `tokens`.

    Topics are stored as their cells, which outlast any numbering; background topic k is -1 - k.
    """

    counts: pa.Table
    change: float  # The share of the collection that has changed since.

    def counts_for(self, problem: Problem) -> sparse.csr_array:
        """Words by topics. Those that have left are dropped, and new ones have no counts yet."""
        words = _positions(self.counts["word"], problem.vocabulary)
        word = words[pc.list_parent_indices(self.counts["cells"]).to_numpy()]
        topic = _positions(pc.list_flatten(self.counts["cells"]), pa.array(_cells(problem)))
        tokens, known = (
            pc.list_flatten(self.counts["tokens"]).to_numpy(),
            (word >= 0) & (topic >= 0),
        )
        shape = len(problem.vocabulary), problem.topics
        return sparse.csr_array((tokens[known], (word[known], topic[known])), shape)


def write_memory(problem: Problem, counts: sparse.csr_array, folder: Location) -> None:
    bounds = counts.indptr.astype(np.int64)
    columns = {
        "word": problem.vocabulary,
        "cells": pa.LargeListArray.from_arrays(bounds, _cells(problem)[counts.indices]),
        "tokens": pa.LargeListArray.from_arrays(bounds, counts.data),
    }
    with (folder / "counts.parquet").open_output() as stream:
        pq.write_table(pa.table(columns), stream, compression="zstd")


def read_memory(folder: Location, change: float) -> Memory:
    with (folder / "counts.parquet").open_input() as stream:
        return Memory(pq.ParquetFile(stream).read(), change)


def _cells(problem: Problem) -> Array:
    cells = problem.candidates.cells
    return np.append(cells, -1 - np.arange(problem.topics - len(cells))).astype(np.int32)


def _positions(values: pa.ChunkedArray, among: pa.Array) -> Array:
    return pc.index_in(values, among).fill_null(-1).to_numpy()
