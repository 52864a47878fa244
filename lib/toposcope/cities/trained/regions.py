"""City vectors from the region-topic model, made so that they do not repeat the gazetteer.

A toponym's regions come from its coordinates, and so do those of the passages that name it. A
city's vector is therefore the mean of p(region | word) over the ordinary words around its mentions,
where p(region | word) is counted only in the passages that do not name the city. What remains is
what the city's words mean elsewhere. The same is then done with the words shuffled.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from pyspark import RDD
from pyspark.sql import DataFrame
from scipy import sparse

from toposcope.cities.trained.blocks import Block, make_blocks
from toposcope.cities.trained.text import Text
from toposcope.core.arrays import Floats, Indices

Sums = tuple[sparse.csr_array, ...]


def region_vectors(text: Text, shares: DataFrame, window: int, seed: int) -> tuple[Floats, Floats]:
    """The cities' vectors over regions, from the text and from the shuffled text."""
    cells = np.sort(shares.select("cell").distinct().toArrow()["cell"].to_numpy())
    blocks, words = make_blocks(text, shares, cells), text.city_words
    vectors = partial(held_out_vectors, words, window)
    real = vectors(partial(_total, blocks))
    baseline = vectors(partial(_total, blocks.map(partial(shuffled, seed))))
    blocks.unpersist()
    return real, baseline


def shuffled(seed: int, block: Block) -> Block:
    """The ordinary words in a random order. Toponyms and the passages' regions stay in place."""
    word, ordinary = block.word.copy(), ~block.is_toponym
    word[ordinary] = np.random.default_rng([seed, block.number]).permutation(word[ordinary])
    return replace(block, word=word)


def held_out_vectors(
    cities: Indices, window: int, total: Callable[[Callable[[Block], Sums]], Sums]
) -> Floats:
    """`cities` are their words, and `total` adds up a function's values over all the blocks."""
    around, own, uses, own_regions, regions = total(partial(_count, cities, window))
    pairs = around.tocoo()
    elsewhere = uses.toarray()[0, pairs.col] - own[pairs.row, pairs.col]
    share = np.divide(pairs.data, elsewhere, out=np.zeros(len(elsewhere)), where=elsewhere > 0)
    weights = sparse.csr_array((share, (pairs.row, pairs.col)), around.shape)
    found = total(partial(_spread, cities, weights))[0].toarray()

    # Less what words at random would give, with each region scaled to the same noise.
    expected = np.maximum(regions.toarray() - own_regions.toarray(), 0)
    scale = np.sqrt(np.maximum(regions.toarray(), 1))
    return (_shares(found) - _shares(expected)) * found.any(axis=1, keepdims=True) / scale


def _total(blocks: RDD[Block], function: Callable[[Block], Sums]) -> Sums:
    return blocks.map(function).reduce(lambda a, b: tuple(x + y for x, y in zip(a, b, strict=True)))


def _shares(rows: Floats) -> Floats:
    return rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300)


def _naming(cities: Indices, block: Block) -> sparse.csr_array:
    """Cities x passages: 1 where the passage names the city."""
    return block.counts(block.is_toponym)[:, cities].sign().T.tocsr()


def _words(block: Block) -> sparse.csr_array:
    """The counts of ordinary words in the passages that have regions."""
    assert block.regions is not None
    return block.counts(~block.is_toponym & (np.diff(block.regions.indptr) > 0)[block.passage])


def _count(cities: Indices, window: int, block: Block) -> Sums:
    """The words around each city; then words and regions, in its passages and in all of them."""
    around = _around(cities, window, block)
    words, naming = _words(block), _naming(cities, block)
    regions = sparse.diags_array(words.sum(axis=1)) @ block.regions
    everything = sparse.csr_array(np.ones((1, block.shape[0])))
    return around, naming @ words, everything @ words, naming @ regions, everything @ regions


def _around(cities: Indices, window: int, block: Block) -> sparse.csr_array:
    """Cities x words. A word counts for the nearest mention only: a word that two cities shared
    would make them alike whatever it meant."""
    position = np.arange(len(block.word)) + (window + 1) * block.passage.astype(np.int64)
    mentions = np.flatnonzero(np.isin(block.word, cities))
    tokens = np.flatnonzero(~block.is_toponym & (len(mentions) > 0))
    halfway = (position[mentions[1:]] + position[mentions[:-1]]) / 2
    nearest = mentions[np.searchsorted(halfway, position[tokens])]
    near = abs(position[nearest] - position[tokens]) <= window
    places = np.searchsorted(cities, block.word[nearest[near]]), block.word[tokens[near]]
    return sparse.csr_array((np.ones(near.sum()), places), (len(cities), block.shape[1]))


def _spread(cities: Indices, weights: sparse.csr_array, block: Block) -> Sums:
    """Cities x regions: the regions of the passages that have a city's words but not its name."""
    words, naming, parts = _words(block).T.tocsr(), _naming(cities, block), []
    for first in range(0, len(cities), 200):  # Cities x passages is dense.
        weighted = (weights[first : first + 200] @ words).toarray()
        weighted[naming[first : first + 200].nonzero()] = 0
        parts.append(sparse.csr_array(weighted @ block.regions))
    return (sparse.vstack(parts, "csr"),)
