"""The main job, stage by stage. `Night` knows what the last run left, and what has changed."""

from pathlib import Path

from toposcope.core.progress import Progress
from toposcope.settings import Settings
from toposcope.stages.candidates import amend_toponyms, find_candidates
from toposcope.stages.maps import write_exports
from toposcope.stages.sampling.distributed import fit_model
from toposcope.stages.tables import write_geography
from toposcope.stages.tagging import tag_documents
from toposcope.stages.words import write_words
from toposcope.store.intake import Corpus
from toposcope.store.nights import new_night
from toposcope.store.summary import Summary


def run(
    corpus: Corpus | str | Path,
    out: str | Path,
    settings: Settings | None = None,
    progress: Progress | None = None,
) -> Summary:
    """Add a corpus to the collection in `out`, and publish the tables if anything has changed.

    The corpus is files, folders, globs or URIs, or a DataFrame with `doc_id` and `text`.
    A Spark session that is running is used, and left as it was.
    """
    corpus = [corpus] if isinstance(corpus, str | Path) else corpus
    settings, progress = settings or Settings(), progress or Progress(quiet=True)
    with new_night(corpus, out, settings) as night:
        settings = night.settings
        with progress.stage("read"):
            night.read(corpus)
        with progress.stage("tag"):
            night.grow(lambda new: tag_documents(new, settings.tagging))
        if not night.causes:
            return night.withdraw()
        if night.needs_model:
            with progress.stage("join"):
                sources = night.gazetteers
                scope = night.choose(lambda rows: amend_toponyms(rows, sources, settings.tagging))
                tagged, size, standing = scope.tagged, scope.text_bytes, scope.standing
                found = night.join(
                    lambda: find_candidates(tagged, sources, settings.model, standing)
                )
            with progress.stage("sample"):
                outset = night.outset()
                model = fit_model(tagged, size, found, settings.model, progress.update, outset)
            with progress.stage("tables"):
                mentions, places = write_geography(night.draft, tagged, scope.metadata, model)
                night.remember(model, mentions, places)
            with progress.stage("words"):
                night.keep_tally(
                    write_words(night.draft, tagged, places, model, night.standing_tally())
                )
        with progress.stage("maps"):
            write_exports(night.preview(), night.draft.folder)
        return night.publish(progress.seconds)
