"""Train the built-in tagger: python train.py DATA FOLDER [EPOCHS]

FOLDER holds what fetch.sh and label.py put there. The weights go into the package.
"""

import pickle
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from augment import Names, Patterns, vary
from conventions import relabel
from examples import NOT_PLACE, UNSURE, Example, civil_war, taught
from lexicon import build_lexicon
from scipy.sparse import csc_array
from torch import Tensor, nn

from toposcope.core.ragged import owners_of
from toposcope.languages import LANGUAGES
from toposcope.tagging.builtin import network
from toposcope.tagging.builtin.features import OFFSETS, REACH, Features, Lexicon, describe
from toposcope.tagging.builtin.network import FIRST, NEAR, NEIGHBOURS, SECOND, WIDTH, Label
from toposcope.tagging.tokens import tokenize

# How much of each source an epoch sees, and how many made-up examples in each language.
SHARES = {"book": 0.5, "wiktor": 0.6, "wikipedia_de": 2, "wikipedia_pt": 2}
MADE_UP = {"en": 14_000, "de": 2_500, "pt": 2_000}
CHARACTERS_PER_BATCH = 30_000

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


class Network(nn.Module):
    """The twin of `toposcope.tagging.builtin.network`, with gradients."""

    def __init__(self, rows: int) -> None:
        super().__init__()
        self.embeddings = nn.Parameter(0.03 * torch.randn(rows, WIDTH))
        self.first = nn.Linear((2 * REACH + 1) * WIDTH, FIRST)
        self.second = nn.Linear((len(NEIGHBOURS) + 1) * FIRST, SECOND)
        self.output = nn.Linear(SECOND, len(Label))

    def forward(self, features: Features) -> Tensor:
        rows, at = torch.from_numpy(features.rows), torch.from_numpy(features.at)
        words = _SumOfRows.apply(self.embeddings, rows)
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

    def weights(self) -> network.Weights:
        arrays = {name: value.detach().numpy() for name, value in self.named_parameters()}
        scale = np.quantile(np.abs(arrays["embeddings"]), 0.99999) / 127
        return network.Weights(
            np.clip(np.rint(arrays["embeddings"] / scale), -127, 127).astype(np.int8),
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


def load_examples(data: Path, folder: Path) -> tuple[list[Example], Lexicon]:
    """The relabelled examples and their lexicon, which are kept in `folder` for the next time."""
    kept = folder / "examples.pickle"
    if not kept.exists():
        raw = [*taught(folder), *civil_war(data)]
        examples = [
            e for code in LANGUAGES for e in relabel([e for e in raw if e.language == code])
        ]
        kept.write_bytes(pickle.dumps((examples, build_lexicon(examples, folder))))
    return pickle.loads(kept.read_bytes())


def epoch(examples: list[Example], names: Names) -> Iterator[list[Example]]:
    """Batches of stretches of the examples, from one sentence to a chapter long."""
    random, stretches = names.random, []
    for example in examples:
        share = SHARES.get(example.source, 1)
        for _ in range(max(1, int(share))):
            start = 0
            while start < len(example.sentences):
                end = start + random.choice((1, 1, 1, 2, 4, 8, 16, 40))
                if random.random() < share:
                    stretches.append(example._replace(sentences=example.sentences[start:end]))
                start = end
    for language, count in MADE_UP.items():
        patterns = Patterns(language, names)
        stretches += [patterns.example() for _ in range(count)]
    random.shuffle(stretches)
    batch, size = [], 0
    for stretch in stretches:
        batch.append(stretch)
        size += sum(len(text) for sentence in stretch.sentences for text, _ in sentence)
        if size > CHARACTERS_PER_BATCH:
            yield batch
            batch, size = [], 0


def prepare(batch: list[Example], names: Names, lexicon: Lexicon) -> tuple[Features, Tensor]:
    texts, ends, labels = zip(*(vary(example, names) for example in batch), strict=True)
    tokens = tokenize(texts)
    features = describe(tokens, [example.language for example in batch], lexicon)
    all_ends = np.concatenate(
        [base + own for base, own in zip(tokens.text_bounds, ends, strict=False)]
    )
    starts = features.start + tokens.text_bounds[owners_of(features.bounds)]
    segment = np.searchsorted(all_ends, starts, "right")
    target = np.array([_NUMBERS[label] for own in labels for label in own])[segment]
    target[(target < 2) & (np.diff(segment, prepend=-1) == 0)] = _NUMBERS["INSIDE"]
    # Hiding a word's identity at times teaches the network to do without, as it must for new words.
    hidden = np.random.random(len(features.at))[features.group] < 0.2
    features.rows[features.at[hidden], -1] = OFFSETS[-1]
    return features, torch.from_numpy(target)


def main(data: Path, folder: Path, epochs: int) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    np.random.seed(0)
    examples, lexicon = load_examples(data, folder)
    names = Names(examples, folder, Random(0))
    model = Network(OFFSETS[-1] + lexicon.word.max() + 1)
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, eps=1e-6, fused=True)
    for number in range(epochs):
        batches, losses = list(epoch(examples, names)), []
        for step, batch in enumerate(batches):
            done = (number + step / len(batches)) / epochs
            optimiser.param_groups[0]["lr"] = 0.006 * min(1 - done, 0.02 + 50 * done)
            features, target = prepare(batch, names, lexicon)
            loss = -(model(features).log_softmax(1) + _MASKS[target]).logsumexp(1).mean()
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            losses.append(loss.item())
        print(f"epoch {number + 1}: loss {np.mean(losses):.4f}, {time.process_time():.0f} s")
    network.save(network.FILE, lexicon, model.weights())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 12)
