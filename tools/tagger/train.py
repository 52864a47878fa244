"""Train the built-in tagger: python train.py FOLDER [--epochs N] [--hold-out N]

FOLDER holds what fetch.sh and label.py put there. The weights go into the package.
"""

import argparse
import gc
import pickle
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from augment import Names, Patterns, name_pools, vary
from conventions import Conventions, look_up
from examples import NOT_PLACE, UNSURE, Example
from lexicon import build_lexicon, common_words
from scipy.sparse import csc_array
from texts import read_texts
from torch import Tensor, nn
from vectors import DIMENSIONS, vectors

from toposcope.core.arrays import Floats
from toposcope.core.ragged import owners_of
from toposcope.languages import LANGUAGES
from toposcope.tagging.builtin import network
from toposcope.tagging.builtin.features import OFFSETS, OWN, REACH, Features, Lexicon, describe
from toposcope.tagging.builtin.network import FIRST, NEAR, NEIGHBOURS, SECOND, WIDTH, Label
from toposcope.tagging.tokens import tokenize

# How much of a source an epoch sees, if not all, and how many made-up examples in a language.
SHARES = {"book_en": 0.18, "wiktor_en": 0.35, "wikipedia_en": 0.5, "wotr_en": 0.4, "book": 0.5}
MADE_UP = defaultdict(lambda: 4_000, en=14_000)
CHARACTERS_PER_BATCH = 25_000

_MAP_SCALE = 0.25  # The maps learn more slowly than the embeddings.
_NO_PLACE = [Label.NONE, Label.PERSON, Label.ORGANISATION, Label.OTHER_NAME]
# The labels that count as right for the first word of a segment. Later words differ for toponyms.
_RIGHT = {
    "LOC": [Label.PLACE],
    "DEM": [Label.DEMONYM],
    "INSIDE": [Label.INSIDE],
    "O": [Label.NONE],
    "PER": [Label.PERSON],
    "ORG": [Label.ORGANISATION],
    "MISC": [Label.OTHER_NAME],
    NOT_PLACE: _NO_PLACE,
    UNSURE: list(Label),
}
_NUMBERS = {name: number for number, name in enumerate(_RIGHT)}
_MASKS = torch.tensor([[0 if one in right else -1e4 for one in Label] for right in _RIGHT.values()])


class Material(NamedTuple):
    examples: list[Example]
    lexicons: dict[str, Lexicon]
    vectors: dict[str, Floats]
    pools: dict[str, list[str]]


