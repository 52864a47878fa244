"""What tagging adds to a document."""

import pyarrow as pa

from toposcope.corpus.documents import DOCUMENT

TOPONYM = pa.struct(
    [("start", pa.int32()), ("end", pa.int32()), ("text", pa.string()), ("demonym", pa.bool_())]
)
# `toponyms` is in order of `start`, and `language` is the one that the tagger went by.
TAGGED = pa.schema([*DOCUMENT, ("language", pa.string()), ("toponyms", pa.list_(TOPONYM))])

Found = list[tuple[int, int, bool]]  # One text's toponyms: start, end, and whether a demonym.
