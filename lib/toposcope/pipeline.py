"""The main job, stage by stage."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from pyspark.sql import functions as f

from toposcope.corpus.files import list_files
from toposcope.corpus.reading import documents_of, read_corpus, rejects_of
from toposcope.errors import InputError
from toposcope.export.stage import write_exports
from toposcope.gazetteer.sources import open_gazetteers
from toposcope.model.distributed import fit_model
from toposcope.model.stage import find_candidates
from toposcope.progress import Progress
from toposcope.settings import Settings
from toposcope.spark.session import spark_session
from toposcope.store.results import write_geography
from toposcope.store.runs import new_run
from toposcope.summary import Summary
from toposcope.tagging.stage import spark_properties, tag_documents
from toposcope.words.stage import write_words


def run(corpus: Sequence[str], out: str | Path, settings: Settings, progress: Progress) -> Summary:
    """Put a corpus on the map, and publish the tables in `out`."""
    files, gazetteers = list_files(corpus), open_gazetteers(settings.gazetteer)
    with (
        new_run(out) as draft,
        spark_session(settings.spark, spark_properties(settings.tagging)) as spark,
    ):
        with progress.stage("read"):
            read = draft.keep("read", read_corpus(spark, files, settings.corpus))
            documents, rejects = documents_of(read), draft.write("rejects", rejects_of(read))
            count, size = documents.agg(f.count("*"), f.sum(f.octet_length("text"))).collect()[0]
            if not count:
                reasons = "".join(f"\n  {source}: {why}" for source, why in rejects.take(5))
                raise InputError(f"nothing in the corpus could be read{reasons}")
        with progress.stage("tag"):
            tagged = draft.keep("tagged", tag_documents(documents, settings.tagging))
        with progress.stage("join"):
            candidates = find_candidates(tagged, gazetteers, settings.model)
        with progress.stage("sample"):
            model = fit_model(tagged, size, candidates, settings.model, progress.update)
        with progress.stage("tables"):
            mentions, places = write_geography(draft, tagged, model)
        with progress.stage("words"):
            write_words(draft, tagged, mentions, places, model)
        counts = {"documents": count, "rejects": rejects.count(), "mentions": mentions.count()}
        manifest = {
            "settings": asdict(settings),
            "seed": settings.model.seed,
            "shards": model.shards,
            "counts": counts | {"places": len(places)},
            "top_places": [(row["name"], row["mentions"]) for row in places[:8].to_pylist()],
            "seconds": progress.seconds,
        }
        with progress.stage("maps"):
            write_exports(draft.preview(manifest), draft.folder)
        return Summary(draft.publish(manifest))
