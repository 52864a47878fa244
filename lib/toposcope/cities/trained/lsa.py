"""Latent semantic analysis: the leading singular vectors of the passages x words matrix.

Counts get log-entropy weights. The matrix stays on the executors, and subspace iteration needs only
its products with a thin matrix (Halko, Martinsson and Tropp's randomised SVD).
"""

from functools import partial
from operator import add

import numpy as np
from scipy import linalg, sparse

from toposcope.cities.trained.blocks import Block, make_blocks
from toposcope.cities.trained.text import Text
from toposcope.core.arrays import Floats

_PASSES = 5
_SPARE_DIMENSIONS = 30


def lsa_vectors(text: Text, dimensions: int, seed: int) -> Floats:
    """Each city's row of V times the singular values."""
    blocks = make_blocks(text)
    uses, spread, passages = blocks.map(_sums).reduce(add)
    entropy = np.log(np.maximum(uses, 1)) - spread / np.maximum(uses, 1)
    weights = 1 - entropy / np.log(passages + 1)
    matrices = blocks.map(partial(_weighted, weights)).cache()

    words = len(text.vocabulary)
    width = min(dimensions + _SPARE_DIMENSIONS, words)
    product = np.random.default_rng(seed).normal(size=(words, width))
    for _ in range(_PASSES):
        basis = linalg.qr(product, mode="economic", check_finite=False)[0]
        shared = blocks.context.broadcast(basis)
        product = matrices.map(lambda a, q=shared: a.T @ (a @ q.value)).reduce(add)  # type: ignore[misc]
        shared.destroy()
    for cached in (blocks, matrices):
        cached.unpersist()
    squares, turns = np.linalg.eigh(basis.T @ product)
    leading = np.flatnonzero(squares > 1e-10 * squares[-1])[::-1][:dimensions]
    return product[text.city_words] @ turns[:, leading] / np.sqrt(squares[leading])


def _sums(block: Block) -> Floats:
    """For each word, the sums of n and of n log n over passages, and the number of passages."""
    counts = block.counts()
    terms = (counts.data, counts.data * np.log(counts.data))
    sums = [np.bincount(counts.indices, term, block.shape[1]) for term in terms]
    return np.array([*sums, np.full(block.shape[1], block.shape[0])])


def _weighted(weights: Floats, block: Block) -> sparse.csr_array:
    counts = block.counts()
    counts.data = np.log1p(counts.data) * weights[counts.indices]
    return counts
