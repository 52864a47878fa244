"""DataFrames to Parquet folders and back."""

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.types import StructType

from toposcope.store.locations import Location


def save_frame(frame: DataFrame, folder: Location, **options: str) -> DataFrame:
    """Write a DataFrame and return it as it is stored, which cuts its lineage."""
    frame.write.options(**options).parquet(folder.uri)
    return load_frame(frame.sparkSession, folder, frame.schema)


def load_frame(spark: SparkSession, folder: Location, schema: StructType | str) -> DataFrame:
    # A folder may have brackets in its name.
    return spark.read.schema(schema).option("__globPaths__", "false").parquet(folder.uri)
