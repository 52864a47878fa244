"""The collapsed Gibbs kernel. It draws each token's topic k, exactly, with probability

    (n_pk + prior_pk + alpha) * (n_wk + beta) / (n_k + V * beta)

times, for a toponym, the weight that its options give k. Tokens are visited word by word, so the
second factor is one dense array that changes in two places per token. The first has three parts:
n_pk is summed over the passage's other tokens, the prior is a short list, and alpha's mass is kept
as sums over blocks of topics. A draw's cost thus hardly depends on the number of topics.

Indices are unsigned in the inner loops, which spares Numba its test for negative ones.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from toposcope.compilation import compiled, inlined
from toposcope.ragged import Array

_LANES = np.uint64(8)  # Sums that run side by side, so that no addition waits for the one before.
_BLOCK_BITS = np.uint64(5)
_STRIDE = np.uint64(4)
_LOOKAHEAD = 4
_ONE = np.uint64(1)


class Lists(NamedTuple):
    """A list of weighted topics for each passage, toponym or word."""

    bounds: Array
    topic: Array
    weight: Array


class TokenIndex(NamedTuple):
    """A shard's tokens, ordered by word and then by position."""

    word_bounds: Array
    owner: Array  # The token's passage, or for a toponym the complement (~) of its number.
    toponym_passage: Array
    passage_bounds: Array  # Where each passage's tokens would be, were they ordered by position.


class Seating(NamedTuple):
    """The tokens' topics again, passage by passage. Empty seats pad each to whole lanes."""

    bounds: Array
    topic: Array
    seat: Array  # Of each token.


def unassigned(tokens: int, size: int) -> Array:
    """Topics for tokens that have none yet. With `size` topics, the number `size` means none."""
    return np.full(tokens, size, np.uint16 if size < 2**16 else np.uint32)


@compiled
def seat_tokens(tokens: TokenIndex, topics: Array, size: int) -> Seating:
    bounds, lanes = np.zeros(len(tokens.passage_bounds), np.int64), np.int64(_LANES)
    for passage in range(len(bounds) - 1):
        length = tokens.passage_bounds[passage + 1] - tokens.passage_bounds[passage]
        bounds[passage + 1] = bounds[passage] + (length + lanes - 1) // lanes * lanes
    seated, seat = np.full(bounds[-1], size, topics.dtype), np.empty(len(topics), np.uint32)
    filled = bounds[:-1].copy()
    for token in range(len(topics)):
        passage = _passage_of(tokens.owner, tokens.toponym_passage, token)
        seat[token], seated[filled[passage]] = filled[passage], topics[token]
        filled[passage] += 1
    return Seating(bounds, seated, seat)


