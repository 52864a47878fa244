"""Parquet: one document in each row."""

import pyarrow.parquet as pq

from toposcope.corpus.rows import row_document
from toposcope.corpus.source import Items, Source

_ROWS_AT_A_TIME = 128


def read_parquet(source: Source) -> Items:
    size, file = source.size(), pq.ParquetFile(source.stream)
    groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
    source.check_expansion(sum(group.total_byte_size for group in groups), size)
    own = source.part.of(len(groups))
    first = 1 + sum(group.num_rows for group in groups[: own.start])
    columns = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
    batches = file.iter_batches(_ROWS_AT_A_TIME, list(own), use_threads=False) if own else ()
    rows = (row for batch in batches for row in batch.select(columns).to_pylist())
    for number, row in enumerate(rows, start=first):
        yield row_document(row, source, number)
