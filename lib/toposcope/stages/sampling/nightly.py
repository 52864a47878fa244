"""Sampling within a collection: from the last run's counts, and leaving counts for the next."""

from collections.abc import Callable
from typing import Any

from toposcope.core.digests import key_of
from toposcope.files.locations import Location
from toposcope.resolver.candidates import Candidates
from toposcope.sampler.warm import read_counts, write_counts
from toposcope.schema.geography import MENTIONS
from toposcope.stages.sampling.checkpoints import Checkpoints
from toposcope.stages.sampling.distributed import Model, Start, fit_model
from toposcope.stages.selection import Selection
from toposcope.stages.starting import Job
from toposcope.store.plan import Plan


def sample(
    job: Job, plan: Plan, selection: Selection, candidates: Candidates, tell: Callable[[str], None]
) -> Model:
    """Fit the model, from a killed run's checkpoint if there is one, or else warm or cold."""
    draft, is_partial = job.draft, plan.sampling == "changed"
    last = None if plan.sampling == "cold" else draft.cache.published("counts")
    counts = read_counts(last.folder, last.facts, plan.changed_share, is_partial) if last else None
    key = key_of({**plan.inputs.versions, "rejects": ""}, last and last.name, is_partial)
    checkpoints = Checkpoints(draft.cache, key, job.settings.store.checkpoint_seconds)
    answers = selection.favoured.rows(MENTIONS) if selection.favoured else None
    start = Start(counts, answers, checkpoints, draft.cleanup)
    settings = job.settings.model
    model = fit_model(selection.tagged, selection.text_bytes, candidates, settings, tell, start)

    def write(folder: Location) -> dict[str, Any]:
        share = plan.changed_share if is_partial else 0
        return write_counts(model.problem, model.fit.report, folder) | {"change": share}

    draft.cache.save("counts", draft.run_id, write)
    return model
