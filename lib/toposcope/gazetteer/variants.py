"""The keys under which a name from a text is looked up."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np
import pyarrow as pa

from toposcope.gazetteer.keys import name_keys


class Variant(IntEnum):
    """How far a key is from the name as it was written, the nearest first."""

    WRITTEN = 0


QUERY = pa.schema([("toponym", pa.string()), ("key", pa.string()), ("variant", pa.int8())])


def queries_of(names: Sequence[str]) -> pa.Table:
    """`QUERY` rows for names in the form that `name_of` gives."""
    return pa.table([names, name_keys(names), np.zeros(len(names), np.int8)], schema=QUERY)
