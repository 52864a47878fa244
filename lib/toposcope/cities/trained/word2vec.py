"""Skip-gram vectors, from Spark's own word2vec."""

import numpy as np
from pyspark.ml.feature import Word2Vec
from pyspark.sql import functions as f

from toposcope.cities.settings import VectorSettings
from toposcope.cities.trained.text import Text
from toposcope.core.arrays import Floats

# This arithmetic is the JVM's, so it needs the optimising compiler that a local session turns off.
JVM_PROPERTIES = {"spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=4"}


def word2vec_vectors(text: Text, settings: VectorSettings, seed: int) -> Floats:
    """Each city's vector. It is NaN for a city that word2vec did not keep."""
    order = f.xxhash64("doc_id", "start_char", f.lit(seed))
    # One order for the passages, which mixes the books and does not depend on the partitioning.
    mixed = text.passages.repartition(1).sortWithinPartitions(order)
    model = Word2Vec(
        vectorSize=settings.dimensions,
        windowSize=settings.window,
        minCount=min(settings.min_mentions, 5),
        maxIter=settings.epochs,
        numPartitions=settings.partitions,
        seed=seed,
        inputCol="words",
    ).fit(mixed.select(f.col("tokens").cast("array<string>").alias("words")))
    is_city = f.col("word").cast("long").between(0, text.cities - 1)
    vectors = np.full((text.cities, settings.dimensions), np.nan)
    for word, vector in model.getVectors().where(is_city).collect():
        vectors[int(word)] = vector.toArray()
    return vectors
