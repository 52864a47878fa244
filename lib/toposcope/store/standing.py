"""The rows of the last run that stand, on a night that models only the documents that changed."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession

from toposcope.files.locations import Location
from toposcope.schema.table import Table
from toposcope.spark.arrow import spark_schema
from toposcope.spark.parquet import load_frame
from toposcope.store.carrying import carry_files


@dataclass(frozen=True)
class Standing:
    """The run in `folder`, which wrote `files`, less the documents whose ids are `gone`."""

    spark: SparkSession
    folder: Location
    files: Sequence[str]
    gone: DataFrame | None

    def kept(self, table: Table) -> DataFrame:
        return self._without_gone(self._rows(table))

    def leaving(self, table: Table) -> DataFrame:
        assert self.gone
        return self._rows(table).join(self.gone, "doc_id", "left_semi")

    def kept_arrow(self, table: Table) -> pa.Table:
        """The kept rows of a table that the driver wrote."""
        (file,) = self._files(table.name)
        with (self.folder / table.name / file).open_input() as stream:
            rows = pq.ParquetFile(stream).read()
        if not self.gone:
            return rows
        return rows.filter(~pc.field("doc_id").isin(self.gone.toArrow()["doc_id"]))

    def carry(self, name: str, rows: DataFrame, run: Location) -> DataFrame:
        """Link what it can of a table into tonight's `run`. Returns `rows` and the other kept."""
        folders = self.folder / name, run / name
        rest = carry_files(self.spark, folders, self._files(name), rows.schema, self.gone)
        return rows.unionByName(self._without_gone(rest))

    def _rows(self, table: Table) -> DataFrame:
        folder, files = self.folder / table.name, self._files(table.name)
        return load_frame(self.spark, folder, spark_schema(table.schema), files)

    def _files(self, name: str) -> list[str]:
        parts = (file.partition("/") for file in self.files)
        return [file for table, _, file in parts if table == name and file.endswith(".parquet")]

    def _without_gone(self, rows: DataFrame) -> DataFrame:
        return rows.join(self.gone, "doc_id", "left_anti") if self.gone else rows
