"""How likely a place is to be meant by a name, before any context is seen."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.ragged import Array
from toposcope.gazetteer.entries import OWN_FEATURE_CODE, Match
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.factors import Features

_SETTLED = ("town", "district", "county", "state", "country")


def prominence_features(candidates: pa.Table) -> Features:
    """The features of `MATCHED` rows. Those of a village with one name are all about 0."""

    def among(column: str, *values: str) -> Array:
        return np.asarray(pc.is_in(candidates[column], pa.array(values)))

    match, variant = candidates["match"].to_numpy(), candidates["variant"].to_numpy()
    fame = np.log(np.maximum(candidates["fame"].to_numpy(), 1))
    radius, is_settled = candidates["radius_km"].to_numpy(), among("kind", *_SETTLED)
    length = pc.utf8_length(candidates["toponym"]).to_numpy()
    is_division = among("kind", "state", "county", "district")
    return {
        "population": np.log1p(candidates["population"].to_numpy() / 1000) * is_settled,
        "extent": np.log1p(radius / 10) * ~is_settled,
        "fame": fame,
        "renown": np.maximum(fame - 3.5, 0),
        "capital": among("feature_code", "PPLC"),
        "seat": among("feature_code", "PPLA", "PPLA2"),
        "country": among("kind", "country", "continent"),
        "state": among("kind", "state"),
        "division": is_division,
        "wide_division": is_division * np.log1p(radius / 100),
        "feature": ~is_settled,
        "feature_fame": ~is_settled * np.minimum(fame, 3.5),
        "own_entry": among("feature_code", OWN_FEATURE_CODE),
        "usual_name": match == Match.USUAL,
        "short_name": match == Match.SHORT,
        "alias": match == Match.ALIAS,
        # Any one of a famous place's hundreds of aliases is seldom used.
        "famous_alias": (match == Match.ALIAS) * np.maximum(fame - 2, 0),
        "abbreviation": (match == Match.ABBREVIATION) | (match == Match.DEMONYM),
        "reworded": variant == Variant.REWORDED,
        "respelt": variant == Variant.RESPELT,
        # A long name is unlikely to be one slip away from another by chance.
        "respelt_length": (variant == Variant.RESPELT) * np.log(np.clip(length, 4, 14) / 7),
        "namesake": variant == Variant.NAMESAKE,
    }
