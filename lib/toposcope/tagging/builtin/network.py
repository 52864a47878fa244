"""The network, and the files that it ships in.

The first layer reads a chosen word and `REACH` words on either side. The second reads the first's
output for the word, for the chosen words near it, and its mean over all uses of the word in the
text: one "Mr. Lincoln" tells on every other "Lincoln". Each sum runs in a fixed order and without
BLAS, so that no result depends on the rest of the batch.
"""

from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from toposcope import languages
from toposcope.core.arrays import Flags, Floats, Indices
from toposcope.core.compilation import compiled, inlined
from toposcope.tagging.builtin.features import OFFSETS, OWN, REACH, Features, Lexicon

FILE = Path(__file__).parent / "data" / "network.npz"  # What the languages share.
FILES = {code: languages.FOLDER / code / "tagger.npz" for code in languages.LANGUAGES}
LANGUAGES = tuple(code for code, file in FILES.items() if file.is_file())
WIDTH, FIRST, SECOND = 32, 96, 64  # Of the embeddings and of the two layers.
NEIGHBOURS = (-2, -1, 0, 1, 2)  # The chosen words that the second layer reads...
NEAR = 4  # ...if they are at most this many words away.


class Label(IntEnum):
    """The network's classes. The last three only help it to learn the others."""

    PLACE = 0  # The first word of a toponym.
    DEMONYM = 1
    INSIDE = 2  # A later word of either.
    NONE = 3
    PERSON = 4
    ORGANISATION = 5
    OTHER_NAME = 6


class Weights(NamedTuple):
    embeddings: Flags  # Whole numbers from -127 to 127. Their scale is folded into `first`.
    first: Floats
    first_bias: Floats
    second: Floats  # A matrix for each of `NEIGHBOURS`, and one for the mean.
    second_bias: Floats
    output: Floats
    output_bias: Floats


def save(language: str, lexicon: Lexicon, weights: Weights) -> None:
    """Arrays are stored by column, and hashes by their differences, which compress better."""
    shared, own = np.split(weights.embeddings, [OFFSETS[OWN]])
    np.savez_compressed(FILE, **weights._replace(embeddings=shared)._asdict())
    columns = lexicon._replace(hashes=np.diff(lexicon.hashes, prepend=np.uint32(0)))._asdict()
    arrays = {name: np.asfortranarray(array) for name, array in columns.items()}
    np.savez_compressed(FILES[language], embeddings=own, **arrays)  # type: ignore[arg-type]


@cache
def shipped(language: str) -> tuple[Lexicon, Weights]:
    with np.load(FILE) as shared, np.load(FILES[language]) as own:
        steps, *rest = (np.ascontiguousarray(own[name]) for name in Lexicon._fields)
        embeddings = np.concatenate([shared["embeddings"], own["embeddings"]])
        weights = Weights(embeddings, *(shared[name] for name in Weights._fields[1:]))
    return Lexicon(np.cumsum(steps, dtype=np.uint32), *rest), weights


def classify(features: Features, weights: Weights) -> Floats:
    """For each chosen word, the probabilities of the first three labels."""
    return _classify(features, weights)


@compiled
def _classify(features: Features, weights: Weights) -> Floats:
    rows, bounds, at, group = features.rows, features.bounds, features.at, features.group
    chances = np.empty((len(at), 3), np.float32)
    longest = np.diff(bounds).max() if len(at) else 0
    hidden = np.empty((longest, FIRST), np.float32)
    for text in range(len(bounds) - 1):
        low, high = bounds[text], bounds[text + 1]
        _first_layer(rows, at[low:high], weights, hidden)
        _second_layer(hidden, at[low:high], group[low:high] - low, weights, chances[low:high])
    return chances


@compiled
def _first_layer(rows: Indices, at: Indices, weights: Weights, hidden: Floats) -> None:
    span = 2 * REACH + 1
    window, total = np.zeros(span * WIDTH, np.float32), np.empty(WIDTH, np.int16)
    embeddings, matrix, bias = weights.embeddings, weights.first, weights.first_bias
    sums = np.empty(FIRST, np.float32)
    for word in range(len(at)):
        step = min(at[word] - at[word - 1], span) if word else span
        for index in range((span - step) * WIDTH):
            window[index] = window[np.uint64(index + step * WIDTH)]
        for place in range(span - step, span):
            for unit in range(WIDTH):
                total[unit] = 0
            for slot in range(rows.shape[1]):
                row = np.uint64(rows[at[word] - REACH + place, slot])
                for unit in range(WIDTH):
                    total[unit] += embeddings[row, unit]
            for unit in range(WIDTH):
                window[np.uint64(place * WIDTH + unit)] = total[unit]
        for unit in range(FIRST):
            sums[unit] = bias[unit]
        for i in range(0, span * WIDTH, 4):
            a, b, c, d = window[i], window[i + 1], window[i + 2], window[i + 3]
            for unit in range(FIRST):
                pair = a * matrix[i, unit] + b * matrix[i + 1, unit]
                sums[unit] += pair + (c * matrix[i + 2, unit] + d * matrix[i + 3, unit])
        for unit in range(FIRST):
            hidden[word, unit] = max(sums[unit], np.float32(0))


@compiled
def _second_layer(
    hidden: Floats, at: Indices, group: Indices, weights: Weights, chances: Floats
) -> None:
    number, uses = np.empty(len(at), np.int64), np.zeros(len(at), np.float32)
    groups = 0
    for word in range(len(at)):
        number[word] = groups if group[word] == word else number[group[word]]
        groups += group[word] == word
        uses[number[word]] += 1
    means = np.zeros((groups, FIRST), np.float32)
    for word in range(len(at)):
        own = number[word]
        for unit in range(FIRST):
            means[own, unit] += hidden[word, unit] / uses[own]
    matrices, output = weights.second, weights.output
    shared, sums = np.empty((groups, SECOND), np.float32), np.empty(SECOND, np.float32)
    firing, scores = np.empty(FIRST, np.uint64), np.empty(len(weights.output_bias), np.float32)
    for own in range(groups):
        for unit in range(SECOND):
            sums[unit] = weights.second_bias[unit]
        _add_product(sums, means, own, matrices, len(NEIGHBOURS), firing)
        for unit in range(SECOND):
            shared[own, unit] = sums[unit]
    for word in range(len(at)):
        own = number[word]
        for unit in range(SECOND):
            sums[unit] = shared[own, unit]
        for index in range(len(NEIGHBOURS)):
            other = word + NEIGHBOURS[index]
            if 0 <= other < len(at) and abs(at[other] - at[word]) <= NEAR:
                _add_product(sums, hidden, other, matrices, index, firing)
        for label in range(len(scores)):
            scores[label] = weights.output_bias[label]
        for unit in range(SECOND):
            if sums[unit] > 0:
                for label in range(len(scores)):
                    scores[label] += sums[unit] * output[unit, label]
        highest, total = scores.max(), np.float32(0)
        for label in range(len(scores)):
            scores[label] = np.exp(scores[label] - highest)
            total += scores[label]
        for label in range(3):
            chances[word, label] = scores[label] / total


@inlined
def _add_product(
    sums: Floats, inputs: Floats, row: int, matrices: Floats, matrix: int, firing: Indices
) -> None:
    """Add `inputs[row] @ matrices[matrix]`, skipping the inputs that are zero, as most are."""
    count = 0
    for unit in range(FIRST):
        firing[count] = unit
        count += inputs[row, unit] > 0
    for index in range(count):
        unit = firing[index]
        value = inputs[row, unit]
        for target in range(SECOND):
            sums[target] += value * matrices[matrix, unit, target]
