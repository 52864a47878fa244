"""Training the kind of vector that was asked for."""

from collections.abc import Sequence
from dataclasses import replace

from pyspark.sql import SparkSession

from toposcope.cities.city import OTHER_CITIES, City, Listed, kept, left_out, require_enough
from toposcope.cities.settings import VectorSettings
from toposcope.cities.trained.lsa import lsa_vectors
from toposcope.cities.trained.regions import region_vectors
from toposcope.cities.trained.text import read_table, read_text
from toposcope.cities.trained.word2vec import word2vec_vectors
from toposcope.core.arrays import Floats
from toposcope.store.reading import Run


def train_vectors(
    spark: SparkSession, corpus: Run, listed: Sequence[Listed], settings: VectorSettings, seed: int
) -> tuple[list[Listed], dict[int, Floats]]:
    """The list with its vectors, and any vectors from shuffled text, by place."""
    ids = [city.place_id for city in kept(listed)]
    require_enough(len(ids), left_out(listed), "cities", OTHER_CITIES)
    text, baseline = read_text(spark, corpus, ids), {}
    try:
        if settings.trained == "lsa":
            vectors = lsa_vectors(text, settings.dimensions, seed)
        elif settings.trained == "word2vec":
            vectors = word2vec_vectors(text, settings, seed)
        else:
            shares = read_table(spark, corpus, "passage_regions")
            vectors, noise = region_vectors(text, shares, settings.window, seed)
            baseline = dict(zip(ids, noise, strict=True))
    finally:
        text.passages.unpersist()
    own = dict(zip(ids, vectors, strict=True))
    trained = [replace(e, vector=own[e.place_id]) if isinstance(e, City) else e for e in listed]
    return trained, baseline
