"""The table of what a run has changed."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.files.locations import Location
from toposcope.schema.corpus import CHANGES
from toposcope.schema.geography import MENTIONS
from toposcope.spark.arrow import empty_frame
from toposcope.stages.collection.incoming import Incoming
from toposcope.stages.starting import Job
from toposcope.stages.tables import write_table
from toposcope.stages.unchanged import UnchangedRows
from toposcope.store.plan import Plan

_LISTED = ("added", "changed", "removed", "renamed")
_ANSWER = ("start_char", "end_char", "resolved_to", "place_id", "lat", "lon")


def write_changes(job: Job, plan: Plan, incoming: Incoming, mentions: DataFrame | None) -> None:
    """`mentions` are the new run's, if it has sampled."""
    draft, rows = job.draft, empty_frame(job.spark, CHANGES.schema)
    if incoming.reading:
        rows = incoming.index.rows.where(f.col("change").isin(*_LISTED)).select("doc_id", "change")
    if draft.previous and mentions and plan.sampling != "changed":
        last = UnchangedRows(
            job.spark, Location.of(draft.previous.folder), draft.previous_files, None
        )
        if (last.folder / MENTIONS.name).exists():
            moved = _with_other_answers(last.rows(MENTIONS), mentions)
            rows = rows.unionByName(moved.join(rows, "doc_id", "left_anti"))
    write_table(draft, CHANGES.name, rows.coalesce(1))


def _with_other_answers(before: DataFrame, after: DataFrame) -> DataFrame:
    """Equal answers cancel out, so only the documents with others are left."""
    answer = f.xxhash64(*_ANSWER).alias("answer")
    both = before.select("doc_id", answer).unionByName(after.select("doc_id", answer))
    differing = both.groupBy("doc_id").agg(f.bit_xor("answer").alias("rest")).where("rest != 0")
    return differing.select("doc_id", f.lit("moved").alias("change"))
