"""Tagging a batch of documents, with no Spark."""

import pyarrow as pa

from toposcope.errors import InputError
from toposcope.tagging import builtin
from toposcope.tagging.languages import detect_languages
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.tokens import tokenize
from toposcope.tagging.toponyms import TAGGED, Found


def tagger_version(settings: TaggingSettings) -> str:
    """Changes whenever the same document could get other toponyms."""
    return f"1 {settings}"


def tag_batch(documents: pa.RecordBatch, settings: TaggingSettings) -> pa.RecordBatch:
    """`DOCUMENT` rows as `TAGGED` rows."""
    texts = documents["text"].to_pylist()
    stated = zip(documents["lang"].to_pylist(), detect_languages(tokenize(texts)), strict=True)
    languages = [lang or settings.language or detected for lang, detected in stated]
    if settings.tagger == "builtin":
        found = builtin.tag(texts, languages)
    elif settings.tagger == "given":
        given = documents["given"].to_pylist()
        found = [[(span["start"], span["end"], False) for span in spans or ()] for spans in given]
        if settings.tag_rest:
            found = list(map(_beside, found, builtin.tag(texts, languages)))
    else:
        raise InputError(f"the tagger {settings.tagger} is not available")
    toponyms = [
        [(start, end, text[start:end], demonym) for start, end, demonym in spans]
        for text, spans in zip(texts, found, strict=True)
    ]
    return pa.record_batch([*documents.columns, languages, toponyms], schema=TAGGED)


def _beside(given: Found, tagged: Found) -> Found:
    """The given spans, and the tagged ones that touch none of them."""
    taken = {at for start, end, _ in given for at in range(start, end)}
    return sorted(given + [span for span in tagged if taken.isdisjoint(range(*span[:2]))])
