"""Tagging by the gazetteer alone, for the languages that the network was not trained on."""

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.tagging.builtin import known
from toposcope.tagging.builtin.features import Features, Lexicon, lower_in_text
from toposcope.tagging.builtin.roles import Role
from toposcope.tagging.tokens import Shape

NO_LEXICON = Lexicon(
    np.zeros(1, np.uint32),
    np.zeros((1, 6), np.uint8),
    np.zeros((1, 3), np.uint16),
    np.zeros(1, bool),
)


def well_known_names(features: Features) -> Floats:
    """The stand-in for `network.classify`: 1 where a word starts or continues a gazetteer name.

    One word alone must name a prominent place, not be in lower case elsewhere in the text, and
    not follow another capitalised word, as a surname does.
    """
    code, place = features.known[:, 0], features.known[:, 1]
    level = np.where(code & known.PLURAL, 0, code >> known.LEVEL_SHIFT & 7)
    length = features.end - features.start
    follows = features.attached & np.roll((features.role == Role.CAPITAL) & (length > 3), 1)
    alone = (level >= np.where(follows | (length <= 3), 7, 3)) & (length > 2) & (place == 0)
    starts = (alone & ~lower_in_text(features)) | (place == known.FIRST)
    starts &= features.shape != Shape.LOWER
    return np.column_stack([starts, np.zeros_like(starts), place > known.FIRST]).astype(np.float32)
