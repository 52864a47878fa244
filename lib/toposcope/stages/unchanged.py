"""The last run's rows of the documents that have not changed."""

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
from toposcope.stages.linking import link_unchanged


@dataclass(frozen=True)
class UnchangedRows:
    """The run in `folder`, which wrote `files`, less the documents whose ids are `outdated`."""

    spark: SparkSession
    folder: Location
    files: Sequence[str]
    outdated: DataFrame | None

    def rows(self, table: Table) -> DataFrame:
        return self._unchanged(self._all(table))

    def outdated_rows(self, table: Table) -> DataFrame:
        assert self.outdated
        return self._all(table).join(self.outdated, "doc_id", "left_semi")

    def arrow_rows(self, table: Table) -> pa.Table:
        """The rows of a table that the driver wrote."""
        (file,) = self._files(table.name)
        with (self.folder / table.name / file).open_input() as stream:
            rows = pq.ParquetFile(stream).read()
        if not self.outdated:
            return rows
        return rows.filter(~pc.field("doc_id").isin(self.outdated.toArrow()["doc_id"]))

    def add_to(self, name: str, rows: DataFrame, folder: Location) -> DataFrame:
        """Link what it can of a table into `folder`. Returns `rows` and the rest, to be written."""
        folders = self.folder / name, folder
        rest = link_unchanged(self.spark, folders, self._files(name), rows.schema, self.outdated)
        return rows.unionByName(self._unchanged(rest))

    def _all(self, table: Table) -> DataFrame:
        folder, files = self.folder / table.name, self._files(table.name)
        return load_frame(self.spark, folder, spark_schema(table.schema), files)

    def _files(self, name: str) -> list[str]:
        parts = (file.partition("/") for file in self.files)
        return [file for table, _, file in parts if table == name and file.endswith(".parquet")]

    def _unchanged(self, rows: DataFrame) -> DataFrame:
        return rows.join(self.outdated, "doc_id", "left_anti") if self.outdated else rows