class Network(nn.Module):
    """The twin of `toposcope.tagging.builtin.network`, with gradients.

    The rows for a language's word vectors are linear maps of those vectors.
    """

    def __init__(self, material: Material) -> None:
        super().__init__()
        self.vectors = {code: torch.from_numpy(table) for code, table in material.vectors.items()}
        self.shared = nn.Parameter(0.03 * torch.randn(OFFSETS[OWN], WIDTH))
        sizes = {code: int(own.own[:, -1].max()) + 1 for code, own in material.lexicons.items()}
        self.words = nn.ParameterDict(
            {code: 0.02 * torch.randn(sizes[code], WIDTH) for code in sizes}
        )
        self.maps = nn.ParameterDict(
            {code: 0.01 * torch.randn(2 * DIMENSIONS, WIDTH) for code in sizes}
        )
        self.first = nn.Linear((2 * REACH + 1) * WIDTH, FIRST)
        self.second = nn.Linear((len(NEIGHBOURS) + 1) * FIRST, SECOND)
        self.output = nn.Linear(SECOND, len(Label))

    def forward(self, features: Features, language: str) -> Tensor:
        rows, at = torch.from_numpy(features.rows), torch.from_numpy(features.at)
        own, real = (rows[:, OWN:] - torch.from_numpy(OFFSETS[OWN:])).clamp(min=0), rows[:, :1] > 0
        similar = self.vectors[language].index_select(0, own[:, :2].ravel()).view(len(own), -1)
        words = _SumOfRows.apply(self.shared, rows[:, :OWN].contiguous())
        words = words + _SumOfRows.apply(self.words[language], own[:, 2:].contiguous())
        words = (words + _MAP_SCALE * similar @ self.maps[language]) * real
        words = words * ((torch.rand(words.shape) > 0.1) / 0.9)
        window = (at[:, None] + torch.arange(-REACH, REACH + 1)).ravel()
        hidden = self.first(words.index_select(0, window).view(len(at), -1)).relu()
        text, group = torch.from_numpy(owners_of(features.bounds)), torch.from_numpy(features.group)
        inputs = []
        for step in NEIGHBOURS:
            near = ((at.roll(-step) - at).abs() <= NEAR) & (text.roll(-step) == text)
            inputs.append(hidden.roll(-step, 0) * near[:, None])
        sums = torch.zeros_like(hidden).index_add(0, group, hidden).index_select(0, group)
        inputs.append(sums / group.bincount()[group, None])
        return self.output(self.second(torch.cat(inputs, 1)).relu())

    def embeddings(self, language: str) -> Floats:
        maps = (_MAP_SCALE * self.vectors[language] @ half for half in self.maps[language].chunk(2))
        table = torch.cat([self.shared, *maps, self.words[language]]).detach().numpy()
        table[0] = 0
        return table

    def weights(self, language: str) -> network.Weights:
        arrays = {name: value.detach().numpy() for name, value in self.named_parameters()}
        # Coarse steps cost no accuracy, and compress well.
        scale = max(np.abs(self.embeddings(code)).max() for code in self.words) / 63
        return network.Weights(
            np.rint(self.embeddings(language) / scale).astype(np.int8),
            (arrays["first.weight"].T * np.float32(scale)).copy(),
            arrays["first.bias"],
            arrays["second.weight"].T.reshape(-1, FIRST, SECOND).copy(),
            arrays["second.bias"],
            arrays["output.weight"].T.copy(),
            arrays["output.bias"],
        )


class _SumOfRows(torch.autograd.Function):
    """`embedding_bag`, with a backward pass that is several times faster on one core."""

    @staticmethod
    def forward(
        context: torch.autograd.function.FunctionCtx, table: Tensor, rows: Tensor
    ) -> Tensor:
        context.rows, context.size = rows.numpy(), len(table)
        return nn.functional.embedding_bag(rows, table, mode="sum")

    @staticmethod
    def backward(
        context: torch.autograd.function.FunctionCtx, slope: Tensor
    ) -> tuple[Tensor, None]:
        rows = context.rows
        bounds = np.arange(0, rows.size + 1, rows.shape[1])
        parts = np.ones(rows.size, np.float32), rows.ravel(), bounds
        uses = csc_array(parts, shape=(context.size, len(rows)))
        return torch.from_numpy(uses @ slope.numpy()), None


def load_material(folder: Path) -> Material:
    """The labelled examples and what goes with them, kept in `folder` for the next time."""
    kept = folder / "material.pickle"
    if not kept.exists():
        examples, lexicons = [], {}
        for language in LANGUAGES:
            texts, lower = read_texts(folder, language)
            common = common_words(language, lower, folder)
            look_up(text.name(entity) for text in texts for entity in text.entities)
            examples += map(Conventions(language, common).example, texts)
            lexicons[language] = build_lexicon(language, texts, common, folder)
        tables = {language: vectors(language).table for language in LANGUAGES}
        kept.write_bytes(pickle.dumps((examples, lexicons, tables, name_pools(examples, folder))))
    material = Material(*pickle.loads(kept.read_bytes()))
    look_up(name for e in material.examples for one in e.sentences for name, _ in one[1::2])
    return material


