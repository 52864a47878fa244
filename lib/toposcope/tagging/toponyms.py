"""What tagging adds to a document."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from toposcope.core.arrays import Indices, Mask
from toposcope.core.ragged import bounds_of, owners_of
from toposcope.corpus.documents import DOCUMENT

TOPONYM = pa.struct(
    [("start", pa.int32()), ("end", pa.int32()), ("text", pa.string()), ("demonym", pa.bool_())]
)
# `toponyms` is in order of `start`, and `language` is the one that the tagger went by.
TAGGED = pa.schema([*DOCUMENT, ("language", pa.string()), ("toponyms", pa.list_(TOPONYM))])

Found = list[tuple[int, int, bool]]  # One text's toponyms: start, end, and whether a demonym.


class Spans(NamedTuple):
    """The toponyms of a batch of texts, in order. Offsets count code points in each own text."""

    bounds: Indices  # Each text's toponyms.
    start: Indices
    end: Indices
    demonym: Mask


def spans_of(found: Sequence[Found]) -> Spans:
    rows = np.array([span for spans in found for span in spans], np.int64).reshape(-1, 3)
    return Spans(bounds_of([len(spans) for spans in found]), rows[:, 0], rows[:, 1], rows[:, 2] > 0)


def found_in(spans: Spans) -> list[Found]:
    rows = list(zip(spans.start.tolist(), spans.end.tolist(), spans.demonym.tolist(), strict=True))
    return [rows[low:high] for low, high in zip(spans.bounds, spans.bounds[1:], strict=False)]


def toponym_lists(texts: Sequence[str], spans: Spans) -> pa.Array:
    """The `toponyms` column."""
    owners = owners_of(spans.bounds).tolist()
    rows = zip(owners, spans.start.tolist(), spans.end.tolist(), strict=True)
    columns = spans.start, spans.end, [texts[text][start:end] for text, start, end in rows]
    fields = list(TOPONYM)
    arrays = [pa.array(c, f.type) for c, f in zip((*columns, spans.demonym), fields, strict=True)]
    values = pa.StructArray.from_arrays(arrays, fields=fields)
    return pa.ListArray.from_arrays(pa.array(spans.bounds, pa.int32()), values)
