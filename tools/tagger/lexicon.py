"""What is known of each word form before the network is trained."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
from conventions import code, look_up, prominence
from texts import Text
from vectors import vectors

from toposcope import languages
from toposcope.gazetteer import embedded
from toposcope.tagging.builtin import known
from toposcope.tagging.builtin.features import Lexicon, short_hashes
from toposcope.tagging.builtin.words import Gap, words_of
from toposcope.tagging.tokens import Shape, tokenize, word_hashes

_CAPITALS, _SMALLS = 160_000, 50_000  # How many of a language's words with vectors are kept.
_PARTS = ("noun", "verb", "adj", "adv")


def census_names(folder: Path, kind: str) -> list[str]:
    """The US Census Bureau's names of 1990, commonest first: all.last, male.first, female.first."""
    lines = (folder / "names" / f"dist.{kind}").read_text().splitlines()
    return [line.split()[0].title() for line in lines]


def common_words(language: str, lower: Counter[str], folder: Path) -> set[str]:
    """The words that are more often in lower case than not. In German, nouns are not among them."""
    lead = vectors(language).lead
    common = {word for word, own in lead.items() if own < -0.3}
    common |= {word for word, uses in lower.items() if uses >= 3 and lead.get(word, 0) < 1}
    return common | (_wordnet_classes(folder)[0].keys() if language == "en" else set())


@cache
def likeness(folder: Path) -> dict[str, tuple[float, float, int]]:
    """For each capitalised word, the shares of places and of persons among the words of its class.

    They are means over the languages that have the word, and the last number counts those.
    """
    persons = {name.lower() for name in _personal_names(folder)}
    sums: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0, 0])
    for language in languages.LANGUAGES[1:]:  # The English vectors ignore letter case.
        words, rows = (
            list(vectors(language).capital),
            np.array([*vectors(language).capital.values()]),
        )
        look_up(words)
        marks = [prominence(word) >= 2 for word in words], [word in persons for word in words]
        shares = [
            (np.bincount(rows, own) / (np.bincount(rows) + 1))[rows].tolist() for own in marks
        ]
        for word, place, person in zip(words, *shares, strict=True):
            own = sums[word]
            own[:] = own[0] + place, own[1] + person, own[2] + 1
    return {word: (place / n, person / n, int(n)) for word, (place, person, n) in sums.items()}


def build_lexicon(language: str, texts: list[Text], common: set[str], folder: Path) -> Lexicon:
    own, like = vectors(language), likeness(folder)
    cases, vocabulary = _count(texts)
    lists = [*_wordnet_classes(folder), {k.lower(): v for k, v in _personal_names(folder).items()}]
    names = _plain_names(common) | languages.demonyms(language).keys()
    if language == "en":
        words = names.union(*lists, (word for word in like if like[word][2] >= 3))
        words |= {word for word in own.small if word in like}
    else:
        words = names.union(islice(own.capital, _CAPITALS), islice(own.small, _SMALLS))
    words = sorted(words)

    def column(values: dict[str, float], default: float = 0) -> np.ndarray:
        return np.array([values.get(word, default) for word in words])

    place, person, count = np.array([like.get(word, (0, 0, 0)) for word in words]).T
    similar = 7 * np.searchsorted((0.04, 0.1, 0.2, 0.3, 0.45, 0.6), place)
    similar = (1 + similar + np.searchsorted((0.05, 0.12, 0.25, 0.4, 0.55, 0.7), person)) * (
        count > 0
    )
    lead = column(own.lead, np.nan)
    web = np.where(np.isnan(lead), 0, 1 + np.searchsorted((-2, -1, -0.3, 0.3, 1, 2, 3.5), lead))
    web += 16 * np.array([word in languages.demonyms(language) for word in words])
    columns = [web, *map(column, lists), similar, column(own.capital), column(own.small)]
    columns.append([word in names for word in words])

    of_words = short_hashes(word_hashes(words))
    hashes = np.unique(np.concatenate([of_words, np.array([0, *cases], np.uint32)]))
    table = np.zeros((len(hashes), 10), np.uint16)
    table[np.searchsorted(hashes, of_words)[:, None], [1, 2, 3, 4, 5, 6, 7, 9]] = np.transpose(
        columns
    )
    table[np.searchsorted(hashes, list(cases)), 0] = list(cases.values())
    table[np.searchsorted(hashes, sorted(vocabulary)), 8] = 1 + np.arange(len(vocabulary))
    return Lexicon(hashes, table[:, :6].astype(np.uint8), table[:, 6:9].copy(), table[:, 9] > 0)


def _plain_names(common: set[str]) -> set[str]:
    """The last words of large places' names, unless they are common words or demonyms too."""
    entries = embedded.entries().select(["name", "kind", "population"]).to_pylist()
    large = (one for one in entries if one["population"] > 250_000 or one["kind"] == "country")
    words = {one["name"].lower().split()[-1] for one in large} - common
    look_up(words)
    return {w for w in words if len(w) > 3 and w.isalpha() and not code(w) & known.DEMONYM}


def _count(examples: list[Text]) -> tuple[dict[int, int], list[int]]:
    """How often each form is capitalised within a sentence, and the forms that get an embedding.

    Forms that only one text uses are left unknown, as the rare words of a user's text will be.
    """
    lower, capital, texts = Counter[int](), Counter[int](), Counter[int]()
    for example in examples:
        tokens = tokenize([example.text])
        words = words_of(tokens)
        hashes = short_hashes(words.form_hash)[words.form]
        inner = (np.roll(words.shape, 1) != Shape.SIGN) & (words.gap == Gap.SPACE)
        capital.update(hashes[inner & (words.shape == Shape.TITLE)].tolist())
        lower.update(hashes[(words.shape == Shape.LOWER) | (words.shape > Shape.UPPER)].tolist())
        texts.update(dict.fromkeys(hashes.tolist(), 1))
    cases, vocabulary = {}, []
    for key, uses in (lower + capital).items():
        if uses >= 4 and (texts[key] >= 2 or lower[key] >= 4):
            share = np.searchsorted((0.02, 0.1, 0.3, 0.6, 0.9, 0.98), capital[key] / uses)
            cases[key] = 1 + 4 * share + np.searchsorted((10, 50, 500), uses)
            if uses >= 8 and (texts[key] >= 4 or lower[key] >= 12):
                vocabulary.append(key)
    return cases, vocabulary


@cache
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


@cache
def _personal_names(folder: Path) -> dict[str, int]:
    given: dict[str, int] = {}
    for kind in ("male.first", "female.first"):
        for rank, name in enumerate(census_names(folder, kind)):
            given[name] = max(given.get(name, 0), 3 - np.searchsorted((200, 900), rank))
    surnames = enumerate(census_names(folder, "all.last")[:50_000])
    family = {name: 4 - np.searchsorted((500, 4_000, 18_000), rank) for rank, name in surnames}
    return {name: 5 * given.get(name, 0) + family.get(name, 0) for name in given | family}