def stretches(example: Example, random: Random) -> Iterator[Example]:
    """Runs of sentences, and of a book also the sentences from all over it that share a name."""
    share = SHARES.get(example.source, SHARES.get(example.source[:-3], 1))
    sentences, start = example.sentences, 0
    while start < len(sentences):
        end = start + random.choice((1, 1, 1, 2, 4, 8, 16, 40))
        run = sentences[start:end] if random.random() < share else []
        if run := [one for one in run if one[1:] or random.random() < 0.3]:
            yield example._replace(sentences=run)
        start = end
    uses = defaultdict(list)
    for sentence in sentences if example.source.startswith("book") else ():
        for segment in sentence[1::2]:
            uses[segment[0]] += [sentence] * (segment[1] != UNSURE)
    for own in uses.values():
        if len(own) > 2 and random.random() < 0.04 * len(own) ** 0.5:
            yield example._replace(
                sentences=random.sample(own, min(len(own), random.randint(4, 24)))
            )


def epoch(examples: list[Example], names: Names) -> list[list[Example]]:
    """Batches, each in one language."""
    random, batches = names.random, []
    for language in LANGUAGES:
        patterns = Patterns(language, names)
        own = [part for e in examples if e.language == language for part in stretches(e, random)]
        own += [patterns.example() for _ in range(MADE_UP[language])]
        random.shuffle(own)
        size = CHARACTERS_PER_BATCH
        for stretch in own:
            if size >= CHARACTERS_PER_BATCH:
                batches.append([])
                size = 0
            batches[-1].append(stretch)
            size += sum(len(text) for sentence in stretch.sentences for text, _ in sentence)
    random.shuffle(batches)
    return batches


def prepare(batch: list[Example], names: Names, lexicon: Lexicon) -> tuple[Features, Tensor]:
    texts, ends, labels = zip(*(vary(example, names) for example in batch), strict=True)
    tokens = tokenize(texts)
    features = describe(tokens, batch[0].language, lexicon)
    all_ends = np.concatenate(
        [base + own for base, own in zip(tokens.text_bounds, ends, strict=False)]
    )
    starts = features.start + tokens.text_bounds[owners_of(features.bounds)]
    segment = np.searchsorted(all_ends, starts, "right")
    target = np.array([_NUMBERS[label] for own in labels for label in own])[segment]
    target[(target < 2) & (np.diff(segment, prepend=-1) == 0)] = _NUMBERS["INSIDE"]
    # Hiding a word's identity at times teaches the network to do without, as it must for new words.
    luck = np.random.random(len(features.at))[features.group]
    features.rows[features.at[luck < 0.25], -1] = OFFSETS[-1]
    features.rows[features.at[luck < 0.08], OWN:] = OFFSETS[OWN:]
    return features, torch.from_numpy(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument(
        "--hold-out", type=int, metavar="N", help="leave out every Nth English book"
    )
    arguments = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    np.random.seed(0)
    material = load_material(arguments.folder)
    examples, names, model = material.examples, Names(material.pools, Random(0)), Network(material)
    if arguments.hold_out:  # The English books come first.
        pairs = enumerate(examples)
        examples = [e for at, e in pairs if at % arguments.hold_out or e.source != "book_en"]
    gc.freeze()
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, eps=1e-6, fused=True)
    for number in range(arguments.epochs):
        batches, losses = epoch(examples, names), []
        for step, batch in enumerate(batches):
            done = (number + step / len(batches)) / arguments.epochs
            optimiser.param_groups[0]["lr"] = 0.005 * min(1 - done, 0.02 + 50 * done)
            language = batch[0].language
            features, target = prepare(batch, names, material.lexicons[language])
            scores = model(features, language).log_softmax(1)
            loss = -(scores + _MASKS[target]).logsumexp(1).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
        print(
            f"epoch {number + 1}: loss {np.mean(losses):.4f}, {time.process_time():.0f} s",
            flush=True,
        )
    for language, lexicon in material.lexicons.items():
        network.save(language, lexicon, model.weights(language))


if __name__ == "__main__":
    main()
