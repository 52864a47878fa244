"""The collapsed Gibbs kernel. It draws each token's topic k, exactly, with probability

    (n_pk + prior_pk + alpha) * (n_wk + beta) / (n_k + V * beta)

times, for a toponym, the weight that its options give k. Tokens are visited word by word, so the
second factor is one dense array that changes in two places per token. The first has two parts:
n_pk + prior_pk is a short list of the passage's topics, and alpha's mass is kept as sums over
blocks of topics. A draw's cost thus hardly depends on the number of topics.

Indices are unsigned in the inner loops, which spares Numba its test for negative ones.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from toposcope.core.arrays import Floats, Indices
from toposcope.core.compilation import compiled, inlined
from toposcope.core.ragged import bounds_of, ranges
from toposcope.core.topic_lists import Lists
from toposcope.resolver.shards import TokenIndex

_LANES = np.uint64(8)  # Sums that run side by side, so that no addition waits for the one before.
_BLOCK_BITS = np.uint64(5)
_STRIDE = np.uint64(4)
_LOOKAHEAD = 4
_ONE = np.uint64(1)


class Seating(NamedTuple):
    """Each passage's n_pk + prior_pk as a list of seats, from `spans[p, 0]` to `spans[p, 1]`.

    A topic may have several seats. Empty ones follow, so that a list can be read in whole lanes.
    """

    spans: Indices
    topic: Indices
    weight: Floats
    seat: Indices  # Of each token. Seat 0 is no passage's, and takes those that have no topic.


class State(NamedTuple):
    """What a sweep changes."""

    topics: Indices  # Of each token.
    seating: Seating
    totals: Floats  # Each topic's count over the whole corpus.
    tally: Floats  # Each option's probability is added to it.


class Given(NamedTuple):
    """What a sweep holds fixed."""

    options: Lists  # Of each toponym. One that has none may take any topic.
    others: Lists  # Each word's counts outside these tokens.
    smoothing: tuple[float, float, float]  # Alpha, beta and V * beta.


def unassigned(tokens: int, size: int) -> Indices:
    """Topics for tokens that have none yet. With `size` topics, the number `size` means none."""
    return np.full(tokens, size, np.uint16 if size < 2**16 else np.uint32)


@compiled
def seat_tokens(tokens: TokenIndex, topics: Indices, priors: Lists, size: int) -> Seating:
    """A seat for each token and each entry of the prior, with room for a sweep's new ones."""
    spans, room = np.empty((len(priors.bounds) - 1, 2), np.uint32), 1
    for passage in range(len(spans)):
        spans[passage] = room
        length = tokens.passage_bounds[passage + 1] - tokens.passage_bounds[passage]
        room += 2 * length + priors.bounds[passage + 1] - priors.bounds[passage] + np.int64(_LANES)
    topic, weight = np.zeros(room, topics.dtype), np.zeros(room, np.float32)
    seating = Seating(spans, topic, weight, np.zeros(len(topics), np.uint32))
    for passage in range(len(spans)):
        for at in range(priors.bounds[passage], priors.bounds[passage + 1]):
            seat = _new_seat(spans, passage)
            topic[seat], weight[seat] = priors.topic[at], priors.weight[at]
    for token in range(len(topics)):
        if topics[token] != size:
            seat = _new_seat(spans, _passage_of(tokens.owner, tokens.toponym_passage, token))
            seating.seat[token], topic[seat], weight[seat] = seat, topics[token], 1
    return seating


def seated_lists(seating: Seating, size: int) -> Lists:
    """Each passage's n_pk + prior_pk."""
    _merge_seats(seating, size)
    starts, stops = seating.spans.astype(np.int64).T
    seats = ranges(starts, stops - starts)
    return Lists(
        bounds_of(stops - starts), seating.topic[seats].astype(np.int32), seating.weight[seats]
    )


@compiled
def _merge_seats(seating: Seating, size: int) -> None:
    """Leave each passage one seat for each topic that it has."""
    spans, topic, weight, seat = seating
    moved, place = np.empty(len(topic), np.uint32), np.zeros(size, np.uint32)
    moved[0] = 0
    for passage in range(len(spans)):
        start = filled = spans[passage, 0]
        for at in range(start, spans[passage, 1]):
            own, share = topic[at], weight[at]
            weight[at] = 0
            is_new = place[own] < start
            to = filled if is_new else place[own]
            if share > 0:
                topic[to], place[own], moved[at] = own, to, to
                weight[to] += share
                filled += np.uint32(is_new)
        spans[passage, 1] = filled
    for token in range(len(seat)):
        seat[token] = moved[seat[token]]


