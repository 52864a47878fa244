"""Arrow tables to DataFrames and back."""

from collections.abc import Callable, Iterable, Iterator

import pyarrow as pa
from pyspark import RDD
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as f
from pyspark.sql.pandas.types import from_arrow_schema, from_arrow_type
from pyspark.sql.types import StructType

Tables = Iterable[pa.Table | pa.RecordBatch]

PACKED = "name string, packed binary"

_ROWS_PER_BATCH = 65_536


def spark_schema(schema: pa.Schema) -> StructType:
    return from_arrow_schema(schema)


def to_frame(spark: SparkSession, table: pa.Table) -> DataFrame:
    """A table as a DataFrame. Spark 4.3 alone would drop every row after an empty chunk."""
    batches = [batch for batch in table.to_batches() if len(batch)]
    return spark.createDataFrame(pa.Table.from_batches(batches, table.schema) if batches else table)


def empty_frame(spark: SparkSession, schema: pa.Schema) -> DataFrame:
    nulls = [f.lit(None).cast(field.dataType).alias(field.name) for field in spark_schema(schema)]
    return spark.range(0).select(*nulls).limit(0)  # So that Spark plans no work for it.


def map_batches(
    frame: DataFrame, function: Callable[[pa.RecordBatch], Tables], schema: pa.Schema
) -> DataFrame:
    """Turn each batch of a DataFrame into any number of tables with the given schema."""

    def over_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            for table in function(batch):
                yield from pa.table(table).cast(schema).to_batches(_ROWS_PER_BATCH)

    return frame.mapInArrow(over_partition, spark_schema(schema))


def map_column(
    column: Column, function: Callable[[pa.Array], pa.Array], kind: pa.DataType
) -> Column:
    """A column of the given type, from each batch of another column's values."""
    return f.arrow_udf(function, from_arrow_type(kind))(column)  # type: ignore[attr-defined]


def map_items[Item](
    spark: SparkSession,
    items: list[Item],
    function: Callable[[Item], Tables],
    schema: pa.Schema,
) -> DataFrame:
    """The tables that `function` makes of each item, with one task for each item."""
    shared = spark.sparkContext.broadcast(items)

    def over_positions(batch: pa.RecordBatch) -> Tables:
        for position in batch["id"].to_pylist():
            yield from function(shared.value[position])

    positions = spark.range(len(items), numPartitions=max(len(items), 1))
    return map_batches(positions, over_positions, schema)


def pack(table: pa.Table) -> bytes:
    """A table as bytes that can travel in one cell of a DataFrame."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())


def packed_frame(spark: SparkSession, rows: RDD[tuple[str, bytes]]) -> DataFrame:
    """A DataFrame of packed tables, each under its name."""
    return spark.createDataFrame(rows, PACKED, verifySchema=False)


def unpack(packed: DataFrame, name: str, schema: pa.Schema) -> DataFrame:
    """The rows of all the packed tables with the given name."""

    def tables(batch: pa.RecordBatch) -> Tables:
        return (pa.ipc.open_stream(cell.as_buffer()).read_all() for cell in batch["packed"])

    return map_batches(packed.where(packed["name"] == name), tables, schema)


def restore_nulls(frame: DataFrame) -> DataFrame:
    """A user's DataFrame, with null wherever pandas had a missing string.

    A session that has Arrow turned off stores each of those as the string "nan".
    """
    if frame.sparkSession.conf.get("spark.sql.execution.arrow.pyspark.enabled") == "true":
        return frame
    strings = [name for name, kind in frame.dtypes if kind == "string"]
    quoted = {name: f.col("`{}`".format(name.replace("`", "``"))) for name in strings}
    return frame.withColumns({name: f.nullif(cell, f.lit("nan")) for name, cell in quoted.items()})
