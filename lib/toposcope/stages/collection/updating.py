"""The tagging stage of a collection: its texts with the changes made, and the new ones tagged."""

from collections import Counter
from functools import reduce
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.core.digests import key_of
from toposcope.corpus.documents import DOCUMENT
from toposcope.files.locations import Location
from toposcope.spark.parquet import load_frame, save_frame
from toposcope.stages.collection.documents import Collection
from toposcope.stages.collection.incoming import Incoming
from toposcope.stages.linking import link_unchanged, parquet_files
from toposcope.stages.starting import Job
from toposcope.stages.tagging import tag_documents
from toposcope.store.plan import Plan
from toposcope.tagging.toponyms import TAGGED

_TAGS = [name for name in TAGGED.names if name not in DOCUMENT.names]


def update_collection(
    job: Job, plan: Plan, stored: Collection | None, incoming: Incoming
) -> Collection:
    """Only texts that are new are tagged, unless the plan is to tag all again."""
    if stored and not plan.retag and not incoming.changes.edits:
        return Collection(stored.result, stored.tagged, incoming.index)

    def write(folder: Location) -> dict[str, Any]:
        rows, tagging = folder / "rows", job.settings.tagging
        parts = _parts(stored, incoming, None if plan.retag else rows)
        linked = {name: stored.files[name] for name in parquet_files(rows) if stored}
        if plan.retag:
            parts = [reduce(DataFrame.unionByName, (p.select(*DOCUMENT.names) for p in parts))]
        parts = [
            part if _TAGS[0] in part.columns else tag_documents(part, tagging) for part in parts
        ]
        schema = save_frame(reduce(DataFrame.unionByName, parts).select(*TAGGED.names), rows).schema
        newest = [name for name in parquet_files(rows) if name not in linked]
        files = linked | _survey(load_frame(job.spark, rows, schema, newest))
        languages = sum((Counter(file["languages"]) for file in files.values()), Counter[str]())
        return {"languages": dict(sorted(languages.items())), "files": files, "newest": newest}

    last, index = stored and stored.result.name, incoming.index
    key = key_of(last, index.result.name, plan.inputs.versions["tagger"])
    return Collection.load(job.spark, job.draft.cache.once("tag", key, write), index)


def _survey(rows: DataFrame) -> dict[str, Any]:
    """How many documents of each language each file holds."""
    files: dict[str, Any] = {}
    for name, language, count in rows.groupBy("_metadata.file_name", "language").count().collect():
        files.setdefault(name, {"languages": {}})["languages"][language] = count
    return files


def _parts(
    stored: Collection | None, incoming: Incoming, target: Location | None
) -> list[DataFrame]:
    """The documents to write, with their tags where they are known.

    The stored files that stay as they are go straight to `target`, if there is one.
    """
    if not incoming.reading:
        assert stored
        return [stored.tagged]
    index, changes = incoming.index, incoming.changes
    read = index.documents(incoming.reading)
    if not stored:
        return [read]
    kept, outdated = stored.tagged, index.ids("changed", "removed")
    if target:
        folders = stored.result.folder / "rows", target
        kept = link_unchanged(kept.sparkSession, folders, [*stored.files], kept.schema, outdated)
    parts = [kept.join(outdated, "doc_id", "left_anti") if outdated else kept]
    new = index.rows.where(f.col("change").isin("added", "changed"))
    if changes.incoming > changes.known:
        parts.append(read.join(index.small(new.where(~f.col("known"))), "doc_id", "left_semi"))
    if changes.known:
        known = index.small(new.where("known"))
        tags = stored.tagged.join(known, "fingerprint", "left_semi")
        tags = tags.select("fingerprint", *_TAGS).dropDuplicates(["fingerprint"])
        parts.append(read.join(known, "doc_id", "left_semi").join(tags, "fingerprint", "inner"))
    return parts
