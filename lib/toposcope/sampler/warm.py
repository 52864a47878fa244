"""A warm start: the last run's counts, in terms of this run's words, regions and candidates."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse

from toposcope.core.arrays import Indices
from toposcope.files.locations import Location
from toposcope.resolver.candidates import Candidates
from toposcope.sampler.chains import Problem, Report, opening_report

_UNCHANGED = -1  # The shard number of the documents that are not sampled again.


@dataclass(frozen=True)
class WarmCounts:
    """`counts` has a row for each `word`, with the lists `cells` and `tokens`.

    Topics are stored as their cells, which outlast any numbering; background topic k is -1 - k.
    """

    counts: pa.Table
    change: float  # The share of the collection that has changed since all of it was sampled.
    usage: pa.Table | None = None  # Each `candidate` and its `usage`, for counts that are kept.
    log_likelihood: float = 0.0

    @property
    def is_kept(self) -> bool:
        """Whether these counts stay beside the new ones, as their documents are not sampled."""
        return self.usage is not None

    def report_for(self, problem: Problem) -> Report:
        """Words and regions that have left are dropped, and new ones have no counts yet."""
        words = _positions(self.counts["word"], problem.vocabulary)
        word = words[pc.list_parent_indices(self.counts["cells"]).to_numpy()]
        topic = _positions(pc.list_flatten(self.counts["cells"]), pa.array(_cells(problem)))
        tokens = pc.list_flatten(self.counts["tokens"]).to_numpy()
        known, shape = (word >= 0) & (topic >= 0), (len(problem.vocabulary), problem.topics)
        counts = sparse.csr_array((tokens[known], (word[known], topic[known])), shape)
        report = opening_report(problem)._replace(counts=counts)
        if self.usage is None:
            return report
        rows = _positions(_keys(problem.candidates), self.usage["candidate"].combine_chunks())
        usage = sparse.csr_array(np.append(self.usage["usage"].to_numpy(), 0)[rows][None])
        return report._replace(usage=usage, log_likelihoods={_UNCHANGED: self.log_likelihood})


def write_counts(problem: Problem, report: Report, folder: Location) -> dict[str, float]:
    """Returns the facts that `read_counts` needs."""
    counts, usage = report.counts, report.usage
    bounds = counts.indptr.astype(np.int64)
    tables = {
        "counts": {
            "word": problem.vocabulary,
            "cells": pa.LargeListArray.from_arrays(bounds, _cells(problem)[counts.indices]),
            "tokens": pa.LargeListArray.from_arrays(bounds, counts.data),
        },
        "usage": {"candidate": _keys(problem.candidates).take(usage.indices), "usage": usage.data},
    }
    for name, columns in tables.items():
        with (folder / f"{name}.parquet").open_output() as stream:
            pq.write_table(pa.table(columns), stream, compression="zstd")
    return {"log_likelihood": math.fsum(report.log_likelihoods.values())}


def read_counts(
    folder: Location, facts: Mapping[str, float], change: float, is_kept: bool
) -> WarmCounts:
    def read(name: str) -> pa.Table:
        with (folder / f"{name}.parquet").open_input() as stream:
            return pq.ParquetFile(stream).read()

    if not is_kept:
        return WarmCounts(read("counts"), change)
    return WarmCounts(read("counts"), change, read("usage"), facts["log_likelihood"])


def _cells(problem: Problem) -> Indices:
    cells = problem.candidates.cells
    return np.append(cells, -1 - np.arange(problem.topics - len(cells))).astype(np.int32)


def _keys(candidates: Candidates) -> pa.ChunkedArray:
    table = candidates.table
    return pc.binary_join_element_wise(table["place_id"].cast(pa.string()), table["toponym"], " ")


def _positions(values: pa.ChunkedArray, among: pa.Array) -> Indices:
    return pc.index_in(values, among).fill_null(-1).to_numpy()
