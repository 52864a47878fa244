"""What the words around a group's mentions say about each of its candidates."""

import numpy as np

from toposcope.core.arrays import Flags, Floats, Mask
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.variants import Variant
from toposcope.languages import by_language
from toposcope.resolver.candidates import KINDS
from toposcope.resolver.interface import Choices
from toposcope.resolver.weights import Feature

_NATURAL = ("river", "lake", "island", "mountain", "sea", "region")
# How well each kind that a text may say fits each kind of candidate. A province has any rank.
_FITS = np.diag(np.arange(len(KINDS)) > 0).astype(float)
_FITS[KINDS.index("state"), [KINDS.index(kind) for kind in ("county", "district", "region")]] = 0.7
_FITS[KINDS.index("island"), [KINDS.index(kind) for kind in ("county", "state", "country")]] = 0.5


def _share(choices: Choices, cue: Mask) -> Floats:
    """For each slot, the root of the share of its group's mentions that have a cue."""
    of_mention = choices.groups.of_mention
    return np.sqrt(np.bincount(of_mention, cue) / np.bincount(of_mention))[choices.group]


def _fit(choices: Choices, said: Flags) -> Floats:
    """How well each slot's kind fits those that are said of its group's mentions."""
    kind, fit = (
        choices.candidates.geography.kind[choices.groups.candidate],
        np.zeros(len(choices.group)),
    )
    for own in np.unique(said[said > 0]):
        fit += _share(choices, said == own) * _FITS[own, kind]
    return fit


def _kind_said(choices: Choices) -> Floats:
    """ "The states of A, B and C" and "A and B counties" speak of every item."""
    said, series = choices.shard.column("kind"), choices.groups.series
    opens, closes = (np.diff(series, **{end: -1}) != 0 for end in ("prepend", "append"))
    shared, told = (
        np.zeros(series.max(initial=0) + 2, said.dtype),
        choices.shard.column("of_several"),
    )
    told &= (opens | closes) & (series >= 0)
    shared[series[told]] = said[told]
    return _fit(choices, np.where(said > 0, said, shared[series]))


def _kind_dropped(choices: Choices) -> Floats:
    """ "Nyanza Province" may be filed as "Nyanza", but is no lake."""
    named = choices.shard.column("named_kind")
    return (choices.column("variant") == Variant.REWORDED) * (
        _share(choices, named > 0) - _fit(choices, named)
    )


def _cued(choices: Choices, cue: str, *kinds: str) -> Floats:
    return _share(choices, choices.shard.column(cue)) * choices.among("kind", *kinds)


def _language(choices: Choices) -> Mask:
    spoken = by_language("countries").items()
    return np.any(
        [choices.is_in(code) & choices.among("country", *own.split()) for code, own in spoken],
        axis=0,
    )


def _without_article(choices: Choices) -> Mask:
    """English says "the Alabama" of the river, and "Alabama" of the state."""
    is_shortened = (choices.column("match") != Match.PRIMARY) & choices.among(
        "kind", "river", "sea"
    )
    spoken_of = choices.shard.column("has_article") | (choices.shard.column("named_kind") > 0)
    return is_shortened & choices.is_in("en") & (_share(choices, spoken_of) == 0)


FEATURES: tuple[Feature[Choices], ...] = (
    Feature("kind_said", 4.0, _kind_said),
    Feature("kind_hinted", 2.0, lambda c: _fit(c, c.shard.column("hinted_kind"))),
    Feature("kind_dropped", -4.0, _kind_dropped),
    Feature("the_feature", 2.5, lambda c: _cued(c, "after_the", *_NATURAL)),
    Feature("the_river", 1.0, lambda c: _cued(c, "after_the", "river")),
    Feature("without_article", -3.0, _without_article),
    Feature("at_area", -2.0, lambda c: _cued(c, "after_at", "state", "country")),
    Feature("language", 1.0, _language),
    # English is written about the whole world, and other languages more about their own part.
    Feature("own_language", 1.0, lambda c: _language(c) & ~c.is_in("en")),
    # The gazetteer has places under their English names.
    Feature("foreign_alias", 1.5, lambda c: (c.column("match") == Match.ALIAS) & ~c.is_in("en")),
    Feature("qualified", 6.0, lambda c: c.groups.qualified),
)
