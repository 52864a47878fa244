"""The tagging stage on Spark."""

from pyspark.sql import DataFrame

from toposcope.languages import language_code
from toposcope.spark.arrow import map_batches
from toposcope.stages import sparknlp
from toposcope.tagging.entities import require_extra
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import OPTIONAL, tag_batch
from toposcope.tagging.toponyms import TAGGED


def tag_documents(documents: DataFrame, settings: TaggingSettings) -> DataFrame:
    """`DOCUMENT` rows as `TAGGED` rows."""
    require_extra(settings.tagger)
    if settings.tagger == "sparknlp":
        return sparknlp.tag_documents(documents, settings)
    if tagger := OPTIONAL.get(settings.tagger):
        # A missing model is reported here, plainly, and a download happens once.
        model = settings.ner_model or tagger.MODELS.get(language_code(settings.language))
        if model or settings.tagger == "transformer":
            tagger.load(model or tagger.MODELS["en"])
    return map_batches(documents, lambda batch: [tag_batch(batch, settings)], TAGGED)


def spark_properties(settings: TaggingSettings) -> dict[str, str]:
    """What the tagger needs of a Spark session that has yet to start."""
    require_extra(settings.tagger)
    if settings.tagger != "sparknlp":
        return {}
    return {
        "spark.jars.packages": sparknlp.package(),
        "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
        "spark.kryoserializer.buffer.max": "2000M",
        "spark.jsl.settings.onnx.intraOpNumThreads": "1",  # Each core has a task of its own.
    }
