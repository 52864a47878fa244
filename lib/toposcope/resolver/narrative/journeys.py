"""Which documents tell of a journey."""

import numpy as np

from toposcope.core.arrays import Floats, Mask
from toposcope.resolver.groups import is_long
from toposcope.resolver.narrative.travel_cues import Cue
from toposcope.resolver.shards import Shard

VERBS = Cue.ARRIVING | Cue.STAYING | Cue.LEAVING | Cue.MOVING
_FEWEST_TRAVELS, _LEAST_TRAVEL_SHARE = 2, 0.012


def is_journey(shard: Shard) -> Mask:
    """Whether each document tells of someone's travels, and does not merely name places."""
    doc, travel = shard.column("doc"), shard.column("travel")
    is_told = (travel & (Cue.APPARATUS | Cue.INTENDING) == 0) & ~shard.column("demonym")

    def count(mask: Mask) -> Floats:
        return np.bincount(doc, is_told & mask, len(shard.doc_ids))

    own = count(travel & Cue.WE_TRAVEL > 0)
    # Armies, goods and diseases arrive too, so another's journey takes more telling.
    others = count((travel & Cue.THEY_TRAVEL > 0) | (travel & Cue.DATELINE > 0))
    travels = (
        own + np.maximum(others - 1, 0) / 2 + np.minimum(own, 1) * count(travel & VERBS > 0) / 2
    )
    return np.asarray(travels >= np.maximum(_FEWEST_TRAVELS, _LEAST_TRAVEL_SHARE * count(is_told)))


def is_long_journey(shard: Shard) -> Mask:
    """Which documents have a setting to follow. A long report goes wherever its subject does."""
    long = is_long(shard)
    return long & is_journey(shard) if long.any() else long
