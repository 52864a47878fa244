"""`--tagger spacy`: any spaCy pipeline with an entity recogniser."""

from functools import cache
from typing import Any

from toposcope.core.errors import InputError
from toposcope.languages import by_language
from toposcope.tagging.entities import pieces, toponyms_among
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.toponyms import Found

MODELS = by_language("models.spacy")
_LONGEST_PIECE = 20_000  # spaCy refuses a million characters, and needs 1 GB for 100,000.
_UNUSED = ["tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer"]


def tag(text: str, language: str, settings: TaggingSettings) -> Found:
    pipeline = load(settings.ner_model or MODELS[language])
    entities = [
        (offset + entity.start_char, offset + entity.end_char, entity.label_)
        for offset, piece in pieces(text, _LONGEST_PIECE)
        for entity in pipeline(piece).ents
    ]
    return toponyms_among(text, entities)


@cache
def load(model: str) -> Any:
    import spacy

    try:
        pipeline = spacy.load(model, exclude=_UNUSED)
    except OSError as error:
        raise InputError(
            f"spaCy has no model {model}: run python -m spacy download {model}, "
            "or set tagging.ner_model to another name or a folder"
        ) from error
    if "tok2vec" in pipeline.pipe_names and not pipeline.get_pipe("tok2vec").listening_components:
        pipeline.disable_pipe("tok2vec")
    return pipeline
