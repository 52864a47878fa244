"""Tagging a batch of documents, with no Spark."""

import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import pyarrow as pa

from toposcope.core.errors import InputError
from toposcope.gazetteer import embedded
from toposcope.languages import language_code
from toposcope.tagging import builtin, spacy, transformer
from toposcope.tagging.builtin import network
from toposcope.tagging.detection import detect_languages
from toposcope.tagging.entities import require_extra
from toposcope.tagging.given import beside, given_spans
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.tokens import Tokens, tokenize
from toposcope.tagging.toponyms import TAGGED, Spans, found_in, spans_of, toponym_lists

# Each has `MODELS`, its default model by language, `load(model)` and `tag(text, language, ...)`.
OPTIONAL = {"spacy": spacy, "transformer": transformer}

_REVISION = 4  # Goes up with every change to the code that changes spans.
_LIBRARIES = {"spacy": "spacy", "transformer": "transformers", "sparknlp": "spark-nlp"}


def tagger_version(settings: TaggingSettings) -> str:
    """Changes whenever the same document could get other toponyms."""
    parts = [str(_REVISION), _data_digest(), str(settings)]
    if settings.tagger in _LIBRARIES:
        models = spacy.MODELS.values() if settings.tagger == "spacy" else ()
        packages = (
            _LIBRARIES[settings.tagger],
            *([settings.ner_model] if settings.ner_model else models),
        )
        parts += map(_installed_version, packages)
    if settings.ner_model and Path(settings.ner_model).is_dir():
        files = sorted(file for file in Path(settings.ner_model).rglob("*") if file.is_file())
        parts.append(_digest(files))
    return " ".join(parts)


def tag_batch(documents: pa.RecordBatch, settings: TaggingSettings) -> pa.RecordBatch:
    """`DOCUMENT` rows as `TAGGED` rows."""
    texts = documents["text"].to_pylist()
    tokens = tokenize(texts)
    languages = languages_of(documents, tokens, settings)
    if settings.tagger == "builtin":
        spans = builtin.tag(tokens, languages)
    elif settings.tagger == "given":
        found = given_spans(texts, documents["given"])
        if settings.tag_rest:
            found = list(map(beside, found, found_in(builtin.tag(tokens, languages)), strict=True))
        spans = spans_of(found)
    else:
        spans = _tag_with_extra(texts, languages, settings)
    columns = [*documents.columns, languages, toponym_lists(texts, spans)]
    return pa.record_batch(columns, schema=TAGGED)


def languages_of(documents: pa.RecordBatch, tokens: Tokens, settings: TaggingSettings) -> list[str]:
    """Each document's `lang`, or else the setting, or else the language that it seems to be in."""
    written = documents["lang"].to_pylist()
    codes = {lang: language_code(lang) or language_code(settings.language) for lang in set(written)}
    stated = [codes[lang] for lang in written]
    if all(stated):
        return stated
    return [own or found for own, found in zip(stated, detect_languages(tokens), strict=True)]


def _tag_with_extra(
    texts: Sequence[str], languages: Sequence[str], settings: TaggingSettings
) -> Spans:
    """The built-in tagger takes the languages for which there is no model."""
    if settings.tagger not in OPTIONAL:
        raise InputError(f"the tagger {settings.tagger} runs only in a Spark job")
    require_extra(settings.tagger)
    tagger = OPTIONAL[settings.tagger]
    return spans_of(
        [
            tagger.tag(text, language, settings)
            if settings.ner_model or language in tagger.MODELS
            else found_in(builtin.tag(tokenize([text]), [language]))[0]
            for text, language in zip(texts, languages, strict=True)
        ]
    )


@cache
def _data_digest() -> str:
    gazetteer = [embedded.DATA / f"{name}.parquet" for name in ("entries", "names")]
    return _digest([network.FILE, *map(network.FILES.__getitem__, network.LANGUAGES), *gazetteer])


def _digest(files: Sequence[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()[:16]


def _installed_version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError, ValueError:
        return "-"
