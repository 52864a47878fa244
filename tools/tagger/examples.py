"""Training examples: texts cut into sentences, and those into segments, each with one label."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

Segment = tuple[str, str]  # A text and its label: O, LOC, DEM, PER, ORG, MISC, or one of these:
NOT_PLACE, UNSURE = "NOT_PLACE", "UNSURE"
Sentence = list[Segment]  # Labelled segments alternate with the rest.
Span = tuple[int, int, str]

_SENTENCE_END = re.compile(r"(?<=[a-zà-ÿ]{4}[.!?])[\"”’»]?\s+(?=\W?[A-ZÀ-Þ])|\n\n")
_LONGEST_SENTENCE = 600


class Example(NamedTuple):
    source: str
    language: str
    sentences: list[Sentence]


def sentences(text: str, spans: Iterable[Span], rest: str = "O") -> Iterator[Sentence]:
    """Of spans that overlap, the one that starts first stays."""
    sentence, done, began = [], 0, 0
    for start, end, label in [*sorted(spans, key=lambda span: span[0]), (len(text), len(text), "")]:
        if start < done:
            continue
        cuts = [cut.end() for cut in _SENTENCE_END.finditer(text, done, start + 2)]
        if not cuts and start - began > _LONGEST_SENTENCE:
            cuts = [text.find(" ", (done + start) // 2, start) + 1]
        for cut in cuts:
            if done < cut <= start:
                yield [*sentence, (text[done:cut].rstrip(), rest)]
                sentence, done, began = [], cut, cut
        sentence += [(text[done:start], rest), (text[start:end], label)]
        done = end
    yield sentence[:-1]
