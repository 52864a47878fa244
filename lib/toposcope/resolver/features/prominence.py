"""How likely a place is to be meant by a name, before any context is seen.

The features of a village with one name are all about 0.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Floats, Mask
from toposcope.gazetteer.entries import OWN_FEATURE_CODE, Match
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.weights import Feature


class Entries:
    """The columns of `MATCHED` rows that the features share."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table
        self.match, self.variant, self.radius, self.population = (
            table[name].to_numpy() for name in ("match", "variant", "radius_km", "population")
        )
        self.obscurity = table["obscurity"].to_numpy()
        self.fame = np.log(np.maximum(table["fame"].to_numpy(), 1))
        self.length = np.log(np.clip(pc.utf8_length(table["toponym"]).to_numpy(), 4, 14) / 7)
        self.is_division = self.among("kind", "state", "county", "district")
        self.is_settled = self.is_division | self.among("kind", "town", "country")

    def among(self, column: str, *values: str) -> Mask:
        return np.asarray(pc.is_in(self.table[column], pa.array(values)))


def _overshadowed(entries: Entries) -> Floats:
    """A writer who means a hamlet called New York says so."""
    name = entries.table["toponym"].combine_chunks().dictionary_encode().indices.to_numpy()
    is_usual = (entries.match <= Match.USUAL) & (entries.variant == Variant.WRITTEN)
    greatest = np.zeros(len(name))
    np.maximum.at(greatest, name, entries.fame * is_usual)
    return np.maximum(greatest[name] - 3, 0) * (entries.obscurity > 0)


FEATURES: tuple[Feature[Entries], ...] = (
    Feature("population", 0.5, lambda e: np.log1p(e.population / 1000) * e.is_settled),
    Feature("extent", 0.7, lambda e: np.log1p(e.radius / 10) * ~e.is_settled),
    Feature("fame", 0.6, lambda e: e.fame),
    Feature("renown", 0.75, lambda e: np.maximum(e.fame - 3.5, 0)),
    Feature("capital", 1.5, lambda e: e.among("feature_code", "PPLC")),
    Feature("seat", 0.3, lambda e: e.among("feature_code", "PPLA", "PPLA2")),
    Feature("country", 3.5, lambda e: e.among("kind", "country", "continent")),
    Feature("state", 1.0, lambda e: e.among("kind", "state")),
    Feature("division", -2.5, lambda e: e.is_division),
    Feature("wide_division", 1.5, lambda e: e.is_division * np.log1p(e.radius / 100)),
    Feature("feature", -0.5, lambda e: ~e.is_settled),
    Feature("feature_fame", 0.8, lambda e: ~e.is_settled * np.minimum(e.fame, 3.5)),
    # A ruin has no population to show how well it is known.
    Feature("ancient", 1.5, lambda e: e.among("feature_code", "ANS") & (e.fame > 2.5)),
    Feature("own_entry", 12.0, lambda e: e.among("feature_code", OWN_FEATURE_CODE)),
    Feature("usual_name", -0.7, lambda e: e.match == Match.USUAL),
    Feature("short_name", -1.2, lambda e: e.match == Match.SHORT),
    Feature("alias", -2.5, lambda e: e.match == Match.ALIAS),
    # Any one of a famous place's hundreds of aliases is seldom used.
    Feature("famous_alias", -0.7, lambda e: (e.match == Match.ALIAS) * np.maximum(e.fame - 2, 0)),
    Feature("abbreviation", 2.0, lambda e: np.isin(e.match, (Match.ABBREVIATION, Match.DEMONYM))),
    Feature("reworded", -3.0, lambda e: e.variant == Variant.REWORDED),
    Feature("respelt", -3.0, lambda e: e.variant == Variant.RESPELT),
    # A long name is unlikely to be one slip away from another by chance.
    Feature("respelt_length", 5.0, lambda e: (e.variant == Variant.RESPELT) * e.length),
    Feature("spelling", -0.5, lambda e: e.table["spelling"].to_numpy()),
    Feature("obscurity", -1.0, lambda e: e.obscurity),
    Feature("overshadowed", -1.5, _overshadowed),
    Feature("namesake", -4.0, lambda e: e.variant == Variant.NAMESAKE),
)
