"""DataFrames to Parquet folders and back."""

from collections.abc import Sequence

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from toposcope.files.locations import Location

# Only for local folders: the S3 connector's buffers need the usual local file system.
_NO_CRC_FILES = {
    "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
    "fs.file.impl.disable.cache": "true",
}
# Each row gets a row group to itself, so that few are in memory and a filter skips the others.
_BLOBS = {
    "compression": "snappy",
    "parquet.enable.dictionary": "false",
    "parquet.column.statistics.enabled": "false",
    "parquet.column.statistics.enabled#name": "true",
    "parquet.block.row.count.limit": "1",
}


def save_frame(frame: DataFrame, folder: Location) -> DataFrame:
    """Add a DataFrame to a folder and return all that is stored there, which cuts its lineage."""
    append_frame(frame, folder)
    return load_frame(frame.sparkSession, folder, frame.schema)


def append_frame(frame: DataFrame, folder: Location) -> None:
    frame.write.options(**(_NO_CRC_FILES if folder.is_local else {})).parquet(folder.uri, "append")


def save_blobs(frame: DataFrame, folder: Location) -> None:
    """Write rows of many megabytes each."""
    frame.write.options(**_BLOBS, **_NO_CRC_FILES if folder.is_local else {}).parquet(folder.uri)


def load_frame(
    spark: SparkSession,
    folder: Location,
    schema: StructType | str,
    files: Sequence[str] | None = None,
) -> DataFrame:
    """The rows of a folder, or of some of its `files`."""
    # A folder may have brackets in its name. Spark then reads a list of n paths n times over.
    reader = spark.read.schema(schema).option("__globPaths__", "false")
    if files is not None:
        reader = reader.option("pathGlobFilter", "{" + ",".join(files) + "}")
    return reader.parquet(folder.uri)
