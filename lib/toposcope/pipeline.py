"""The main job, stage by stage."""

from pathlib import Path

from toposcope.core.digests import key_of
from toposcope.core.progress import Progress
from toposcope.settings import Settings
from toposcope.stages.candidates import find_candidates
from toposcope.stages.changes import write_changes
from toposcope.stages.collection.documents import Collection, stored_collection
from toposcope.stages.collection.incoming import Incoming, read_incoming
from toposcope.stages.collection.updating import update_collection
from toposcope.stages.maps import write_exports
from toposcope.stages.metadata import with_given_ids
from toposcope.stages.planning import make_plan
from toposcope.stages.publishing import (
    Outcome,
    copy_corrections,
    last_outcome,
    outcome_of,
    record_run,
    write_rejects,
)
from toposcope.stages.sampling.nightly import sample
from toposcope.stages.selection import select_documents
from toposcope.stages.starting import Corpus, Job, start_job
from toposcope.stages.tables import write_geography
from toposcope.stages.words import write_words
from toposcope.store.plan import Plan
from toposcope.store.summary import Summary


def run(
    corpus: Corpus | str | Path,
    out: str | Path,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Add a corpus to a collection, and publish its tables and maps if anything has changed.

    Parameters
    ----------
    corpus : str, Path, sequence of those, or pyspark.sql.DataFrame
        Files, folders, globs or URIs, or a DataFrame with `doc_id` and `text`.
    out : str or Path
        The collection's folder or URI. The first run creates it.
    settings : Settings, optional
        From `toposcope.load_settings`. Keys that are not given stay as in the last run.
    progress : Progress, optional
        Reports the stages. By default nothing is printed.

    Returns
    -------
    Summary
        Its `run` is the published run, and `published` says whether this call wrote it.

    Raises
    ------
    InputError
        If the corpus, a setting or a file that a setting names cannot be used.
    ToposcopeError
        If the run fails or another is writing to `out`. The published run stays as it was.

    Notes
    -----
    A Spark session that is running is used, and left as it was.

    Examples
    --------
    >>> summary = run("examples/corpus", "out/demo")  # doctest: +SKIP
    >>> len(summary.run.table("documents"))  # doctest: +SKIP
    6
    """
    corpus = [corpus] if isinstance(corpus, str | Path) else corpus
    progress = progress or Progress(quiet=True)
    with start_job(corpus, out, settings or Settings()) as job:
        draft = job.draft
        for note in job.gazetteers.notes:
            progress.say(note)
        with progress.stage("read"):
            stored = stored_collection(job.spark, draft)
            incoming = read_incoming(job, corpus, stored)
            plan = make_plan(job, stored, incoming)
        with progress.stage("tag"):
            collection = update_collection(job, plan, stored, incoming)
        if plan.sampling == "none":
            outcome = last_outcome(draft)
        else:
            outcome = _model(job, plan, incoming, collection, progress)
        record = record_run(job, plan, incoming, collection, outcome)
        if not plan.causes:
            return Summary(draft.keep_previous(record.state), record.findings)
        with progress.stage("maps"):
            write_rejects(draft, incoming)
            write_changes(job, plan, incoming, outcome.mentions)
            copy_corrections(job)
            if plan.sampling == "none":
                draft.copy_tables()
            write_exports(draft.preview(record.manifest), draft.folder)
        return Summary(
            draft.publish({**record.manifest, "seconds": progress.seconds}, record.state)
        )


def _model(
    job: Job, plan: Plan, incoming: Incoming, collection: Collection, progress: Progress
) -> Outcome:
    """Find each name's candidates, fit the model, and write its tables."""
    with progress.stage("join"):
        selection = select_documents(job, plan, incoming, collection)
        tagged, copied, settings = selection.tagged, selection.copied, job.settings.model
        candidates = job.draft.cache.value(
            "join",
            key_of(plan.names_version, settings.kind, settings.home),
            lambda: find_candidates(tagged, incoming.gazetteers, settings, copied),
        )
    with progress.stage("sample"):
        model = sample(job, plan, selection, candidates, progress.update)
    with progress.stage("tables"):
        documents = with_given_ids(tagged, incoming.index.entries, incoming.index.id_columns)
        tables = write_geography(job.draft, documents, plan.inputs.metadata, model, copied)
    with progress.stage("words"):
        write_words(job.draft, tagged, tables.places, model, copied)
    return outcome_of(plan, incoming, collection, model, tables)