@compiled
def sweep(
    tokens: TokenIndex,
    topics: Array,
    seating: Seating,
    priors: Lists,
    options: Lists,
    others: Lists,
    totals: Array,
    smoothing: tuple[float, float, float],
    seed: np.uint64,
    tally: Array,
) -> None:
    """Draw every token's topic once, updating `topics`, `seating` and `totals` in place.

    `others` holds each word's counts outside these tokens, and `totals` each topic's count over
    everything. `smoothing` is alpha, beta and V * beta. A toponym with no options may take any
    topic. Each option's probability is added to `tally`.
    """
    alpha, beta, all_beta = smoothing
    word_bounds, owner, toponym_passage, _ = tokens
    seat_bounds, seated, seat = seating
    prior_bounds, prior_topic, prior_weight = priors
    none, state = np.uint64(len(totals)), seed
    counts, inverse = np.zeros(none), 1 / (totals + all_beta)
    blocks = np.zeros(((none >> _BLOCK_BITS) // _STRIDE + _ONE) * _STRIDE)
    factor = np.zeros(np.uint64(len(blocks)) << _BLOCK_BITS, np.float32)
    lanes, spread = np.zeros(_LANES, np.float32), np.zeros(none + _ONE)
    mass = 0.0
    topic: Any
    for topic in range(none):
        mass += _refresh(factor, blocks, topic, beta * inverse[topic])
    for word in range(len(word_bounds) - 1):
        first, last = np.uint64(word_bounds[word]), np.uint64(word_bounds[word + 1])
        elsewhere = range(np.uint64(others.bounds[word]), np.uint64(others.bounds[word + 1]))
        for at in elsewhere:
            topic = np.uint64(others.topic[at])
            counts[topic] = others.weight[at]
            mass += _refresh(factor, blocks, topic, (counts[topic] + beta) * inverse[topic])
        for token in range(first, last):
            topic = np.uint64(topics[token])
            if topic != none:
                counts[topic] += 1
                mass += _refresh(factor, blocks, topic, (counts[topic] + beta) * inverse[topic])
        for token in range(first, last):
            ahead = min(np.int64(token) + _LOOKAHEAD, len(topics) - 1)
            _prefetch(seated, seat_bounds[_passage_of(owner, toponym_passage, ahead)])
            passage, old = _passage_of(owner, toponym_passage, token), np.uint64(topics[token])
            start, stop = np.uint64(seat_bounds[passage]), np.uint64(seat_bounds[passage + _ONE])
            seated[seat[token]] = none
            if old != none:
                counts[old] -= 1
                totals[old] -= 1
                inverse[old] = 1 / (totals[old] + all_beta)
                mass += _refresh(factor, blocks, old, (counts[old] + beta) * inverse[old])
            state, uniform = _uniform(state)
            toponym = ~owner[token]
            if toponym >= 0 and options.bounds[toponym] < options.bounds[toponym + 1]:
                _spread(seating, priors, passage, spread, 1.0)
                new = _draw_option(options, toponym, spread, factor, alpha, uniform, tally)
                _spread(seating, priors, passage, spread, 0.0)
            else:
                low, high = (
                    np.uint64(prior_bounds[passage]),
                    np.uint64(prior_bounds[passage + _ONE]),
                )
                prior = np.float32(0)
                for at in range(low, high):
                    prior += prior_weight[at] * factor[np.uint32(prior_topic[at])]
                used = _weigh_seats(seated, start, stop, factor, lanes)
                target = uniform * (np.float64(used) + prior + alpha * mass)
                if target < used:
                    new = _draw_seat(seated, start, stop, factor, lanes, target)
                elif target - used < prior:
                    new = _draw_prior(prior_topic, prior_weight, low, high, factor, target - used)
                else:
                    new = _draw_any(factor, blocks, (target - used - prior) / alpha)
                if new >= none:  # Rounding ran past the last topic with any mass.
                    new = old if old != none else np.uint64(0)
            topics[token] = seated[seat[token]] = new
            counts[new] += 1
            totals[new] += 1
            inverse[new] = 1 / (totals[new] + all_beta)
            mass += _refresh(factor, blocks, new, (counts[new] + beta) * inverse[new])
        for at in elsewhere:
            topic = np.uint64(others.topic[at])
            counts[topic] = 0
            mass += _refresh(factor, blocks, topic, beta * inverse[topic])
        for token in range(first, last):
            topic = np.uint64(topics[token])
            counts[topic] = 0
            mass += _refresh(factor, blocks, topic, beta * inverse[topic])


@inlined
def _passage_of(owner: Array, toponym_passage: Array, token: Any) -> Any:
    code = owner[np.uint64(token)]
    return np.uint64(code if code >= 0 else toponym_passage[~code])


@inlined
def _refresh(factor: Array, blocks: Array, topic: Any, value: float) -> Any:
    """Set a topic's factor, and return the change."""
    change = np.float64(np.float32(value)) - np.float64(factor[topic])
    factor[topic] = value
    blocks[topic >> _BLOCK_BITS] += change
    return change


@inlined
def _uniform(state: np.uint64) -> tuple[np.uint64, Any]:
    """The next state and number of SplitMix64."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state, np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


@inlined
def _weigh_seats(seated: Array, start: Any, stop: Any, factor: Array, lanes: Array) -> Any:
    """The sum of the factors of a passage's tokens. `lanes` gets the sum before each lane."""
    a = b = c = d = e = f = g = h = np.float32(0)
    at = start
    while at < stop:
        a += factor[seated[at]]
        b += factor[seated[at + np.uint64(1)]]
        c += factor[seated[at + np.uint64(2)]]
        d += factor[seated[at + np.uint64(3)]]
        e += factor[seated[at + np.uint64(4)]]
        f += factor[seated[at + np.uint64(5)]]
        g += factor[seated[at + np.uint64(6)]]
        h += factor[seated[at + np.uint64(7)]]
        at += _LANES
    half = (a + b) + (c + d)
    lanes[1], lanes[2], lanes[3], lanes[4] = a, a + b, (a + b) + c, half
    lanes[5], lanes[6], lanes[7] = half + e, half + (e + f), half + ((e + f) + g)
    return half + ((e + f) + (g + h))


@inlined
def _draw_seat(
    seated: Array, start: Any, stop: Any, factor: Array, lanes: Array, target: float
) -> Any:
    lane = np.uint64(0)
    for other in range(1, 8):
        lane += np.uint64(lanes[other] <= target)
    at, left = start + lane, np.float32(target - lanes[lane])
    while at + _LANES < stop and left >= factor[seated[at]]:
        left -= factor[seated[at]]
        at += _LANES
    return np.uint64(seated[at])


@inlined
def _draw_prior(topic: Array, weight: Array, at: Any, stop: Any, factor: Array, left: float) -> Any:
    while at + _ONE < stop and left >= weight[at] * factor[topic[at]]:
        left -= weight[at] * factor[topic[at]]
        at += _ONE
    return np.uint64(topic[at])


@inlined
def _draw_any(factor: Array, blocks: Array, left: float) -> Any:
    block, left = _find(blocks, np.uint64(0), np.uint64(len(blocks)), left)
    return _find(factor, block << _BLOCK_BITS, block + _ONE << _BLOCK_BITS, left)[0]


@inlined
def _find(masses: Array, at: Any, stop: Any, left: float) -> tuple[Any, float]:
    """Where the running sum passes `left`, and what is left there. It goes four at a time."""
    while True:
        one = np.float64(masses[at])
        two = one + masses[at + _ONE]
        three = two + masses[at + np.uint64(2)]
        four = three + masses[at + np.uint64(3)]
        if left < four or at + _STRIDE == stop:
            passed = three if left >= three else two if left >= two else one if left >= one else 0.0
            steps = np.uint64(left >= one) + np.uint64(left >= two) + np.uint64(left >= three)
            return at + steps, left - passed
        at, left = at + _STRIDE, left - four


@compiled
def _spread(seating: Seating, priors: Lists, passage: Any, spread: Array, keep: float) -> None:
    """Add a passage's counts and prior to a dense array, or with `keep` at 0, clear them."""
    for at in range(seating.bounds[passage], seating.bounds[passage + _ONE]):
        spread[seating.topic[at]] = keep * (spread[seating.topic[at]] + 1)
    for at in range(priors.bounds[passage], priors.bounds[passage + _ONE]):
        spread[priors.topic[at]] = keep * (spread[priors.topic[at]] + priors.weight[at])


@compiled
def _draw_option(
    options: Lists,
    toponym: int,
    spread: Array,
    factor: Array,
    alpha: float,
    uniform: float,
    tally: Array,
) -> Any:
    first, last = options.bounds[toponym], options.bounds[toponym + 1]
    total = running = 0.0
    for at in range(first, last):
        topic = options.topic[at]
        total += options.weight[at] * (spread[topic] + alpha) * factor[topic]
    chosen = first
    for at in range(first, last):
        topic = options.topic[at]
        share = options.weight[at] * (spread[topic] + alpha) * factor[topic] / total
        tally[at] += share
        running += share
        chosen += running <= uniform
    return np.uint64(options.topic[min(chosen, last - 1)])


@intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask the processor for the five cache lines from `array[index]` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address, int32 = builder.gep(values, [arguments[1]]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
        fetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        for line in range(5):
            builder.call(fetch, [builder.gep(address, [int32(32 * line)]), *map(int32, (0, 3, 1))])

    return types.void(array, index), emit
