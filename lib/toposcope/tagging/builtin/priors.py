"""Two things that the gazetteer says more surely than the network can tell from a few words."""

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.tagging.builtin import known
from toposcope.tagging.builtin.features import Features, in_capitals, lower_in_text
from toposcope.tagging.builtin.network import Label
from toposcope.tagging.builtin.words import Role

_ODDS_FOR_CITIES, _ODDS_FOR_LANDS = 8, 30
_GREAT = 6  # The prominence of a quarter of a million people.


def with_priors(features: Features, chances: Floats) -> Floats:
    """Favour a great place's own name where it stands alone, and a postal code after a place."""
    code, place = features.known[:, 0], chances[:, Label.PLACE]
    capital = features.role == Role.CAPITAL
    # A word after "Mr." or beside another capitalised word is left to the network.
    alone = ~features.attached & ~np.roll(features.attached & capital, -1)
    own_name = (code >> known.STRENGTH_SHIFT & 3 == 3) & (code < known.DEMONYM)
    great = alone & own_name & (code >> known.LEVEL_SHIFT >= _GREAT) & ~lower_in_text(features)
    land = (code & 7 == known.STATE) | (code & 7 == known.COUNTRY)
    odds = np.where(great, np.where(land, _ODDS_FOR_LANDS, _ODDS_FOR_CITIES), 1)
    raised = chances / (1 + (odds - 1) * place)[:, None]
    raised[:, Label.PLACE] *= odds

    upper = in_capitals(features)
    follows_place = np.roll((raised.sum(axis=1) > 0.5) & ~upper, 1) & features.after_comma
    two_letters = features.end - features.start == 2
    postal = follows_place & upper & two_letters & (code & known.ABBREVIATION > 0)
    raised[postal & (np.diff(features.at, prepend=0) == 2)] = 1, 0, 0  # Gary, IN
    return raised
