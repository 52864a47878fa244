"""How well each slot fits the other places in its document."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse

from toposcope.core.arrays import Floats, Mask
from toposcope.resolver.candidates import KINDS
from toposcope.resolver.support import Support
from toposcope.resolver.weights import Feature


def _described_fit(support: Support) -> Floats:
    around = support.in_county, support.in_state, support.in_country
    fit = sum((np.log1p(10 * area) for area in around), np.log1p(2 * support.near))
    return fit * support.choices.groups.described[support.choices.group]


def _like_its_list(support: Support) -> Floats:
    """The share of the other items of a list that are of a slot's kind."""
    choices, groups = support.choices, support.choices.groups
    kind, size = choices.candidates.geography.kind[groups.candidate], len(groups.doc)
    kinds = sparse.csr_array((support.probability, (choices.group, kind)), (size, len(KINDS)))
    items = np.flatnonzero(groups.series >= 0)
    series, group = groups.series[items], groups.of_mention[items]
    own, totals = kinds[group].toarray(), np.zeros((series.max(initial=0) + 1, len(KINDS)))
    np.add.at(totals, series, own)
    shares = np.zeros((size, len(KINDS)))
    np.maximum.at(shares, group, (totals[series] - own) / np.bincount(series)[series, None])
    return shares[choices.group, kind]


def _unless_overruled(values: Callable[[Support], Floats | Mask], support: Support) -> Floats:
    """No other place speaks for a candidate that the text's own "Perth, Scotland" rules out."""
    group, qualified = support.choices.group, support.choices.groups.qualified
    is_overruled = (np.bincount(group, qualified) > 0)[group] & ~qualified
    found = values(support)
    return np.where(is_overruled, np.minimum(found, 0), found)


_FITS: tuple[Feature[Support], ...] = (
    Feature("focus", 0.3, lambda s: s.focus),
    Feature("near", 0.7, lambda s: np.log1p(2 * s.near)),
    Feature("wide", 0.7, lambda s: np.log1p(5 * s.wide)),
    Feature("same_state", 0.5, lambda s: np.log1p(5 * s.same_state)),
    Feature("in_county", 0.5, lambda s: np.log1p(10 * s.in_county)),
    Feature("in_state", 0.8, lambda s: np.log1p(10 * s.in_state)),
    Feature("in_country", 0.5, lambda s: np.log1p(10 * s.in_country)),
    Feature("holds", 0.7, lambda s: np.log1p(5 * s.holds)),
    Feature("peers", 0.5, lambda s: np.log1p(5 * s.peers)),
    Feature("like_its_list", 4.0, _like_its_list),
    Feature("same_place", 0.5, lambda s: np.log1p(5 * s.same_place)),
    Feature("described_fit", 0.5, _described_fit),
)
FEATURES = tuple(replace(fit, values=partial(_unless_overruled, fit.values)) for fit in _FITS)
