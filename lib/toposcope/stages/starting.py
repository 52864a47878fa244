"""Starting a run: the lock, the remembered settings, the gazetteers and Spark."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from typing import Any

from pyspark.sql import DataFrame, SparkSession

from toposcope.core.digests import code_version
from toposcope.core.errors import InputError
from toposcope.corpus.files import require_present
from toposcope.files.locations import Location
from toposcope.gazetteer.sources import Gazetteers, open_gazetteers
from toposcope.settings import Settings, chosen_values, load_settings, non_defaults, values_of
from toposcope.spark.session import spark_session
from toposcope.stages.tagging import spark_properties
from toposcope.store.remembered import Recalled, lasting, recall_settings
from toposcope.store.runs import Draft, new_run

Corpus = Sequence[str | Path] | DataFrame

JOB = "run"


@dataclass(frozen=True)
class Job:
    """What a run works with. `settings` include the `recalled` ones of earlier runs."""

    spark: SparkSession
    draft: Draft
    settings: Settings
    recalled: Recalled
    gazetteers: Gazetteers


@contextmanager
def start_job(corpus: Corpus, out: str | Path, given: Settings) -> Iterator[Job]:
    """Lock the collection and start Spark. On leaving, an unpublished draft is deleted."""
    own = corpus.sparkSession if isinstance(corpus, DataFrame) else None
    if not isinstance(corpus, DataFrame):
        require_present(corpus)
        if not corpus and (given.store.sync or not given.store.fresh):
            raise InputError("name a CORPUS; only --fresh, without --sync, can do without one")
    Thread(target=code_version, daemon=True).start()  # It is ready once the JVM has started.
    with ExitStack() as stack:

        def start_spark(settings: Settings) -> SparkSession:
            needed = spark_properties(settings.tagging)
            return stack.enter_context(spark_session(settings.spark, needed, own))

        # A local lock refuses a second run at once. A remote one is reached through Spark.
        spark = None if Location.of(out).is_local else start_spark(given)
        draft = stack.enter_context(new_run(out, given.store, JOB))
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        state = {"settings": _released_settings(draft), **draft.state}
        recalled = recall_settings(chosen_values(given), state, scratch)
        settings = load_settings(None, recalled.values)
        gazetteers = open_gazetteers(settings.gazetteer)
        spark = spark or start_spark(settings)
        with draft.cleanup:
            yield Job(spark, draft, settings, recalled, gazetteers)


def _released_settings(draft: Draft) -> dict[str, Any]:
    """Version 0.1.0 kept its settings only in the manifest, and its corrections apart."""
    if not draft.previous or "settings" in draft.state:
        return {}
    sections = draft.previous.manifest["settings"]
    values = {f"{name}.{k}": v for name, section in sections.items() for k, v in section.items()}
    values["gazetteer.corrections"] = draft.state["corrections"].get("path", "")
    known = values_of(Settings())
    return lasting(non_defaults({key: value for key, value in values.items() if key in known}))
