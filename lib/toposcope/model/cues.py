"""What the words right beside a mention say about it."""

from enum import IntEnum

import numpy as np

from toposcope.ragged import Array
from toposcope.tagging.tokens import Tokens, word_hashes


class Link(IntEnum):
    """What stands between a mention and the next one."""

    NONE = 0
    COMMA = 1  # "Paris, Texas", "Paris (Texas)" and "Paris Tex." alike.
    LIST = 2  # "and", "or"
    WITHIN = 3  # "in", "near"


def read_cues(tokens: Tokens, doc: Array, first: Array, after: Array) -> dict[str, Array]:
    """Columns for the mentions that take up the tokens `first` to `after`, exclusive."""
    hashes = np.append(tokens.hash, np.zeros(3, np.uint64))

    def among(positions: Array, words: str) -> Array:
        return np.isin(hashes[positions], word_hashes(words.split()))

    gap_start = after + among(after, ".")
    gap = np.append(first[1:], 0) - gap_start
    gap[np.append(doc[1:], -1)[: len(doc)] != doc] = -1
    before_next = np.maximum(gap_start + gap - 1, 0)
    link = np.select(
        [
            ((gap == 0) & (gap_start == after)) | ((gap == 1) & among(gap_start, ", (")),
            (gap >= 1) & (gap <= 2) & among(before_next, "and or & und oder e ou"),
            (gap >= 1) & (gap <= 2) & among(before_next, "in near bei im em"),
        ],
        [Link.COMMA, Link.LIST, Link.WITHIN],
    )
    return {"link": link.astype(np.int8)}
