"""The collapsed Gibbs kernel. It draws each token's topic k, exactly, with probability

    (n_pk + prior_pk + alpha) * (n_wk + beta) / (n_k + V * beta)

times, for a toponym, the weight that its options give k. Tokens are visited word by word, so the
second factor is one dense array that changes in two places per token. The first factor is a short
list for each passage plus the constant `alpha`, whose mass is kept as sums over blocks of topics.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from toposcope.compilation import compiled, inlined
from toposcope.ragged import Array

UNASSIGNED = -1

_ONE = 256  # A list holds counts plus priors in fixed point, so adding and removing are exact.
_BLOCK_BITS = 5
_LOOKAHEAD = 6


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


class Mixtures(NamedTuple):
    """Passage p has `data[starts[p]]` topics, which follow it in pairs of topic and weight."""

    starts: Array
    data: Array


@compiled
def stable_order(owners: Array, bounds: Array) -> Array:
    """The positions of `owners` in sorted order, given the bounds that they have once sorted."""
    order, filled = np.empty(len(owners), np.int32), bounds[:-1].copy()
    for at, owner in enumerate(owners):
        order[filled[owner]] = at
        filled[owner] += 1
    return order


@compiled
def gather_mixtures(tokens: TokenIndex, topics: Array, priors: Lists, size: int) -> Mixtures:
    """Each passage's prior plus the topics of its tokens, out of `size` topics."""
    bounds = tokens.passage_bounds
    by_passage, filled = np.empty(len(topics), np.int32), bounds[:-1].copy()
    for token in range(len(topics)):
        passage = _passage_of(tokens, token)
        by_passage[filled[passage]] = topics[token]
        filled[passage] += 1
    starts = np.zeros(len(bounds), np.int64)
    for passage in range(len(filled)):
        room = bounds[passage + 1] - bounds[passage]
        room += priors.bounds[passage + 1] - priors.bounds[passage]
        starts[passage + 1] = starts[passage] + 2 + 2 * min(room, size)
    data, place = np.zeros(starts[-1], np.int32), np.zeros(size, np.int64)
    for passage in range(len(filled)):
        start = starts[passage]
        for at in range(priors.bounds[passage], priors.bounds[passage + 1]):
            _gather(data, start, place, priors.topic[at], _fixed(priors.weight[at]))
        for at in range(bounds[passage], bounds[passage + 1]):
            if by_passage[at] != UNASSIGNED:
                _gather(data, start, place, by_passage[at], _ONE)
    return Mixtures(starts, data)


@compiled
def sweep(
    tokens: TokenIndex,
    topics: Array,
    mixtures: Mixtures,
    options: Lists,
    others: Lists,
    totals: Array,
    smoothing: tuple[float, float, float],
    seed: np.uint64,
    tally: Array,
) -> None:
    """Draw every token's topic once, updating `topics`, `mixtures` and `totals` in place.

    `others` holds each word's counts outside these tokens, and `totals` each topic's count over
    everything. `smoothing` is alpha, beta and V * beta. A toponym with no options may take any
    topic. Each option's probability is added to `tally`.
    """
    alpha, beta, all_beta = smoothing
    size, data, state = len(totals), mixtures.data, seed
    counts, inverse = np.zeros(size), 1 / (totals + all_beta)
    factor = np.zeros((size >> _BLOCK_BITS) + 1 << _BLOCK_BITS, np.float32)
    blocks, running = np.zeros((size >> _BLOCK_BITS) + 1), np.empty(size + 1, np.float32)
    spread, sums = np.zeros(size, np.int32), np.empty(len(options.topic) + 1)
    mass = 0.0
    for topic in range(size):
        mass += _refresh(factor, blocks, topic, beta * inverse[topic])
    for word in range(len(tokens.word_bounds) - 1):
        first, last = tokens.word_bounds[word], tokens.word_bounds[word + 1]
        for at in range(others.bounds[word], others.bounds[word + 1]):
            topic = others.topic[at]
            counts[topic] = others.weight[at]
            mass += _refresh(factor, blocks, topic, (counts[topic] + beta) * inverse[topic])
        for topic in topics[first:last]:
            if topic != UNASSIGNED:
                counts[topic] += 1
                mass += _refresh(factor, blocks, topic, (counts[topic] + beta) * inverse[topic])
        for token in range(first, last):
            if token + _LOOKAHEAD < len(topics):
                _prefetch(data, mixtures.starts[_passage_of(tokens, token + _LOOKAHEAD)])
            start, old = mixtures.starts[_passage_of(tokens, token)], topics[token]
            if old != UNASSIGNED:
                counts[old] -= 1
                totals[old] -= 1
                inverse[old] = 1 / (totals[old] + all_beta)
                mass += _refresh(factor, blocks, old, (counts[old] + beta) * inverse[old])
            state, uniform = _uniform(state)
            listed, old_at = _weigh(data, start, old, factor, running)
            toponym, new_at = ~tokens.owner[token], -1
            if toponym >= 0 and options.bounds[toponym] < options.bounds[toponym + 1]:
                new = _draw_option(
                    options, toponym, data, start, old, factor, alpha, uniform, spread, sums, tally
                )
            else:
                target = uniform * (listed + alpha * _ONE * mass)
                if target < listed:
                    new_at = _first_above(running, data[start], target)
                    new = data[start + 2 + 2 * new_at]
                else:
                    new = min(_draw_any(factor, blocks, (target - listed) / alpha / _ONE), size - 1)
            if new != old:
                _move(data, start, old_at, new, new_at)
                topics[token] = new
            counts[new] += 1
            totals[new] += 1
            inverse[new] = 1 / (totals[new] + all_beta)
            mass += _refresh(factor, blocks, new, (counts[new] + beta) * inverse[new])
        for topic in others.topic[others.bounds[word] : others.bounds[word + 1]]:
            counts[topic] = 0
            mass += _refresh(factor, blocks, topic, beta * inverse[topic])
        for topic in topics[first:last]:
            if counts[topic]:
                counts[topic] = 0
                mass += _refresh(factor, blocks, topic, beta * inverse[topic])