@compiled
def sweep(tokens: TokenIndex, drawn: State, given: Given, seed: np.uint64) -> None:
    """Draw every token's topic once, in place."""
    topics, seating, totals, tally = drawn
    options, others, (alpha, beta, all_beta) = given
    word_bounds, owner, toponym_passage, _ = tokens
    spans, seated, weights, seat = seating
    _merge_seats(seating, len(totals))
    none, state = np.uint64(len(totals)), seed
    counts, spread = np.zeros(none), np.zeros(none)
    blocks = np.zeros(((none >> _BLOCK_BITS) // _STRIDE + _ONE) * _STRIDE)
    factor = np.zeros(np.uint64(len(blocks)) << _BLOCK_BITS, np.float32)
    lanes, partial = np.zeros(_LANES, np.float32), np.zeros(len(blocks) + (1 << _BLOCK_BITS))
    mass = 0.0

    def recount(topic: Any, count: float, total: float) -> Any:
        """Set a topic's counts and its factor, and return the change in the factor."""
        counts[topic], totals[topic] = count, total
        value = np.float32((count + beta) / (total + all_beta))
        change = np.float64(value) - np.float64(factor[topic])
        factor[topic] = value
        blocks[topic >> _BLOCK_BITS] += change
        return change

    topic: Any
    for topic in range(none):
        mass += recount(topic, 0.0, totals[topic])
    for word in range(len(word_bounds) - 1):
        first, last = np.uint64(word_bounds[word]), np.uint64(word_bounds[word + 1])
        elsewhere = range(np.uint64(others.bounds[word]), np.uint64(others.bounds[word + 1]))
        for at in elsewhere:
            topic = np.uint64(others.topic[at])
            mass += recount(topic, np.float64(others.weight[at]), totals[topic])
        for token in range(first, last):
            topic = np.uint64(topics[token])
            if topic != none:
                mass += recount(topic, counts[topic] + 1, totals[topic])
        for token in range(first, last):
            ahead = min(np.int64(token) + _LOOKAHEAD, len(topics) - 1)
            coming = spans[_passage_of(owner, toponym_passage, ahead), 0]
            _prefetch(seated, coming)
            _prefetch(weights, coming)
            passage, old = _passage_of(owner, toponym_passage, token), np.uint64(topics[token])
            start, stop = np.uint64(spans[passage, 0]), np.uint64(spans[passage, 1])
            left = np.uint64(seat[token])
            if old != none:
                weights[left] -= np.float32(1)
                mass += recount(old, counts[old] - 1, totals[old] - 1)
            state, uniform = _uniform(state)
            toponym, taken = ~owner[token], np.uint64(0)
            if toponym >= 0 and options.bounds[toponym] < options.bounds[toponym + 1]:
                _spread(seating, passage, spread, 1.0)
                new = _draw_option(options, toponym, spread, factor, alpha, uniform, tally)
                _spread(seating, passage, spread, 0.0)
                taken = left if new == old else taken
            else:
                used = _weigh_seats(seated, weights, start, stop, factor, lanes)
                target = uniform * (np.float64(used) + alpha * mass)
                if target < used:
                    taken = _draw_seat(seated, weights, start, stop, factor, lanes, target)
                    new = np.uint64(seated[taken])
                else:
                    new = _draw_any(factor, blocks, (target - used) * (1 / alpha), partial)
                if new >= none or taken >= stop:  # Rounding ran past the last with any mass.
                    new, taken = old if old != none else np.uint64(0), np.uint64(0)
            if not taken:
                is_free = (left > 0) & (weights[left] == 0)
                taken = left if is_free else stop
                seated[taken], spans[passage, 1] = new, stop + np.uint64(not is_free)
            topics[token], seat[token] = new, taken
            weights[taken] += np.float32(1)
            mass += recount(new, counts[new] + 1, totals[new] + 1)
        for at in elsewhere:
            topic = np.uint64(others.topic[at])
            mass += recount(topic, 0.0, totals[topic])
        for token in range(first, last):
            topic = np.uint64(topics[token])
            mass += recount(topic, 0.0, totals[topic])


@inlined
def _passage_of(owner: Indices, toponym_passage: Indices, token: Any) -> Any:
    code = owner[np.uint64(token)]
    return np.uint64(code if code >= 0 else toponym_passage[~code])


@inlined
def _uniform(state: np.uint64) -> tuple[np.uint64, Any]:
    """The next state and number of SplitMix64."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state, np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


@inlined
def _new_seat(spans: Indices, passage: Any) -> Any:
    spans[passage, 1] += 1
    return np.uint64(spans[passage, 1] - 1)


@inlined
def _weigh_seats(
    seated: Indices, weights: Floats, start: Any, stop: Any, factor: Floats, lanes: Floats
) -> Any:
    """The mass of a passage's seats. `lanes` gets the sum before each lane."""
    a = b = c = d = e = f = g = h = np.float32(0)
    at = start
    while at < stop:
        a += _mass(seated, weights, factor, at)
        b += _mass(seated, weights, factor, at + np.uint64(1))
        c += _mass(seated, weights, factor, at + np.uint64(2))
        d += _mass(seated, weights, factor, at + np.uint64(3))
        e += _mass(seated, weights, factor, at + np.uint64(4))
        f += _mass(seated, weights, factor, at + np.uint64(5))
        g += _mass(seated, weights, factor, at + np.uint64(6))
        h += _mass(seated, weights, factor, at + np.uint64(7))
        at += _LANES
    half = (a + b) + (c + d)
    lanes[1], lanes[2], lanes[3], lanes[4] = a, a + b, (a + b) + c, half
    lanes[5], lanes[6], lanes[7] = half + e, half + (e + f), half + ((e + f) + g)
    return half + ((e + f) + (g + h))


@inlined
def _mass(seated: Indices, weights: Floats, factor: Floats, at: Any) -> Any:
    return weights[at] * factor[seated[at]]


@inlined
def _draw_seat(
    seated: Indices,
    weights: Floats,
    start: Any,
    stop: Any,
    factor: Floats,
    lanes: Floats,
    target: float,
) -> Any:
    lane = np.uint64(0)
    for other in range(1, 8):
        lane += np.uint64(lanes[other] <= target)
    at, left = start + lane, np.float32(target - lanes[lane])
    while at + _LANES < stop and left >= _mass(seated, weights, factor, at):
        left -= _mass(seated, weights, factor, at)
        at += _LANES
    return at


@inlined
def _draw_any(factor: Floats, blocks: Floats, left: float, partial: Floats) -> Any:
    block, left = _find(blocks, np.uint64(0), np.uint64(len(blocks)), left, partial)
    return _find(factor, block << _BLOCK_BITS, _ONE << _BLOCK_BITS, left, partial)[0]


@inlined
def _find(masses: Floats, first: Any, size: Any, left: float, partial: Floats) -> tuple[Any, float]:
    """Where the running sum passes `left`, and what is left there. It goes four at a time,
    and counts where a search would stop, since the processor could not guess that."""
    total, passed, step = 0.0, np.uint64(0), _STRIDE
    while step < size:
        at = first + step - _STRIDE
        total += (masses[at] + masses[at + _ONE]) + (
            masses[at + np.uint64(2)] + masses[at + np.uint64(3)]
        )
        partial[step] = total
        passed += _STRIDE * np.uint64(total <= left)
        step += _STRIDE
    at, left = first + passed, left - partial[passed]
    one = np.float64(masses[at])
    two = one + masses[at + _ONE]
    three = two + masses[at + np.uint64(2)]
    partial[1], partial[2], partial[3] = one, two, three
    steps = np.uint64(left >= one) + np.uint64(left >= two) + np.uint64(left >= three)
    return at + steps, left - partial[steps]


@compiled
def _spread(seating: Seating, passage: Any, spread: Floats, keep: float) -> None:
    """Add a passage's seats to a dense array, or with `keep` at 0, clear them."""
    for at in range(seating.spans[passage, 0], seating.spans[passage, 1]):
        spread[seating.topic[at]] = keep * (spread[seating.topic[at]] + seating.weight[at])


@compiled
def _draw_option(
    options: Lists,
    toponym: int,
    spread: Floats,
    factor: Floats,
    alpha: float,
    uniform: float,
    tally: Floats,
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
    """Ask the processor for the three cache lines from `array[index]` on."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        values = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(values, [arguments[1]]), ir.IntType(8).as_pointer())
        int32 = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
        fetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        for line in range(3):
            builder.call(fetch, [builder.gep(address, [int32(64 * line)]), *map(int32, (0, 3, 1))])

    return types.void(array, index), emit
