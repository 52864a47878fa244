"""How likely a place is to be meant by a name, before any context is seen."""

import numpy as np
import pyarrow as pa

from toposcope.gazetteer.entries import OWN_FEATURE_CODE, Match
from toposcope.ragged import Array


def prominence(candidates: pa.Table) -> Array:
    """A log weight for each `MATCHED` row."""
    kind, match = np.asarray(candidates["kind"]), candidates["match"].to_numpy()
    size = np.maximum(candidates["population"].to_numpy(), 200 * candidates["radius_km"].to_numpy())
    score = 0.45 * np.log(size + 300) + 0.9 * np.log1p(candidates["fame"].to_numpy())
    score += 2.0 * np.isin(kind, ["country", "continent"]) - 1.5 * (kind == "county")
    score += 8.0 * (np.asarray(candidates["feature_code"]) == OWN_FEATURE_CODE)
    return np.asarray(score - 3.0 * (match == Match.ALIAS) - 1.0 * (match == Match.SHORT))
