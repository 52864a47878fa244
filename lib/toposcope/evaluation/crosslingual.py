"""The paper's cross-lingual experiment: locate the same places' articles in each language."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as f
from scipy.spatial import KDTree

from toposcope.core.arrays import Floats, Indices
from toposcope.core.errors import InputError
from toposcope.core.progress import Progress
from toposcope.corpus.files import list_files
from toposcope.corpus.settings import CorpusSettings
from toposcope.evaluation.scores import align
from toposcope.resolver.answers import RIGHT_KM
from toposcope.settings import Settings
from toposcope.spark.session import spark_session
from toposcope.sphere import EARTH_RADIUS_KM, unit_vectors
from toposcope.stages.reading import documents_of, read_corpus, rejects_of
from toposcope.stages.tagging import spark_properties
from toposcope.store.summary import Summary

type Job = Callable[[list[str], str, Settings, Progress], Summary]


def compare_languages(
    dumps: Sequence[str],
    out: str,
    within_km: float,
    settings: Settings,
    progress: Progress,
    run: Job,
) -> dict[str, Any]:
    """The error in each language. `run` is the main job, and publishes each in `out`/LANGUAGE."""
    with spark_session(settings.spark, spark_properties(settings.tagging)) as spark:
        with progress.stage("match"):
            reading = replace(settings.corpus, only_geotagged=True)
            read = read_corpus(spark, list_files(dumps), reading).persist()
            articles, rejects = (
                _geotagged(documents_of(read).dropDuplicates(["doc_id"])),
                rejects_of(read),
            )
            geotags = articles.drop("text", "title").toArrow().to_pandas().sort_values("doc_id")
            report: dict[str, Any] = {"rejects": rejects.count(), "within_km": within_km}
            matched = same_locations(dict(list(geotags.groupby("lang"))), within_km)
            for language, gold in matched.items():
                chosen = spark.createDataFrame(gold[["doc_id"]])
                rows = articles.join(chosen, "doc_id", "left_semi")
                rows.write.parquet(f"{out}/matched-articles/{language}", mode="overwrite")
            read.unpersist()
        own = replace(settings, corpus=CorpusSettings(), store=replace(settings.store, sync=True))
        report["languages"] = {}
        for language, gold in matched.items():
            corpus = f"{out}/matched-articles/{language}"
            located = run([corpus], f"{out}/{language}", own, progress).run.table("documents")
            counts = {"geotagged": int((geotags["lang"] == language).sum()), "matched": len(gold)}
            report["languages"][language] = counts | _errors(gold, located)
    return report


def same_locations(geotags: Mapping[str, pd.DataFrame], km: float) -> dict[str, pd.DataFrame]:
    """The articles about the locations that all the languages have, in the same order for each.

    Any two articles about one location are each other's nearest, and at most `km` apart.
    """
    if len(geotags) < 2:
        found = f"only in {', '.join(geotags)}" if geotags else "in none"
        raise InputError(
            f"geotagged articles are needed in two languages or more; they are {found}"
        )
    points = [unit_vectors(rows["lat"], rows["lon"]) for rows in geotags.values()]
    trees = [KDTree(own) for own in points]

    def nearest(language: int, articles: Indices, other: int) -> tuple[Floats, Indices]:
        return trees[other].query(points[language][articles])

    first = np.arange(len(points[0]))
    chosen = [first, *(nearest(0, first, other)[1] for other in range(1, len(points)))]
    agreed = np.ones(len(first), bool)
    for one, other in combinations(range(len(points)), 2):
        chord, forth = nearest(one, chosen[one], other)
        back = nearest(other, chosen[other], one)[1]
        agreed &= (forth == chosen[other]) & (back == chosen[one]) & (chord * EARTH_RADIUS_KM <= km)
    if not agreed.any():
        raise InputError(
            f"no location has an article within {km} km in all of {', '.join(geotags)}"
        )
    return {
        language: rows.iloc[positions[agreed]]
        for (language, rows), positions in zip(geotags.items(), chosen, strict=True)
    }


def _geotagged(documents: DataFrame) -> DataFrame:
    values = f.map_from_arrays(f.col("metadata.name"), f.col("metadata.value"))
    point = [f.try_element_at(values, f.lit(a)).try_cast("double").alias(a) for a in ("lat", "lon")]
    rows = documents.select("doc_id", "title", "text", "lang", *point).dropna(subset=["lat", "lon"])
    return rows.where(f.col("lang").rlike("^[a-z]+$"))  # It becomes a folder's name.


def _errors(gold: pd.DataFrame, located: pd.DataFrame) -> dict[str, float]:
    """An article that got no location counts as the worst error possible."""
    rows = align(gold, located[["doc_id", "lat", "lon"]], ["doc_id"])
    return {
        "located": int(rows["lat"].notna().sum()),
        "median_error_km": float(rows["error_km"].median()),
        "mean_error_km": float(rows["error_km"].mean()),
        "accuracy_161km": float((rows["error_km"] <= RIGHT_KM).mean()),
    }
