"""What the gazetteer and the whole text say more surely than the network can tell."""

import numpy as np

from toposcope import languages
from toposcope.core.arrays import Floats, Mask
from toposcope.core.ragged import owners_of
from toposcope.tagging.builtin import known
from toposcope.tagging.builtin.features import Features, is_common, lower_in_text
from toposcope.tagging.builtin.network import Label
from toposcope.tagging.builtin.roles import Role
from toposcope.tagging.tokens import Shape, word_hashes

_ODDS_FOR_CITIES, _ODDS_FOR_LANDS, _ODDS_FOR_OPENERS = 4.0, 15.0, 0.05
_SENTENCE_ENDS = (0, *map(ord, ".!?"))
_GREAT = 6  # The prominence of a quarter of a million people.
_FEW_USES = 4  # With more than these, the text itself says what a name is.


def with_priors(features: Features, chances: Floats, language: str) -> Floats:
    """Favour a great place's own name where it stands alone, and a postal code after a place.

    A common word that opens a sentence is seldom a place. A demonym is never a plain place name.
    """
    code, place = features.known[:, 0], chances[:, Label.PLACE]
    capital = features.role == Role.CAPITAL
    # A word after "Mr." or beside another capitalised word is left to the network.
    joined = np.isin(features.hash, word_hashes(languages.words("cues.conjunctions", language)))
    alone = (~features.attached | np.roll(joined, 1)) & ~np.roll(features.attached & capital, -1)
    own_name = (code >> known.STRENGTH_SHIFT & 3 == 3) & (code < known.DEMONYM)
    great = alone & own_name & (code >> known.LEVEL_SHIFT >= _GREAT) & ~lower_in_text(features)
    land = (code & 7 == known.STATE) | (code & 7 == known.COUNTRY)
    odds = np.where(land, _ODDS_FOR_LANDS, _ODDS_FOR_CITIES)
    odds[~great | (features.uses > _FEW_USES)] = 1
    opens = np.isin(features.after, _SENTENCE_ENDS) & (features.shape == Shape.TITLE)
    odds[opens & alone & (features.uses == 1) & is_common(features)] = _ODDS_FOR_OPENERS
    raised = chances / (1 + (odds - 1) * place)[:, None]
    raised[:, Label.PLACE] *= odds

    upper = features.shape == Shape.UPPER
    follows_place = np.roll((raised.sum(axis=1) > 0.5) & ~upper, 1) & (features.after == ord(","))
    two_letters = features.end - features.start == 2
    postal = follows_place & upper & two_letters & (code & known.ABBREVIATION > 0)
    raised[postal & (np.diff(features.at, prepend=0) == 2)] = 1, 0, 0  # Gary, IN

    is_whole = ~np.roll(features.attached & (raised[:, Label.INSIDE] > 0.5), -1)
    if not languages.demonyms(language):  # The gazetteer's own are English.
        demonym = known.is_demonym(code) & is_whole
        raised[demonym, Label.DEMONYM] += raised[demonym, Label.PLACE]
        raised[demonym, Label.PLACE] = 0
        raised[demonym & (code & known.PLURAL > 0), : Label.INSIDE] = 0  # A people.
    raised[_is_other_people(features, language) & is_whole, : Label.INSIDE] = 0
    return np.asarray(raised)


def _is_other_people(features: Features, language: str) -> Mask:
    """Whether a word is one such as "Indian", in a text that uses it far more than "India"."""
    text, found = owners_of(features.bounds), np.zeros(len(features.at), bool)
    for peoples in languages.words("peoples", language):
        place, *names = word_hashes(peoples.split())
        is_name = np.isin(features.hash, names)
        lead = np.bincount(text, is_name - 3.0 * (features.hash == place))
        found |= is_name & (lead[text] >= 3)
    return found
