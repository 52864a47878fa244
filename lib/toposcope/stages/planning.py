"""Gathering the facts from which `store.plan` decides what to redo."""

from dataclasses import asdict

from toposcope.core.digests import code_version, key_of
from toposcope.files.locations import Location
from toposcope.resolver.narrative.weights import FITTED as NARRATIVE
from toposcope.resolver.weights import FITTED
from toposcope.stages.collection.documents import Collection
from toposcope.stages.collection.incoming import Incoming
from toposcope.stages.sampling.sharding import shard_count
from toposcope.stages.starting import Job
from toposcope.store.plan import LastRun, Plan, plan_run
from toposcope.store.runs import Draft
from toposcope.tagging.taggers import tagger_version


def make_plan(job: Job, stored: Collection | None, incoming: Incoming) -> Plan:
    """What the run must redo."""
    model, store = job.settings.model, job.settings.store
    last = _last_run(job.draft, stored) if stored else None
    index, changes, before = incoming.index, incoming.changes, job.draft.state.get("versions", {})
    versions = {
        "tagger": key_of(tagger_version(job.settings.tagging)),
        "gazetteer": incoming.gazetteers.fingerprint(),
        "model": key_of(asdict(model), FITTED, NARRATIVE),
        "atlas": key_of(asdict(job.settings.atlas)),
        "toposcope": code_version(),
        "documents": index.result.name if changes.edits else before["documents"],
        "columns": key_of(index.result.facts["metadata"]),
        "rejects": key_of(incoming.problems["rejects"]),
    }
    if names := index.result.name if changes.counts["renamed"] else before.get("file names"):
        versions["file names"] = names
    now = index.inputs(versions)
    is_small = (model.shards or shard_count(now.text_bytes)) == 1  # All of it takes only seconds.
    share = 0 if is_small else store.resample_share
    # The published model's words are its sampler's counts, and its answers are its sampler's draws.
    is_full = model.kind == "full"
    return plan_run(
        last, now, changes, fresh=store.fresh, resample_share=share, keeps_answers=is_full
    )


def _last_run(draft: Draft, stored: Collection) -> LastRun:
    assert draft.previous
    counts = draft.cache.published("counts")
    tables = {file for file in draft.previous_files if file.endswith(".parquet")}
    has_tables = tables <= set(Location.of(draft.previous.folder).files())
    return LastRun(
        stored.index.inputs(draft.state["versions"]),
        counts.facts["change"] if counts else None,
        has_tables and bool(draft.cache.published("tally")),
    )
