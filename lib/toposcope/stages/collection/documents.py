"""The stored collection: every document so far, with its toponyms."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from toposcope.core.digests import key_of
from toposcope.core.errors import ToposcopeError
from toposcope.spark.arrow import spark_schema
from toposcope.spark.parquet import load_frame
from toposcope.stages.collection.index import Index, write_first_index
from toposcope.store.cache import Result
from toposcope.store.runs import Draft
from toposcope.tagging.toponyms import TAGGED


@dataclass(frozen=True)
class Collection:
    """The `TAGGED` documents, and their index."""

    result: Result
    tagged: DataFrame
    index: Index

    @classmethod
    def load(cls, spark: SparkSession, result: Result, index: Index) -> Collection:
        return cls(result, load_frame(spark, result.folder / "rows", spark_schema(TAGGED)), index)

    @property
    def languages(self) -> Mapping[str, int]:
        """How many documents were tagged in each language."""
        return self.result.facts["languages"]

    @property
    def size(self) -> int:
        return sum(self.languages.values())

    @property
    def files(self) -> Mapping[str, Any]:
        """The `languages` of each file."""
        return self.result.facts["files"]

    def newest(self, ids: DataFrame | None) -> DataFrame:
        """Some of the documents that the last run added or changed. Only its files are read."""
        folder, files = self.result.folder / "rows", self.result.facts["newest"] if ids else []
        rows = load_frame(self.tagged.sparkSession, folder, self.tagged.schema, files)
        return rows.join(ids, "doc_id", "left_semi") if ids else rows


def stored_collection(spark: SparkSession, draft: Draft) -> Collection | None:
    if not draft.previous:
        return None
    result, index = draft.cache.published("tag"), draft.cache.published("index")
    if not result or ("index" in draft.state["results"] and not index):
        raise ToposcopeError(
            f"the documents that {draft.root} keeps in _toposcope/ are missing. "
            "Restore that folder, or start a collection in a new one"
        )
    write = partial(write_first_index, spark=spark, rows=result.folder / "rows")
    index = index or draft.cache.save("upgrade", key_of(result.name), write)
    return Collection.load(spark, result, Index.load(spark, index))
