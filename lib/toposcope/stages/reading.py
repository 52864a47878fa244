"""The reading stage: files to a DataFrame of documents and rejects."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from toposcope.core.errors import InputError
from toposcope.core.packing import pack_evenly
from toposcope.corpus.catalogue import Catalogue, read_catalogue
from toposcope.corpus.documents import DOCUMENT, READ, Document, Reject, read_batch
from toposcope.corpus.files import CorpusFile, list_files
from toposcope.corpus.formats import may_be_read, most_parts, read_stream
from toposcope.corpus.metadata import storable
from toposcope.corpus.settings import CorpusSettings
from toposcope.corpus.source import Part, Source
from toposcope.spark.arrow import map_items

Share = tuple[CorpusFile, Part]
Place = tuple[CorpusFile, int, Counter[str]]

_BATCH_CHARACTERS = 4 << 20
_NO_TALLY = Counter[str]()
_PACKED = ("gz", "bz2", "xz", "zst", "zip", "xlsx", "parquet", "docx", "odt", "epub")
_ROW_COST = 500  # In characters: what a row or a file costs apart from its text.
_TASK_BYTES = 256 << 20
_SMALLEST_PART = 4 << 20
_EXPANSION = 4  # What a compressed byte is taken to cost.
# A row's file, its rank there, and as JSON what the reader has tallied since the row before.
PLACED = pa.schema(
    [
        *READ,
        *((name, pa.string()) for name in ("location", "stamp")),
        *((name, pa.int64()) for name in ("modified", "position")),
        ("tally", pa.string()),
    ]
)


def read_corpus(
    spark: SparkSession,
    files: Sequence[CorpusFile],
    settings: CorpusSettings,
    catalogue: Catalogue | None = None,
) -> DataFrame:
    """`PLACED` rows. A shuffle spreads the rows of one large file over all the cores."""
    tasks = share_out(files, spark.sparkContext.defaultParallelism)
    read = partial(_read, settings=settings, catalogue=catalogue)
    return map_items(spark, tasks, read, PLACED).repartition(f.coalesce("doc_id", "source"))


def open_catalogue(
    files: Sequence[CorpusFile], settings: CorpusSettings, stored_ids: Sequence[str] = ()
) -> Catalogue:
    """The table of `corpus.metadata`, for these files and the documents stored before them."""
    names = [file.name for file in files if may_be_read(file.name)]
    with _metadata_file(settings.metadata).open() as stream:
        return read_catalogue(Source(stream, settings.metadata, settings), names, stored_ids)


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
    is_packed = file.name.lower().endswith(_PACKED)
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
    places: list[Place] = []
    characters, tally = 0, Counter[str]()
    for file, part in shares:
        companions = {other.name: other.open for other in file.companions}
        found = read_stream(file.open, file.name, settings, part, tally, companions)
        for position, item in zip(count(part.index << 40), found, strict=False):
            if characters + _ROW_COST * len(items) >= _BATCH_CHARACTERS:
                yield _placed(items, places)
                items, places, characters = [], [], 0
            if isinstance(item, Document):
                item = catalogue.describe(item, file.name) if catalogue else item
                characters += len(item.text)
            items.append((file.name, item))
            places.append((file, position, +tally if tally else _NO_TALLY))
            tally.clear()
    if places:  # Blank rows may follow the last document.
        places[-1] = (*places[-1][:2], places[-1][2] + tally)
    yield _placed(items, places)


def _placed(items: list[tuple[str, Document | Reject]], places: list[Place]) -> pa.RecordBatch:
    columns = [
        [storable(file.location) for file, _, _ in places],
        [f"{file.size} {file.stamp}" for file, _, _ in places],
        [file.modified for file, _, _ in places],
        [position for _, position, _ in places],
        [json.dumps(tally) if tally else None for _, _, tally in places],
    ]
    return pa.record_batch([*read_batch(items).columns, *columns], schema=PLACED)
