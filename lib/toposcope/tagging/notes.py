"""Telling the user which documents a tagger could not do well."""

from collections.abc import Mapping

from toposcope.languages import UNDETERMINED, by_language
from toposcope.tagging.builtin.network import LANGUAGES
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import OPTIONAL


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
            "by the gazetteer's names alone, which misses many: the built-in tagger knows "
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