@compiled
def count_words(word_bounds: Array, topics: Array, size: int) -> Lists:
    """How many of each word's tokens have each topic."""
    bounds, place = np.zeros(len(word_bounds), np.int64), np.full(size, -1)
    topic_of, weight = np.empty(len(topics), np.int32), np.empty(len(topics), np.int32)
    filled = 0
    for word in range(len(word_bounds) - 1):
        for topic in topics[word_bounds[word] : word_bounds[word + 1]]:
            if topic == UNASSIGNED:
                continue
            if place[topic] < bounds[word]:
                place[topic], topic_of[filled], weight[filled] = filled, topic, 0
                filled += 1
            weight[place[topic]] += 1
        bounds[word + 1] = filled
    return Lists(bounds, topic_of[:filled].copy(), weight[:filled].copy())


@compiled
def list_mixtures(mixtures: Mixtures) -> Lists:
    """Each passage's counts plus its prior."""
    bounds = np.zeros(len(mixtures.starts), np.int64)
    for passage in range(len(bounds) - 1):
        bounds[passage + 1] = bounds[passage] + mixtures.data[mixtures.starts[passage]]
    topic, weight = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.float32)
    for passage in range(len(bounds) - 1):
        for at in range(bounds[passage], bounds[passage + 1]):
            pair = mixtures.starts[passage] + 2 + 2 * (at - bounds[passage])
            topic[at], weight[at] = mixtures.data[pair], mixtures.data[pair + 1] / _ONE
    return Lists(bounds, topic, weight)


@compiled
def log_beta(bounds: Array, weights: Array, smoothing: float, size: int) -> float:
    """The sum over lists of log B(weights + smoothing) - log B(smoothing), in `size` dimensions.

    This is the Dirichlet-multinomial log-likelihood of the lists, taken as counts.
    """
    total, each, whole = 0.0, math.lgamma(smoothing), math.lgamma(size * smoothing)
    for row in range(len(bounds) - 1):
        length = 0.0
        for weight in weights[bounds[row] : bounds[row + 1]]:
            total += math.lgamma(weight + smoothing) - each
            length += weight
        total -= math.lgamma(length + size * smoothing) - whole
    return total


@inlined
def _passage_of(tokens: TokenIndex, token: int) -> Any:
    owner = tokens.owner[token]
    return owner if owner >= 0 else tokens.toponym_passage[~owner]


@inlined
def _fixed(weight: float) -> int:
    return max(1, round(weight * _ONE))


