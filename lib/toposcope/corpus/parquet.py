"""Parquet: one document in each row."""

from collections.abc import Iterator
from typing import BinaryIO

import pyarrow.parquet as pq

from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.rows import row_document

_ROWS_AT_A_TIME = 256


def read_parquet(stream: BinaryIO, name: str) -> Iterator[Document | Reject]:
    batches = pq.ParquetFile(stream).iter_batches(_ROWS_AT_A_TIME, use_threads=False)
    rows = (row for batch in batches for row in batch.to_pylist())
    for number, row in enumerate(rows, start=1):
        yield row_document(row, name, number)
