"""DataFrames to Parquet folders and back."""

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from toposcope.store.locations import Location

# Only for local folders: the S3 connector's buffers need the usual local file system.
_NO_CRC_FILES = {
    "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
    "fs.file.impl.disable.cache": "true",
}


def save_frame(frame: DataFrame, folder: Location) -> DataFrame:
    """Write a DataFrame and return it as it is stored, which cuts its lineage."""
    frame.write.options(**(_NO_CRC_FILES if folder.is_local else {})).parquet(folder.uri)
    return load_frame(frame.sparkSession, folder, frame.schema)


def load_frame(spark: SparkSession, folder: Location, schema: StructType | str) -> DataFrame:
    # A folder may have brackets in its name.
    return spark.read.schema(schema).option("__globPaths__", "false").parquet(folder.uri)
