"""The words that are particular to each region."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from toposcope import languages
from toposcope.core.arrays import Floats, Mask
from toposcope.core.ragged import owners_of, ranks_within
from toposcope.words.tally import ONE, Tally

_NUMERAL = r"^(x{0,3}|xl|lx{0,3})(ix|iv|v?i{0,3})$"


def is_name(tally: Tally) -> Mask:
    """Whether each word is mostly a place name, a part of one, or a demonym."""
    return 2 * tally.total("toponyms") > tally.total("count")


def is_capitalised(tally: Tally) -> Mask:
    """Whether each word is mostly written with a capital inside a sentence."""
    return tally.total("capitals") >= tally.total("smalls")


def distinctive_words(tally: Tally, geographic: Floats, most: int) -> sparse.csr_array:
    """Regions by words: the scores of each region's `most` distinctive words.

    A score is the word's part in the divergence of the region from the corpus, in which many
    documents that agree count for more than one that insists, times the word's `_interest`.
    """
    damped_uses = tally.damped_uses
    word, region, observed = (
        owners_of(damped_uses.indptr),
        damped_uses.indices,
        damped_uses.data / ONE,
    )
    of_word, of_region = np.bincount(word, observed), np.bincount(region, observed)
    expected = of_word[word] * of_region[region] / observed.sum()
    score = observed * np.log((observed + 0.5) / (expected + 0.5))
    score *= _interest(tally, geographic)[word]
    kept = np.flatnonzero(score > 0)
    kept = kept[ranks_within(region[kept], score[kept]) < most]
    return sparse.csr_array((score[kept], (region[kept], word[kept])), damped_uses.shape[::-1])


def _interest(tally: Tally, geographic: Floats) -> Floats:
    """Little for what one document capitalises, as it does its characters, or for the words of
    headings and greetings, which are seldom inside a sentence. None for grammar."""
    documents = tally.total("documents")
    interest = np.where(is_capitalised(tally), np.minimum(documents**2 / 50, 0.5), 1)
    interest *= np.where(is_name(tally), 0.02, 1) * np.where(documents > 1, 1, 0.6)
    inside = sum(map(tally.total, ("capitals", "smalls", "toponyms"))) / tally.total("count")
    interest *= np.clip(2 * inside, 0.1, 1) ** 2
    stops = set[str]().union(*map(languages.stop_words, languages.LANGUAGES))
    grammar = pa.array(stops.difference(languages.words("content_words")))
    is_grammar = pc.or_(
        pc.is_in(tally.words, grammar), pc.match_substring_regex(tally.words, _NUMERAL)
    )
    is_short = pc.binary_length(tally.words).to_numpy() < 3
    return interest * (0.1 + geographic) * ~(np.asarray(is_grammar) | is_short)
