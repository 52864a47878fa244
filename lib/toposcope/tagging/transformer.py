"""`--tagger transformer`: any Hugging Face token-classification model."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from toposcope.core.errors import InputError
from toposcope.languages import UNDETERMINED, by_language, stop_words
from toposcope.tagging.builtin.roles import Role, listed_forms, roles_of
from toposcope.tagging.builtin.words import Gap, words_of
from toposcope.tagging.entities import PLACE_LABELS, Entity, pieces, toponyms_among
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.tokens import tokenize
from toposcope.tagging.toponyms import Found

MODELS = by_language("models.transformer")
_CONTEXT = 5  # Words on either side of a window's capitalised run.
_LONGEST_PIECE = 600


def tag(text: str, language: str, settings: TaggingSettings) -> Found:
    model = load(settings.ner_model or MODELS[language])
    # The cascade goes by capitals, which some scripts and some texts lack.
    if settings.cascade and text != text.lower() and language != UNDETERMINED:
        return toponyms_among(text, _cascade(model, text, language))
    return toponyms_among(
        text, (e for own in _read(model, pieces(text, _LONGEST_PIECE)) for e in own)
    )


@cache
def load(name: str) -> Any:
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        # With a stride, what exceeds the model's length is read in overlapping parts.
        model = transformers.pipeline(
            "token-classification", name, aggregation_strategy="first", stride=16, device="cpu"
        )
    except (OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"cannot load the model {name} (tagging.ner_model): {reason}") from error
    labels = {label.split("-")[-1].upper() for label in model.model.config.id2label.values()}
    if not labels & PLACE_LABELS:
        raise InputError(f"the model {name} has no label for places, only {sorted(labels)}")
    model.tokenizer.model_max_length = min(model.tokenizer.model_max_length, 512)
    return model


def _cascade(model: Any, text: str, language: str) -> Iterator[Entity]:
    """Read a window around the first use of each capitalised run, and tag every use alike."""
    uses: dict[str, list[int]] = defaultdict(list)
    windows = []
    for left, start, end, right in _runs(text, language):
        if text[start:end].istitle() and text[start:end].lower() in stop_words(language):
            continue
        if text[start:end] not in uses:
            windows.append((left, text[left:right]))
        uses[text[start:end]].append(start)
    for (run, starts), entities in zip(uses.items(), _read(model, iter(windows)), strict=True):
        for start, end, label in entities:
            first, last = max(start - starts[0], 0), min(end - starts[0], len(run))
            if first < last:
                yield from ((use + first, use + last, label) for use in starts)


def _runs(text: str, language: str) -> Iterator[tuple[int, int, int, int]]:
    """Each run of capitalised words and their links: its start and end, between its window's."""
    tokens = tokenize([text])
    words = words_of(tokens)
    roles = roles_of(words, tokens.codes, listed_forms(words, language), np.zeros(1, bool))
    chosen = roles != Role.OUTSIDE
    continues = chosen & np.roll(chosen, 1) & (words.gap != Gap.PARAGRAPH)
    first = np.flatnonzero(chosen & ~continues)
    last = np.flatnonzero(chosen & ~np.roll(continues, -1))
    left, right = np.maximum(first - _CONTEXT, 0), np.minimum(last + _CONTEXT, len(roles) - 1)
    columns = words.start[left], words.start[first], words.end[last], words.end[right]
    return zip(*(column.tolist() for column in columns), strict=True)


def _read(model: Any, stretches: Iterator[tuple[int, str]]) -> list[list[Entity]]:
    """Each stretch's entities. A batch never mixes documents, so none depends on another."""
    ordered = sorted(enumerate(stretches), key=lambda pair: len(pair[1][1]))
    texts = [text.replace("_", " ") for _, (_, text) in ordered]
    entities: list[list[Entity]] = [[] for _ in ordered]
    answers = model(texts, batch_size=8) if texts else []
    for (number, (offset, _)), answer in zip(ordered, answers, strict=True):
        entities[number] = [
            (offset + one["start"], offset + one["end"], one["entity_group"]) for one in answer
        ]
    return entities
