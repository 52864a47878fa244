"""A corpus as passages of tokens, in which each chosen city is a word of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from toposcope.core.arrays import Hashes, Indices, Mask
from toposcope.core.ragged import bounds_by_owner, ranges
from toposcope.files.locations import Location
from toposcope.gazetteer.keys import name_of
from toposcope.spark.arrow import map_batches, spark_schema
from toposcope.spark.parquet import load_frame
from toposcope.store.reading import Run
from toposcope.tagging.tokens import Shape, tokenize, word_hashes
from toposcope.tagging.vocabulary import stop_hashes

PASSAGE = pa.schema(
    [
        ("doc_id", pa.string()),
        ("start_char", pa.int32()),
        ("tokens", pa.list_(pa.int64())),
        ("is_toponym", pa.list_(pa.bool_())),
    ]
)
_FEWEST_USES, _MOST_WORDS = 5, 100_000


@dataclass(frozen=True)
class Text:
    """A token is a city's number or else a word's hash. `vocabulary` is sorted."""

    passages: DataFrame
    vocabulary: Hashes
    tokens: int
    cities: int

    @property
    def city_words(self) -> Indices:
        """Where the cities are in the vocabulary."""
        return np.searchsorted(self.vocabulary, np.arange(self.cities))


def read_table(spark: SparkSession, corpus: Run, name: str, *columns: str) -> DataFrame:
    stored = corpus.dataset(name).schema
    schema = spark_schema(pa.schema([stored.field(column) for column in columns or stored.names]))
    return load_frame(spark, Location.of(corpus.path(name)), schema)


def read_text(spark: SparkSession, corpus: Run, place_ids: Sequence[int]) -> Text:
    """The passages, without stop words, numbers and signs. They stay cached."""
    documents = read_table(spark, corpus, "documents", "doc_id", "text", "lang")
    # Parisian is not a mention of Paris as a word, but it is still held out as a toponym.
    place = f.coalesce(f.when(~f.col("demonym"), f.col("place_id")), f.lit(0)).alias("place_id")
    for name, item in (
        ("mentions", f.struct("start_char", "end_char", place)),
        ("passages", f.col("start_char")),
    ):
        listed = f.sort_array(f.collect_list(item)).alias(name)
        rows = read_table(spark, corpus, name).groupBy("doc_id").agg(listed)
        documents = documents.join(rows, "doc_id", "left")
    numbers = {place_id: number for number, place_id in enumerate(place_ids)}
    passages = map_batches(documents, partial(passages_of, numbers), PASSAGE).cache()

    uses = passages.select(f.explode("tokens").alias("token")).groupBy("token").count()
    common = uses.where(f.col("count") >= _FEWEST_USES).orderBy(f.desc("count"), "token")
    words = common.limit(_MOST_WORDS).toArrow()
    vocabulary = np.union1d(words["token"].to_numpy(), np.arange(len(place_ids)))
    return Text(passages, vocabulary, int(words["count"].to_numpy().sum()), len(place_ids))


def passages_of(numbers: dict[int, int], documents: pa.RecordBatch) -> Iterator[pa.Table]:
    for document in documents.to_pylist():
        starts, token, is_toponym = _tokens(document, numbers)
        cuts = np.array(document["passages"] or [0], np.int32)
        passage = np.maximum(np.searchsorted(cuts, starts, "right") - 1, 0)
        bounds = bounds_by_owner(passage, len(cuts)).astype(np.int32)
        lists = [pa.ListArray.from_arrays(bounds, values) for values in (token, is_toponym)]
        yield pa.table([[document["doc_id"]] * len(cuts), cuts, *lists], schema=PASSAGE)


def _tokens(document: dict[str, Any], numbers: dict[int, int]) -> tuple[Indices, Indices, Mask]:
    """Each token's offset and value, and whether it is a toponym. A mention is one token."""
    text, mentions = document["text"], document["mentions"] or []
    tokens = tokenize([text])
    starts, ends = (
        np.array([m[side] for m in mentions], int) for side in ("start_char", "end_char")
    )
    is_word = (tokens.shape <= Shape.UPPER) & ~np.isin(tokens.hash, stop_hashes(document["lang"]))
    first = np.searchsorted(tokens.end, starts, "right")
    is_word[ranges(first, np.maximum(np.searchsorted(tokens.start, ends) - first, 0))] = False

    names = word_hashes([name_of(text[m["start_char"] : m["end_char"]]) for m in mentions])
    city = np.array([numbers.get(mention["place_id"], -1) for mention in mentions], np.int64)
    named = np.where(city >= 0, city, names.view(np.int64))
    offsets = np.append(tokens.start[is_word], starts)
    order = np.argsort(offsets, kind="stable")
    values = np.append(tokens.hash[is_word].view(np.int64), named)
    return offsets[order], values[order], order >= is_word.sum()
