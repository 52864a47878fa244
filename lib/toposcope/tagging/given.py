"""`--tagger given`: the spans that the documents came with."""

from collections.abc import Sequence

import pyarrow as pa

from toposcope.tagging.entities import are_demonyms
from toposcope.tagging.toponyms import Found


def given_spans(texts: Sequence[str], given: pa.Array) -> list[Found]:
    lists = [[(span["start"], span["end"]) for span in own or ()] for own in given.to_pylist()]
    names = [text[start:end] for text, own in zip(texts, lists, strict=True) for start, end in own]
    demonyms = iter(are_demonyms(names))
    return [[(start, end, next(demonyms)) for start, end in own] for own in lists]


def beside(given: Found, tagged: Found) -> Found:
    """The given spans, and the tagged ones that touch none of them."""
    taken = {at for start, end, _ in given for at in range(start, end)}
    return sorted(given + [span for span in tagged if taken.isdisjoint(range(*span[:2]))])
