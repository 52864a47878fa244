"""The documents that a run models: the changed ones, or all."""

from dataclasses import dataclass

from pyspark.sql import DataFrame

from toposcope.core.digests import key_of
from toposcope.files.locations import Location
from toposcope.spark.parquet import load_frame
from toposcope.stages.candidates import amend_toponyms
from toposcope.stages.collection.documents import Collection
from toposcope.stages.collection.incoming import Incoming
from toposcope.stages.starting import Job
from toposcope.stages.unchanged import UnchangedRows
from toposcope.store.plan import Plan


@dataclass(frozen=True)
class Selection:
    """The `TAGGED` documents to model, with the corrections applied."""

    tagged: DataFrame
    text_bytes: int
    copied: UnchangedRows | None  # The last run's rows of the other documents.
    favoured: UnchangedRows | None  # Where all are modelled: the rows whose answers are favoured.


def select_documents(job: Job, plan: Plan, incoming: Incoming, collection: Collection) -> Selection:
    """The stored documents stay as the tagger left them."""
    draft, index, changes = job.draft, incoming.index, incoming.changes
    is_partial, rows = plan.sampling == "changed", None
    if draft.previous and (is_partial or plan.keeps_answers):
        folder, outdated = Location.of(draft.previous.folder), index.ids("changed", "removed")
        rows = UnchangedRows(job.spark, folder, draft.previous_files, outdated)
    tagged = collection.newest(index.ids("added", "changed")) if is_partial else collection.tagged
    amended = amend_toponyms(tagged, incoming.gazetteers, job.settings.tagging)
    if amended is not tagged:
        key = key_of(plan.names_version, is_partial)
        result = draft.cache.once("amend", key, lambda to: amended.write.parquet(to.uri))
        tagged = load_frame(job.spark, result.folder, amended.schema)
    if is_partial:
        return Selection(tagged, changes.text_bytes, rows, None)
    return Selection(tagged, plan.inputs.text_bytes, None, rows)
