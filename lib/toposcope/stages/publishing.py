"""The end of a run: its manifest, what it leaves for the next one, and its summary."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame

from toposcope.files.locations import Location
from toposcope.schema.corpus import REJECTS
from toposcope.settings import non_defaults
from toposcope.stages.collection.documents import Collection
from toposcope.stages.collection.incoming import Incoming
from toposcope.stages.collection.unmatched import unused_corrections
from toposcope.stages.reading import rejects_of
from toposcope.stages.sampling.distributed import Model
from toposcope.stages.starting import Job
from toposcope.stages.tables import Geography, write_table
from toposcope.store.plan import Plan
from toposcope.store.runs import Draft
from toposcope.tagging.notes import tagging_notes

_CHANGES = (
    "added",
    "changed",
    "removed",
    "renamed",
    "unchanged",
    "absent",
    "unreadable",
    "superseded",
)
_KEPT_STAGES = ("join", "counts", "tally")


@dataclass(frozen=True)
class Outcome:
    """What the model gave: `figures` for the manifest, and a note on the `unused` corrections."""

    figures: Mapping[str, Any]
    unused: Sequence[str]
    mentions: DataFrame | None = None  # If the run has sampled.


@dataclass(frozen=True)
class Record:
    """`findings` are the part of the `manifest` that a run reports even if it publishes nothing."""

    findings: Mapping[str, Any]
    manifest: Mapping[str, Any]
    state: Mapping[str, Any]  # What the next run starts from.


def outcome_of(
    plan: Plan, incoming: Incoming, collection: Collection, model: Model, tables: Geography
) -> Outcome:
    mentions, places = tables.mentions, tables.places
    sampler = {
        "start": "cold" if plan.sampling == "cold" else "warm",
        "sweeps": model.fit.trace[-1][1],
        "documents": incoming.changes.incoming if plan.sampling == "changed" else collection.size,
    }
    figures = {
        "shards": model.shards,
        "sampler": sampler,
        "counts": {"mentions": mentions.count(), "places": len(places)},
        "top_places": [(row["name"], row["mentions"]) for row in places[:8].to_pylist()],
    }
    corrections = incoming.gazetteers.corrections
    return Outcome(figures, unused_corrections(corrections, collection.tagged, mentions), mentions)


def last_outcome(draft: Draft) -> Outcome:
    """For a run that samples nothing."""
    assert draft.previous
    figures = {key: draft.previous.manifest[key] for key in ("shards", "counts", "top_places")}
    return Outcome(figures | {"sampler": None}, draft.state.get("unused", []))


def write_rejects(draft: Draft, incoming: Incoming) -> None:
    if not incoming.reading:
        draft.copy_tables(REJECTS.name)
    elif incoming.problems["rejects"]["count"]:
        write_table(draft, REJECTS.name, rejects_of(incoming.reading.rows).coalesce(1))
    else:
        write_table(draft, REJECTS.name, REJECTS.schema.empty_table())


def copy_corrections(job: Job) -> None:
    """Keep the corrections with the tables that they shaped."""
    if name := _corrections_file(job):
        Location.of(job.settings.gazetteer.corrections).copy_to(job.draft.location / name)


def _corrections_file(job: Job) -> str | None:
    path = job.settings.gazetteer.corrections
    return f"corrections/{Path(path).name}" if path else None


def record_run(
    job: Job, plan: Plan, incoming: Incoming, collection: Collection, outcome: Outcome
) -> Record:
    """Describe the run for its readers and for the next run."""
    draft, settings, changes = job.draft, job.settings, incoming.changes
    tagged = collection.size if plan.retag else changes.incoming - changes.known
    language_notes = tagging_notes(collection.languages, settings.tagging)
    findings = {
        "changes": {change: changes.counts[change] for change in _CHANGES} | {"tagged": tagged},
        "remembered": non_defaults(job.recalled.remembered),
        "problems": incoming.problems,
        **(incoming.reading.tally if incoming.reading else {}),
        "notes": [*job.recalled.notes, *incoming.notes, *outcome.unused, *language_notes],
    }
    own = {"documents": collection.size, "rejects": incoming.problems["rejects"]["count"]}
    manifest = {
        **findings,
        **outcome.figures,
        "counts": {"documents": 0, **outcome.figures["counts"], **own},
        "settings": {name: value for name, value in asdict(settings).items() if name != "given"},
        "corrections": _corrections_file(job),
        "seed": settings.model.seed,
        "causes": plan.causes if draft.previous else ["first run"],
        "reused": draft.cache.reused,
    }
    results = {"index": incoming.index.result.name, "tag": collection.result.name}
    results |= draft.cache.latest(_KEPT_STAGES)
    state = {"versions": plan.inputs.versions, "results": results, "unused": outcome.unused}
    return Record(findings, manifest, {**state, **job.recalled.state})
