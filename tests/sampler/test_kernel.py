import itertools

import numpy as np
import pytest
from scipy import sparse
from scipy.special import gammaln

from toposcope.core.ragged import owners_of
from toposcope.core.topic_lists import lists_of, matrix_of
from toposcope.resolver.shards import index_tokens
from toposcope.sampler import kernel
from toposcope.sampler.counts import count_topics, log_likelihood

ALPHA, BETA = 0.4, 0.2


def lists(rows):
    return lists_of(sparse.csr_array(np.array(rows, float)))


def joint(passages, words, topics, prior, options, others):
    """log p(words, topics) up to a constant, straight from the model's definition."""
    by_passage, by_word = prior + ALPHA, others + BETA
    np.add.at(by_passage, (passages, topics), 1)
    np.add.at(by_word, (words, topics), 1)
    allowed = np.prod([weights[topics[token]] for token, weights in options.items()])
    total = gammaln(by_passage).sum() + gammaln(by_word).sum() - gammaln(by_word.sum(0)).sum()
    return total + np.log(allowed) if allowed else -np.inf


class Sampler:
    def __init__(self, words, passages, weights, prior, others):
        self.size = prior.shape[1]
        self.tokens = index_tokens(words, passages, len(weights), (len(prior), len(others)))
        self.topics = kernel.unassigned(len(words), self.size)
        self.seating = kernel.seat_tokens(self.tokens, self.topics, lists(prior), self.size)
        self.options = lists(np.reshape(weights, (-1, self.size)))
        self.totals, self.tally = others.sum(0), np.zeros(len(self.options.topic))
        self.given = kernel.Given(self.options, lists(others), (ALPHA, BETA, BETA * len(others)))
        self.state = kernel.State(self.topics, self.seating, self.totals, self.tally)

    def sweeps(self, count):
        for seed in np.random.SeedSequence(1).generate_state(count, np.uint64):
            kernel.sweep(self.tokens, self.state, self.given, seed)
            yield self.topics


@pytest.mark.parametrize("plain", [True, False], ids=["published", "priors and other shards"])
def test_long_run_frequencies_match_the_enumerated_posterior(plain):
    words, passages = np.array([0, 0, 1, 1, 2], np.int32), np.array([0, 1, 0, 0, 1])
    weights = [1, 0, 1] if plain else [0.7, 0, 0.3]
    prior = np.zeros((2, 3)) if plain else np.array([[1.5, 0, 0.25], [0, 0.75, 0]])
    others = np.zeros((3, 3)) if plain else np.array([[2.0, 0, 1], [0, 3, 0], [0, 0, 1]])
    states = list(itertools.product(range(3), repeat=5))
    exact = np.exp(
        [joint(passages, words, np.array(z), prior, {4: weights}, others) for z in states]
    )
    exact /= exact.sum()

    sampler, draws = Sampler(words, passages, [weights], prior, others), 60_000
    codes = [topics @ 3 ** np.arange(5)[::-1] for topics in sampler.sweeps(draws)]
    seen = np.bincount(codes, minlength=len(states)) / draws

    assert not seen[exact == 0].any()
    assert np.abs(seen - exact).sum() / 2 < 0.025
    assert sampler.tally[0] / draws == pytest.approx(exact[0::3].sum(), abs=0.01)


def test_one_draw_among_many_topics_and_seats_has_the_exact_distribution():
    """Pinned toponyms fill several rows of lanes, and 70 topics take three blocks."""
    generator, size = np.random.default_rng(0), 70
    pinned = generator.integers(size, size=27)
    others = np.vstack([generator.integers(4, size=size), np.full(size, 5.0)])
    prior = generator.random((1, size)) * (generator.random(size) < 0.2)
    words, passages = np.array([0] + [1] * 27, np.int32), np.zeros(28, np.int64)
    sampler = Sampler(words, passages, np.eye(size)[pinned], prior, others)
    seen = np.bincount([topics[0] for topics in sampler.sweeps(40_000)], minlength=size) / 40_000

    seated = np.bincount(pinned, minlength=size)
    exact = (seated + prior[0] + ALPHA) * (others[0] + BETA) / (others.sum(0) + seated + 2 * BETA)
    assert np.abs(seen - exact / exact.sum()).sum() / 2 < 0.025


def test_counts_stay_true_and_toponyms_keep_to_their_options():
    generator, size = np.random.default_rng(0), 40
    words, passages = (
        generator.integers(30, size=900, dtype=np.int32),
        generator.integers(12, size=900),
    )
    allowed = generator.random((100, size)) < 0.1
    allowed[:, 7] = True
    sampler = Sampler(words, passages, allowed, np.zeros((12, size)), np.zeros((30, size)))
    is_toponym = sampler.tokens.owner < 0
    for topics in sampler.sweeps(20):
        assert allowed[~sampler.tokens.owner[is_toponym], topics[is_toponym]].all()
        assert np.array_equal(sampler.totals, np.bincount(topics, minlength=size))
        assert np.array_equal(sampler.seating.topic[sampler.seating.seat], topics)
    by_passage = np.zeros((12, size))
    owner = sampler.tokens.owner
    np.add.at(by_passage, (np.where(owner < 0, passages[800:][~owner % 100], owner), topics), 1)
    seated = matrix_of(kernel.seated_lists(sampler.seating, size), size)
    assert np.array_equal(seated.toarray(), by_passage)
    expected = np.zeros((30, size))
    np.add.at(expected, (owners_of(sampler.tokens.word_bounds), sampler.topics), 1)
    assert np.array_equal(
        count_topics(sampler.tokens.word_bounds, topics, size).toarray(), expected
    )


def test_the_log_likelihood_is_the_dirichlet_multinomial():
    counts = np.array([[3, 0, 1.5], [0, 0, 0], [100, 2, 0]])
    expected = gammaln(counts + BETA).sum() - gammaln((counts + BETA).sum(1)).sum()
    expected -= 9 * gammaln(BETA) - 3 * gammaln(3 * BETA)
    assert log_likelihood(sparse.csr_array(counts), BETA) == pytest.approx(expected)
