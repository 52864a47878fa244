"""A word's distribution over regions, from its uses. The stage and the queries share this."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from toposcope.core.arrays import Floats, Indices, Mask
from toposcope.core.ragged import best_of, owners_of, ranks_within
from toposcope.gazetteer.grid import Grid
from toposcope.sphere import EARTH_RADIUS_KM, unit_vectors

if TYPE_CHECKING:
    from scipy import sparse

PRIOR_USES = 5.0  # Every word is taken to have this many more uses, spread as the corpus is.
NEGLIGIBLE_SHARE = 0.03  # Rows of `passage_regions` up to this are not read.

_KM_PER_DEGREE = 1000 / 9  # Rounded, so that three cells of 3 degrees are 1,000 km.
_PAIRS_AT_ONCE = 4_000_000
_MOST_REGIONS = 4
_SMALLEST_SHARE = 0.2  # Of the passage's largest.


@dataclass(frozen=True)
class Regions:
    """Some cells in ascending order, and how many uses of words each has."""

    grid: Grid
    cells: Indices
    tokens: Floats

    @cached_property
    def xyz(self) -> Floats:
        return unit_vectors(*self.grid.centre(self.cells))

    @cached_property
    def share(self) -> Floats:
        return self.tokens / (self.tokens.sum() or 1)

    @property
    def cell_km(self) -> float:
        return _KM_PER_DEGREE * self.grid.degrees

    @property
    def reach_km(self) -> float:
        """How far from a word's peak its home extends."""
        return min(3 * self.cell_km, 5000)

    def near(self, cosines: Floats) -> Mask:
        return cosines >= np.cos(self.reach_km / EARTH_RADIUS_KM)

    def share_near(self, regions: Indices) -> Floats:
        """The share of the corpus that lies within reach of each of the given regions."""
        asked, inverse = np.unique(regions, return_inverse=True)
        used = np.flatnonzero(self.tokens)
        parts = np.array_split(asked, 1 + len(asked) * len(used) // _PAIRS_AT_ONCE)
        shares = [self.near(self.xyz[p] @ self.xyz[used].T) @ self.share[used] for p in parts]
        return np.concatenate(shares)[inverse]

    def closeness(self, cells: float) -> sparse.csr_array:
        """Regions by regions: a Gaussian of distance, `cells` wide, and cut at 2.5 times that."""
        if cells not in self._closeness:
            self._closeness[cells] = self._gaussian(cells)
        return self._closeness[cells]

    @cached_property
    def _closeness(self) -> dict[float, sparse.csr_array]:
        return {}

    def _gaussian(self, cells: float) -> sparse.csr_array:
        from scipy import sparse

        width, parts = cells * self.cell_km / EARTH_RADIUS_KM, []
        for xyz in np.array_split(self.xyz, 1 + len(self.cells) ** 2 // _PAIRS_AT_ONCE):
            cosines = xyz @ self.xyz.T
            row, column = np.nonzero(cosines >= 1 - (2.5 * width) ** 2 / 2)
            weight = np.exp((cosines[row, column] - 1) / width**2).astype(np.float32)
            parts.append(sparse.csr_array((weight, (row, column)), cosines.shape))
        return sparse.vstack(parts, format="csr")


class Uses(NamedTuple):
    """Word i has `tokens[bounds[i]:bounds[i + 1]]` uses in the matching entries of `region`."""

    bounds: Indices
    region: Indices
    tokens: Floats


class Distributions(NamedTuple):
    p_region: Floats  # These three have a value for each entry of `Uses`.
    p_shrunk: Floats
    p_word: Floats
    peak: Indices  # And these two for each word. A word with no uses has the peak -1.
    geographic: Floats


def main_shares(bounds: Indices, shares: Floats) -> Floats:
    """Each passage's shares, with its few main regions adding up to 1 and the others at 0."""
    passage = owners_of(bounds)
    rank = ranks_within(passage, shares)
    largest = np.bincount(passage, shares * (rank == 0))[passage]
    kept = shares * ((rank < _MOST_REGIONS) & (shares >= _SMALLEST_SHARE * largest))
    return kept / np.bincount(passage, kept)[passage]


def distributions(uses: Uses, regions: Regions) -> Distributions:
    word, words = owners_of(uses.bounds), len(uses.bounds) - 1
    total = np.bincount(word, uses.tokens, words)
    # Each region borrows as many tokens from the corpus as a typical region has, or else the
    # smallest region that used a word once would be where that word is likeliest.
    borrowed = regions.share @ regions.tokens or 1
    expected = borrowed * total[word] / (regions.tokens.sum() or 1)
    size = regions.tokens + borrowed
    p_word = (uses.tokens + expected) / size[uses.region]
    # Bayes' rule, with a prior that stops growing with a region's size. Or else the places that
    # every traveller compares things with would be the home of whatever they compare.
    rate, prior = uses.tokens / size[uses.region], regions.tokens / size
    p_region = rate / np.bincount(word, rate, words)[word]
    trust = total[word] / (total[word] + PRIOR_USES)
    p_shrunk = trust * p_region + (1 - trust) * prior[uses.region] / prior.sum()

    peak = np.append(uses.region, -1)[best_of(uses.bounds, p_region)]
    cosines = np.einsum("ij,ij->i", regions.xyz[uses.region], regions.xyz[peak[word]])
    at_home = np.bincount(word, uses.tokens * regions.near(cosines), words)
    chance = np.zeros(words)
    chance[peak >= 0] = regions.share_near(peak[peak >= 0])
    excess = (at_home - chance * total) / np.maximum(1 - chance, 0.05) / (total + PRIOR_USES)
    return Distributions(p_region, p_shrunk, p_word, peak, np.clip(excess, 0, 1))
