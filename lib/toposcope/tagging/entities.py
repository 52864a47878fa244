"""What the optional taggers share: their extras, cutting long texts, and reading their labels."""

import re
from collections.abc import Iterable, Iterator
from importlib.util import find_spec

from toposcope.core.errors import InputError
from toposcope.tagging.builtin import known
from toposcope.tagging.toponyms import Found

Entity = tuple[int, int, str]  # Start, end, and the model's label.

PLACE_LABELS = frozenset({"LOC", "LOCATION", "GPE", "FAC", "FACILITY", "GEO", "PLACE", "LOCAL"})
_DEMONYM_LABELS = frozenset({"MISC", "NORP", "LOCDERIV"})
_MODULES = {"spacy": ["spacy"], "transformer": ["transformers", "torch"], "sparknlp": ["sparknlp"]}
_NAME = re.compile(r"[\W_]*(?:the\s+)?(.*?)(?:\s?['’]s)?[^\w.)]*(?<!_)_*", re.DOTALL)
_CUTS = [re.compile(f"(?s).*{cut}") for cut in (r"\n\s*\n", r"[a-z]{2}[.!?]\s", r"[,;]\s", r"\s")]


def require_extra(tagger: str) -> None:
    """Say what to install, if the tagger needs anything that is not there."""
    for module in _MODULES.get(tagger, ()):
        if not find_spec(module):
            raise InputError(
                f"--tagger {tagger} needs the package {module}: in toposcope's folder, "
                f'run pip install ".[{tagger}]"'
            )


def pieces(text: str, longest: int) -> Iterator[tuple[int, str]]:
    """The whole text in pieces with their offsets, cut at paragraphs or sentences if possible."""
    start = 0
    while start < len(text):
        end = start + longest
        if end < len(text):
            cuts = (cut.match(text, start + longest // 3, end) for cut in _CUTS)
            end = next((match.end() for match in cuts if match), end)
        yield start, text[start:end]
        start = end


def toponyms_among(text: str, entities: Iterable[Entity]) -> Found:
    """The entities that are places or demonyms, without an article or a possessive."""
    spans = []
    for start, end, label in sorted(entities):
        if label.upper() in PLACE_LABELS | _DEMONYM_LABELS:
            name = _NAME.fullmatch(text, start, end)
            if name and name[1]:
                spans.append((*name.span(1), label.upper() in PLACE_LABELS))
    flags = are_demonyms([text[start:end] for start, end, _ in spans])
    pairs = zip(spans, flags, strict=True)
    return [(start, end, demonym) for (start, end, place), demonym in pairs if place or demonym]


def are_demonyms(names: list[str]) -> list[bool]:
    """Whether each name is a demonym rather than a prominent place's own name."""
    return list(known.is_demonym(known.codes_of(names)).tolist())
