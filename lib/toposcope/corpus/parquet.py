"""Parquet: one document in each row."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from toposcope.corpus.rows import row_document
from toposcope.corpus.source import Items, Source
from toposcope.files.limits import MAX_EXPANSION

_ROWS_AT_A_TIME = 128
_VALUE_BYTES = 8


def read_parquet(source: Source) -> Items:
    size, metadata = source.size(), pq.read_metadata(source.stream)
    groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
    source.check_expansion(sum(_stated_bytes(group, metadata.schema) for group in groups), size)
    own = source.part.of(len(groups))
    first = 1 + sum(group.num_rows for group in groups[: own.start])
    rows = (row for batch in _batches(source, metadata, own) for row in batch.to_pylist())
    for number, row in enumerate(rows, start=first):
        yield row_document(row, source, number)


def _batches(source: Source, metadata: pq.FileMetaData, own: range) -> Iterator[pa.RecordBatch]:
    """A text that is stored once may be in every row, so it is counted as the rows are read."""
    expanded = compressed = 0
    for at in own:
        group = metadata.row_group(at)
        chunks = [group.column(column) for column in range(group.num_columns)]
        compressed += sum(chunk.total_compressed_size for chunk in chunks)
        # A list could repeat it without end in one row, so there it stays in its dictionary.
        in_lists = [
            chunk.path_in_schema
            for chunk, column in zip(chunks, metadata.schema, strict=True)
            if column.max_repetition_level and chunk.has_dictionary_page
        ]
        file = pq.ParquetFile(source.stream, metadata=metadata, read_dictionary=in_lists)
        names = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        fitting = max(source.longest, MAX_EXPANSION * compressed) // max(group.total_byte_size, 1)
        rows = min(max(fitting, 1), _ROWS_AT_A_TIME)
        for batch in file.iter_batches(rows, [at], use_threads=False):
            expanded += sum(map(_expanded_bytes, batch.columns))
            source.check_expansion(expanded, compressed)
            yield batch.select(names)


def _stated_bytes(group: pq.RowGroupMetaData, schema: pq.ParquetSchema) -> int:
    """A run of equal values takes no room in the file, but each takes some once it is read."""
    widths = (max(column.length, _VALUE_BYTES) for column in schema)
    values = sum(group.column(at).num_values * width for at, width in enumerate(widths))
    return max(group.total_byte_size, values)


def _expanded_bytes(values: pa.Array) -> int:
    if isinstance(values, pa.DictionaryArray):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if isinstance(values, pa.StructArray):
        return sum(map(_expanded_bytes, values.flatten()))
    if isinstance(values, pa.ExtensionArray):
        return _expanded_bytes(values.storage)
    return _expanded_bytes(values.values) if pa.types.is_nested(values.type) else values.nbytes
