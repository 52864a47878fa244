"""The reading stage: files to a DataFrame of documents and rejects."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as f

from toposcope.corpus.catalogue import Catalogue, read_catalogue
from toposcope.corpus.documents import DOCUMENT, READ, Document, Reject, read_batch
from toposcope.corpus.files import CorpusFile, list_files
from toposcope.corpus.formats import may_be_read, most_parts, read_stream
from toposcope.corpus.settings import CorpusSettings
from toposcope.corpus.source import Part, Source
from toposcope.errors import InputError
from toposcope.packing import pack_evenly
from toposcope.spark.arrow import map_items

Share = tuple[CorpusFile, Part]

_BATCH_CHARACTERS = 4 << 20
_ROW_COST = 500  # In characters: what a row or a file costs apart from its text.
_TASK_BYTES = 256 << 20
_SMALLEST_PART = 4 << 20
_EXPANSION = 4  # What a compressed byte is taken to cost.
_ORDERED = READ.append(pa.field("position", pa.int64()))  # A row's rank within its file.


def read_corpus(
    spark: SparkSession, files: Sequence[CorpusFile], settings: CorpusSettings
) -> DataFrame:
    """`READ` rows, in which no two documents have the same id."""
    catalogue = None
    if settings.metadata:
        table = _metadata_file(settings.metadata)
        files = [file for file in files if file.location != table.location]
        names = [file.name for file in files if may_be_read(file.name)]
        with table.open() as stream:
            catalogue = read_catalogue(Source(stream, settings.metadata, settings), names)
    tasks = share_out(files, spark.sparkContext.defaultParallelism)
    read = partial(_read, settings=settings, catalogue=catalogue)
    return _reject_duplicates(map_items(spark, tasks, read, _ORDERED))


def documents_of(read: DataFrame) -> DataFrame:
    return read.where(f.col("reason").isNull()).select(*DOCUMENT.names)


def rejects_of(read: DataFrame) -> DataFrame:
    return read.where(f.col("reason").isNotNull() & ~f.col("skipped")).select("source", "reason")


def share_out(files: Sequence[CorpusFile], cores: int) -> list[list[Share]]:
    """Each task's work: small files go together, and large ones are cut where the format allows."""
    costs = [_cost(file) for file in files]
    tasks = max(cores, sum(costs) // _TASK_BYTES)
    part_cost = max(_SMALLEST_PART, sum(costs) // tasks)
    shares, sizes = [], []
    for file, cost in zip(files, costs, strict=True):
        parts = min(round(cost / part_cost), most_parts(file.name)) if cost > part_cost else 1
        shares += [(file, Part(index, parts)) for index in range(parts)]
        sizes += [cost // parts] * parts
    return [[shares[position] for position in group] for group in pack_evenly(sizes, tasks)]


def _cost(file: CorpusFile) -> int:
    is_packed = file.name.lower().endswith(("gz", "bz2", "xz", "zip", "xlsx", "parquet"))
    return _ROW_COST + may_be_read(file.name) * file.size * (_EXPANSION if is_packed else 1)


def _metadata_file(argument: str) -> CorpusFile:
    try:
        found = list_files([argument])
    except InputError as error:
        raise InputError(str(error).replace("the corpus", "the metadata table", 1)) from None
    if len(found) != 1:
        raise InputError(f"the metadata table {argument} must be one file, not {len(found)}")
    return found[0]


def _read(
    shares: list[Share], settings: CorpusSettings, catalogue: Catalogue | None
) -> Iterator[pa.RecordBatch]:
    items: list[tuple[str, Document | Reject]] = []
    positions: list[int] = []
    characters = 0
    for file, part in shares:
        companions = {other.name: other.open for other in file.companions}
        found = read_stream(file.open, file.name, settings, part, companions=companions)
        for position, item in zip(count(part.index << 40), found, strict=False):
            if isinstance(item, Document):
                item = catalogue.describe(item, file.name) if catalogue else item
                characters += len(item.text)
            items.append((file.name, item))
            positions.append(position)
            if characters + _ROW_COST * len(items) >= _BATCH_CHARACTERS:
                yield _ordered(items, positions)
                items, positions, characters = [], [], 0
    yield _ordered(items, positions)


def _ordered(items: list[tuple[str, Document | Reject]], positions: list[int]) -> pa.RecordBatch:
    return read_batch(items).append_column("position", pa.array(positions, pa.int64()))


def _reject_duplicates(read: DataFrame) -> DataFrame:
    """Of the documents that share an id, keep the first by file name and row. Reject the others.

    The shuffle also spreads the rows of one large file over all the cores.
    """
    same_id = Window.partitionBy(f.coalesce("doc_id", "source")).orderBy(
        f.col("reason").asc_nulls_first(), "source", "position", "fingerprint"
    )
    rows = same_id.rowsBetween(Window.unboundedPreceding, Window.currentRow)
    is_repeat = f.col("reason").isNull() & (f.row_number().over(rows) > 1)
    reason = f.format_string(
        "duplicate doc_id '%s': an earlier document in %s has it",
        "doc_id",
        f.first("source").over(rows),
    )
    marked = read.withColumn("reason", f.when(is_repeat, reason).otherwise(f.col("reason")))
    return marked.select(*READ.names)