@inlined
def _gather(data: Array, start: int, place: Array, topic: int, weight: int) -> None:
    if place[topic] <= start:
        place[topic] = start + 2 + 2 * data[start]
        data[place[topic]] = topic
        data[start] += 1
    data[place[topic] + 1] += weight


@inlined
def _refresh(factor: Array, blocks: Array, topic: int, value: float) -> Any:
    """Set a topic's factor, and return the change."""
    at = np.uint64(topic)
    change = np.float64(np.float32(value)) - np.float64(factor[at])
    factor[at] = value
    blocks[at >> np.uint64(_BLOCK_BITS)] += change
    return change


@inlined
def _uniform(state: np.uint64) -> tuple[np.uint64, Any]:
    """The next state and number of SplitMix64."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state, np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


@inlined
def _weigh(data: Array, start: int, old: int, factor: Array, running: Array) -> tuple[Any, Any]:
    """The mass of a passage's list without the token itself, and where its topic is listed."""
    total, old_at = np.float32(0), np.int64(-1)
    pairs = np.uint64(start + 2)  # Unsigned indices spare Numba its test for negative ones.
    for at in range(np.uint64(data[start])):
        topic, weight = data[pairs + at + at], data[pairs + at + at + np.uint64(1)]
        old_at = np.int64(at) if topic == old else old_at
        total += np.float32(weight - _ONE * (topic == old)) * factor[np.uint32(topic)]
        running[at] = total
    return total, old_at


@inlined
def _first_above(running: Array, length: int, target: float) -> Any:
    below = 0
    for at in range(np.uint64(length)):  # No branch, so that it runs on vectors.
        below += running[at] <= target
    return below


@inlined
def _draw_any(factor: Array, blocks: Array, target: float) -> int:
    block = 0
    while block < len(blocks) - 1 and target >= blocks[np.uint64(block)]:
        target -= blocks[np.uint64(block)]
        block += 1
    topic = block << _BLOCK_BITS
    while topic < (block + 1 << _BLOCK_BITS) - 1 and target >= factor[np.uint64(topic)]:
        target -= factor[np.uint64(topic)]
        topic += 1
    return topic


@inlined
def _draw_option(
    options: Lists,
    toponym: int,
    data: Array,
    start: int,
    old: int,
    factor: Array,
    alpha: float,
    uniform: float,
    spread: Array,
    sums: Array,
    tally: Array,
) -> Any:
    first, last = options.bounds[toponym], options.bounds[toponym + 1]
    pairs = range(start + 2, start + 2 + 2 * data[start], 2)
    for pair in pairs:
        spread[data[pair]] = data[pair + 1] - _ONE * (data[pair] == old)
    sums[first] = 0
    for at in range(first, last):
        topic = options.topic[at]
        mass = options.weight[at] * (spread[topic] / _ONE + alpha) * factor[topic]
        sums[at + 1] = sums[at] + mass
    for pair in pairs:
        spread[data[pair]] = 0
    chosen = first
    for at in range(first, last):
        tally[at] += (sums[at + 1] - sums[at]) / sums[last]
        chosen += sums[at + 1] <= uniform * sums[last]
    return options.topic[min(chosen, last - 1)]


@inlined
def _move(data: Array, start: int, old_at: int, new: int, new_at: Any) -> None:
    """Move one token in a passage's list. A position of -1 is none (old) or unknown (new)."""
    pairs = start + 2
    if new_at < 0:
        for at in range(np.uint64(data[start])):
            new_at = np.int64(at) if data[np.uint64(pairs) + at + at] == new else new_at
    if new_at >= 0:
        data[pairs + 2 * new_at + 1] += _ONE
    if old_at >= 0:
        data[pairs + 2 * old_at + 1] -= _ONE
        if data[pairs + 2 * old_at + 1] == 0:
            data[start] -= 1
            data[pairs + 2 * old_at] = data[pairs + 2 * data[start]]
            data[pairs + 2 * old_at + 1] = data[pairs + 2 * data[start] + 1]
    if new_at < 0:
        data[pairs + 2 * data[start]], data[pairs + 2 * data[start] + 1] = new, _ONE
        data[start] += 1


@intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    """Ask the processor for the three cache lines from `array[index]` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address, int32 = builder.gep(values, [arguments[1]]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
        fetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        for line in range(3):
            builder.call(fetch, [builder.gep(address, [int32(16 * line)]), *map(int32, (0, 3, 1))])

    return types.void(array, index), emit
