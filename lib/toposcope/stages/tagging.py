"""The tagging stage on Spark."""

from collections.abc import Mapping

from pyspark.sql import DataFrame

from toposcope.languages import LANGUAGES, UNDETERMINED, by_language, language_code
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


def tagging_notes(languages: Mapping[str, int], settings: TaggingSettings) -> list[str]:
    """What the user should know, given how many documents were tagged in each language."""
    if settings.ner_model and settings.tagger not in ("builtin", "given"):
        return []
    if settings.tagger == "given" and not settings.tag_rest:
        return []
    if settings.tagger == "sparknlp":
        return _note(languages, set(languages) - {"en"}, "with a model for English")
    tagger = OPTIONAL.get(settings.tagger)
    modelless = set(languages) & set(LANGUAGES) - set(tagger.MODELS if tagger else LANGUAGES)
    return [
        *_note(languages, modelless, "by the built-in tagger, as tagging.ner_model is not set"),
        *_note(
            languages,
            set(languages) - set(LANGUAGES),
            "by the gazetteer's names alone: the built-in tagger knows "
            + ", ".join(by_language("name")[code] for code in LANGUAGES),
        ),
    ]


def _note(languages: Mapping[str, int], chosen: set[str], how: str) -> list[str]:
    if not chosen:
        return []
    count = sum(languages[code] for code in chosen)
    names = ", ".join("an unknown language" if c == UNDETERMINED else c for c in sorted(chosen))
    documents = (
        f"1 document in {names} was" if count == 1 else f"{count:,} documents in {names} were"
    )
    return [f"{documents} tagged {how}"]
