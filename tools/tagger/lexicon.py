"""What is known of each word form before the network is trained."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
from examples import Example

from toposcope.tagging.builtin.features import Lexicon, short_hashes
from toposcope.tagging.builtin.words import Gap, words_of
from toposcope.tagging.tokens import Shape, tokenize, word_hashes

_PARTS = ("noun", "verb", "adj", "adv")


def census_names(folder: Path, kind: str) -> list[str]:
    """The US Census Bureau's names of 1990, commonest first: all.last, male.first, female.first."""
    lines = (folder / "names" / f"dist.{kind}").read_text().splitlines()
    return [line.split()[0].title() for line in lines]


def build_lexicon(examples: list[Example], folder: Path) -> Lexicon:
    cases, vocabulary = _count(examples)
    columns = [cases, *map(_by_hash, (*_wordnet_classes(folder), _personal_names(folder)))]
    hashes = sorted({0}.union(*columns))
    classes = np.array([[column.get(key, 0) for column in columns] for key in hashes], np.uint8)
    known = np.isin(hashes, vocabulary)
    return Lexicon(np.array(hashes, np.uint32), classes, (known.cumsum() * known).astype(np.int32))


def _count(examples: list[Example]) -> tuple[dict[int, int], list[int]]:
    """How often each form is capitalised within a sentence, and the forms that get an embedding.

    Forms that only one text uses are left unknown, as the rare words of a user's text will be.
    """
    lower, capital, texts = Counter[int](), Counter[int](), Counter[int]()
    for example in examples:
        tokens = tokenize([" ".join(text for one in example.sentences for text, _ in one)])
        words = words_of(tokens)
        hashes = short_hashes(words.form_hash)[words.form]
        inner = (np.roll(words.shape, 1) != Shape.SIGN) & (words.gap == Gap.SPACE)
        capital.update(hashes[inner & (words.shape == Shape.TITLE)].tolist())
        lower.update(hashes[(words.shape == Shape.LOWER) | (words.shape > Shape.UPPER)].tolist())
        texts.update(dict.fromkeys(hashes.tolist(), 1 if example.language == "en" else 2))
    cases, vocabulary = {}, []
    for key, uses in (lower + capital).items():
        if uses >= 4 and texts[key] >= 2:
            share = np.searchsorted((0.02, 0.1, 0.3, 0.6, 0.9, 0.98), capital[key] / uses)
            cases[key] = 1 + 4 * share + np.searchsorted((10, 50, 500), uses)
            if uses >= 8 and (texts[key] >= 3 or lower[key] >= 8 or capital[key] >= 20):
                vocabulary.append(key)
    return cases, vocabulary


def _wordnet_classes(folder: Path) -> tuple[dict[str, int], dict[str, int]]:
    """The lexicographer file of each word's first sense: as a common word, and as a name."""
    common: dict[str, int] = {}
    proper: dict[str, int] = {}
    inflected: dict[str, int] = {}
    for part in _PARTS:
        data = (folder / "wordnet" / f"data.{part}").read_bytes()
        for line in (folder / "wordnet" / f"index.{part}").read_text().splitlines():
            lemma, *fields = line.split()
            for offset in fields[-int(fields[1]) :] if re.match("[a-z]+ ", line) else ():
                synset = data[int(offset) : int(offset) + 400].decode().split("|")[0].split()
                if lemma not in synset and f"{lemma}(a)" not in synset:
                    proper.setdefault(lemma, 1 + int(synset[1]))
                elif lemma not in common:
                    common[lemma] = 1 + int(synset[1])
                    inflected[f"{lemma}s"] = common[lemma]
                    if part == "verb":
                        stem = lemma.removesuffix("e")
                        inflected |= dict.fromkeys((f"{stem}ed", f"{stem}ing"), common[lemma])
    return inflected | common, proper


def _personal_names(folder: Path) -> dict[str, int]:
    given: dict[str, int] = {}
    for kind in ("male.first", "female.first"):
        for rank, name in enumerate(census_names(folder, kind)):
            given[name] = max(given.get(name, 0), 3 - np.searchsorted((200, 900), rank))
    surnames = enumerate(census_names(folder, "all.last")[:50_000])
    family = {name: 4 - np.searchsorted((500, 4_000, 18_000), rank) for rank, name in surnames}
    return {name: 5 * given.get(name, 0) + family.get(name, 0) for name in given | family}


def _by_hash(values: dict[str, int]) -> dict[int, int]:
    hashes = short_hashes(word_hashes(list(values)))
    return dict(zip(hashes.tolist(), values.values(), strict=True))
