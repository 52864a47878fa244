"""The evaluation job: the main job's stages on gold data, beside the simple baselines."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.core.progress import Progress
from toposcope.core.ragged import best_of
from toposcope.evaluation.gold import SPAN, read_gold
from toposcope.evaluation.misses import check_writable, list_misses, write_misses
from toposcope.evaluation.scores import OURS, score
from toposcope.gazetteer.keys import name_of
from toposcope.gazetteer.sources import Gazetteers, open_gazetteers
from toposcope.resolver.candidates import Candidates
from toposcope.sampler.settings import ModelSettings
from toposcope.schema.geography import DOCUMENT_LOCATIONS, MENTIONS
from toposcope.settings import Settings
from toposcope.spark.arrow import to_frame
from toposcope.spark.session import spark_session
from toposcope.stages.candidates import amend_toponyms, find_candidates
from toposcope.stages.sampling.distributed import Model, fit_model
from toposcope.stages.tagging import spark_properties, tag_documents


def evaluate(
    arguments: Sequence[str], settings: Settings, progress: Progress, errors: Path | None = None
) -> dict[str, Any]:
    """The scores of a run on gold data. Nothing is stored but the list of `errors`, if asked."""
    gold, gazetteers = read_gold(arguments, settings.corpus), open_gazetteers(settings.gazetteer)
    for note in gazetteers.notes:
        progress.say(note)
    if errors:
        check_writable(errors)
    own = settings.model
    paper = ModelSettings("paper", own.seed, own.shards, passage_words=own.passage_words)
    with spark_session(settings.spark, spark_properties(settings.tagging)) as spark:
        with progress.stage("tag"):
            documents = to_frame(spark, gold.documents)
            tagged = tag_documents(documents, settings.tagging)
            tagged = amend_toponyms(tagged, gazetteers, settings.tagging).persist()
            size = tagged.agg(f.sum(f.octet_length("text"))).collect()[0][0]
        with progress.stage(f"{own.kind} model"):
            model = _fit(tagged, size, gazetteers, own, progress)
            mentions, locations = (
                _rows(model, table.name) for table in (MENTIONS, DOCUMENT_LOCATIONS)
            )
        with progress.stage("baselines"):
            published = (
                model if own.kind == "paper" else _fit(tagged, size, gazetteers, paper, progress)
            )
            answers = {OURS: mentions, "paper": _rows(published, MENTIONS.name)}
            answers |= _guesses(mentions, published.problem.candidates, own.seed)
        tagged.unpersist()
    if errors:
        write_misses(list_misses(gold, mentions), errors)
    return score(gold, answers, locations, own.seed)


def _fit(
    tagged: DataFrame,
    size: int,
    gazetteers: Gazetteers,
    settings: ModelSettings,
    progress: Progress,
) -> Model:
    candidates = find_candidates(tagged, gazetteers, settings)
    return fit_model(tagged, size, candidates, settings, progress.update)


def _rows(model: Model, table: str) -> pd.DataFrame:
    return model.tables[table].toArrow().to_pandas()


def _guesses(mentions: pd.DataFrame, candidates: Candidates, seed: int) -> dict[str, pd.DataFrame]:
    """The most populous candidate for each mention, and a random one."""
    spans = mentions.sort_values(SPAN, ignore_index=True)
    name = pd.Index(candidates.names.to_pylist(), dtype=object).get_indexer(
        spans["text"].map(name_of)
    )
    largest = best_of(candidates.bounds, candidates.table["population"].to_numpy())
    first, count = np.append(candidates.bounds[:-1], -1), np.append(np.diff(candidates.bounds), 1)
    chosen = {
        "population": np.append(largest, -1)[name],
        "random": first[name] + np.random.default_rng(seed).integers(count[name]),
    }
    return {
        system: spans[SPAN].join(
            candidates.take(rows).select(["place_id", "lat", "lon"]).to_pandas()
        )
        for system, rows in chosen.items()
    }
