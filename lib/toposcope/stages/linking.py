"""Linking Parquet files from one run into the next, so that a run writes only what has changed."""

from collections.abc import Sequence

import numpy as np
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from toposcope.files.locations import Location
from toposcope.spark.parquet import load_frame

# A file under a quarter of the largest, within these bounds, is merged into the new files.
_SMALL_BYTES = 1 << 20, 32 << 20


def link_unchanged(
    spark: SparkSession,
    folders: tuple[Location, Location],
    files: Sequence[str],
    schema: StructType,
    outdated: DataFrame | None,
) -> DataFrame:
    """Link the `files` that have no `outdated` doc_id from one folder into the other.

    The rows of the rest are returned, for the caller to write. Only a local disk has links.
    """
    source, target = folders
    linked: set[str] = set()
    if source.is_local:
        sizes = {name: (source / name).info().size for name in files}
        small = np.clip(max(sizes.values(), default=0) // 4, *_SMALL_BYTES)
        linked = {name for name, size in sizes.items() if size >= small}
    if linked and outdated:
        rows = load_frame(spark, source, schema, sorted(linked))
        rows = rows.select("doc_id", "_metadata.file_name").join(outdated, "doc_id", "left_semi")
        linked -= {row.file_name for row in rows.select("file_name").distinct().collect()}
    for name in linked:
        (source / name).link_to(target / name)
    rest = [name for name in files if name not in linked]
    return load_frame(spark, source, schema, rest)


def parquet_files(folder: Location) -> list[str]:
    return [name for name in folder.entries() if name.endswith(".parquet")]
