"""The tagging stage on Spark."""

from collections.abc import Mapping

from pyspark.sql import DataFrame

from toposcope.spark.arrow import map_batches
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch
from toposcope.tagging.toponyms import TAGGED


def tag_documents(documents: DataFrame, settings: TaggingSettings) -> DataFrame:
    """`DOCUMENT` rows as `TAGGED` rows."""
    return map_batches(documents, lambda batch: [tag_batch(batch, settings)], TAGGED)


def spark_properties(settings: TaggingSettings) -> dict[str, str]:
    """What the tagger needs of a Spark session that has yet to start."""
    return {}


def tagging_notes(languages: Mapping[str, int], settings: TaggingSettings) -> list[str]:
    """What the user should know, given how many documents were tagged in each language."""
    return []
