"""Varying the examples: other names, capitals, line breaks, OCR errors, and made-up sentences."""

import re
from collections import defaultdict
from itertools import accumulate
from pathlib import Path
from random import Random

import pyarrow.compute as pc
from conventions import code, look_up, prominence
from examples import Example, Sentence, tally
from lexicon import census_names

from toposcope.gazetteer import embedded
from toposcope.tagging.builtin import known

_HOME = {"en": "US GB CA AU IE NZ", "de": "DE AT CH", "pt": "PT BR AO MZ"}
_MISREADINGS = dict(
    pair.split(">") for pair in "e>c c>e n>u u>n h>b i>l l>i s>f m>rn o>e t>l a>s r>t".split()
)
_SLOT = re.compile(r"\{([^{}]+)\}")
_WORD = re.compile(r"\b[a-z]{4,}")
_PEOPLE = ("person", "first", "last")
_OTHER_SLOTS = {"demonym": "DEM", "org": "ORG", **dict.fromkeys(_PEOPLE, "PER")}


class Names:
    """Names to put into sentences, by the slot that they fill."""

    def __init__(self, examples: list[Example], folder: Path, random: Random) -> None:
        self.random = random
        self.pools: dict[str, list[str]] = defaultdict(list)
        entries = embedded.entries()
        rows = entries.filter(
            pc.match_substring_regex(entries["name"], r"^\p{Lu}[\p{Latin} .'-]+$")
        )
        rows = rows.select(["name", "kind", "country", "population"]).to_pylist()
        for row in rows:
            weight = 1 + min(20, int((row["population"] / 5000) ** 0.7))
            homes = [
                f"town_{code}" for code, home in _HOME.items() if row["country"] in home.split()
            ]
            if row["kind"] == "town":
                for pool in ["town", *homes]:
                    self.pools[pool] += [row["name"]] * weight
            elif row["country"] == "US" and row["kind"] in ("state", "county"):
                self.pools[row["kind"]].append(row["name"])
            elif row["kind"] not in ("county", "district"):
                self.pools[row["kind"] if row["kind"] == "country" else "area"].append(row["name"])
        self.pools["first"] = [
            name
            for kind in ("male.first", "female.first")
            for top in (150, 150, 500, 1200)
            for name in census_names(folder, kind)[:top]
        ]
        surnames = census_names(folder, "all.last")
        look_up([*surnames, *(t for e in examples for one in e.sentences for t, _ in one[1::2])])
        self.pools["last"] = surnames[:2000] * 5 + surnames[:10_000] + surnames[::5]
        self.pools["last"] += [name for name in surnames[:12_000] if prominence(name) >= 4] * 4
        for language in _HOME:
            self._learn([example for example in examples if example.language == language], language)

    def _learn(self, examples: list[Example], language: str) -> None:
        counts = tally(examples)
        names = {
            t for e in examples for one in e.sentences for t, _ in one[1::2] if not t.isupper()
        }
        for name in sorted(names):
            label, uses = counts[name.lower()].most_common(1)[0]
            if label == "LOC" and prominence(name) >= 4:
                self.pools[f"famous_{language}"] += [name] * min(uses, 6)
            elif label == "DEM" and not name.endswith(("s", "man", "men")):
                self.pools["demonym"] += [name] * min(uses, 3)
            elif label == "ORG" and language == "en" and uses > 1 and not code(name):
                self.pools["org"].append(name)

    def draw(self, slot: str, language: str) -> str:
        choice = self.random.choice
        if slot == "place":
            slot = choice(("town", "local", "local", "famous", "famous", "country", "area"))
        if slot == "person":
            initial = f"{chr(self.random.randrange(65, 88))}. " * (self.random.random() < 0.1)
            return f"{choice(self.pools['first'])} {initial}{choice(self.pools['last'])}"
        if slot == "acronym":
            return "".join(chr(self.random.randrange(65, 88)) for _ in range(choice((2, 3, 3, 4))))
        slot = {"local": f"town_{language}", "famous": f"famous_{language}"}.get(slot, slot)
        return choice(self.pools[slot])


class Patterns:
    """The sentences of `patterns/LANGUAGE.txt`, whose first lines explain their syntax."""

    def __init__(self, language: str, names: Names) -> None:
        self.language, self.names, self.random = language, names, names.random
        self.rules: dict[str, list[str]] = {}
        self.sentences = []
        for line in (
            (Path(__file__).parent / "patterns" / f"{language}.txt").read_text().splitlines()
        ):
            if rule := re.match(r"(\w+) = (.*)", line):
                self.rules[rule[1]] = rule[2].split("|")
            elif line and not line.startswith("#"):
                self.sentences.append(line)

    def example(self) -> Example:
        drawn: dict[str, list[str]] = defaultdict(list)
        patterns = self.random.sample(self.sentences, self.random.choice((1, 1, 1, 2, 4, 8)))
        return Example("pattern", self.language, [self._sentence(p, drawn) for p in patterns])

    def _sentence(self, pattern: str, drawn: dict[str, list[str]]) -> Sentence:
        text = self._expand(pattern, drawn).replace("\\n", "\n")
        parts = re.split(r"\[(?:([A-Z]+):)?([^]]*)\]", text)
        sentence = [(parts[0], "O")]
        for label, name, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            sentence += [(name, label or "LOC"), (rest, "O")]
        return sentence

    def _expand(self, pattern: str, drawn: dict[str, list[str]], marked: bool = False) -> str:
        def fill(match: re.Match[str]) -> str:
            slot, before = match[1], pattern[: match.start()]
            inner = marked or before.count("[") > before.count("]")
            if "|" in slot:
                return self.random.choice(slot.split("|"))
            if slot.isupper():
                parts = re.split(r"(\\n)", self._expand(f"{{{slot.lower()}}}", drawn, inner))
                return "".join(part if part == "\\n" else part.upper() for part in parts)
            if slot in self.rules:
                return self._expand(self.random.choice(self.rules[slot]), drawn, inner)
            again = drawn[slot] and slot in ("local", "last") and self.random.random() < 0.25
            name = (
                self.random.choice(drawn[slot]) if again else self.names.draw(slot, self.language)
            )
            if not inner:
                drawn["last" if slot == "person" else slot].append(
                    name.split()[-1] if slot == "person" else name
                )
            label = "ORG" if slot == "acronym" else _OTHER_SLOTS.get(slot, "LOC")
            return name if inner else f"[{label}:{name}]"

        return _SLOT.sub(fill, pattern)


def vary(example: Example, names: Names) -> tuple[str, list[int], list[str]]:
    """One of the ways the example might have been written: its text, segment ends and labels."""
    random, chance = names.random, names.random.random
    swapped: dict[str, str] = {}
    swaps = 0 if example.source == "pattern" else random.choice((0, 0, 0.2, 0.5))
    noise = random.choice((0.01, 0.03)) * (chance() < 0.15)
    old_style = 0.15 * (chance() < 0.06)  # Nouns with capitals, as in old print and advertisements.
    parts, labels = [], []
    for sentence in example.sentences:
        style, short = chance(), sum(len(text) for text, _ in sentence) < 130
        for text, label in sentence:
            if label in ("LOC", "PER") and swaps:
                if text not in swapped:
                    swapped[text] = _swap(text, label, example.language, names, swaps)
                text = swapped[text]
            if style < (0.1 if short else 0.01) or (label in ("LOC", "PER") and chance() < 0.025):
                text = text.upper()
            elif short and style < 0.15:
                text = re.sub(r"\b[a-z](?=[a-z]{3})", lambda letter: letter[0].upper(), text)
            if old_style and label == "O":
                text = _WORD.sub(lambda w: w[0].title() if chance() < old_style else w[0], text)
            if noise:
                text = _misread(text, noise * (1 if label == "O" else 2), random)
            parts.append(text)
            labels.append(label)
        parts.append(random.choice((" ", " ", " ", " ", "\n", "\n\n")))
        if not re.search(r"[.!?\"”]\s*$", sentence[-1][0]):
            parts[-1] = "\n\n"
        labels.append("O")
    return _lay_out("".join(parts), random), list(accumulate(map(len, parts))), labels


def _swap(name: str, label: str, language: str, names: Names, share: float) -> str:
    if names.random.random() > share or "." in name:
        return name
    if label == "PER":
        return names.draw("person" if " " in name else "last", language)
    if code(name) & known.ABBREVIATION or (" " in name and not code(name)):
        return name
    return names.draw("place", language)


def _misread(text: str, rate: float, random: Random) -> str:
    letters = list(text)
    for _ in range(int(len(text) * rate + random.random())):
        at = random.randrange(len(letters))
        letters[at] = _MISREADINGS.get(letters[at], letters[at])
    return "".join(letters)


def _lay_out(text: str, random: Random) -> str:
    """Change spaces and quotation marks, and no offset."""
    style = random.random()
    if style < 0.3:  # Hard-wrapped, as a book or as a newspaper's column.
        width = random.choice((72, 72, 72, 78, 60, 40))
        text = re.sub(rf"(?m)(?=.{{{width + 1}}})(.{{1,{width}}}) ", "\\1\n", text)
    elif style < 0.42:  # Cut into sentences by a program that knows no abbreviations.
        text = re.sub(r"\. (?=[A-Z])", ".\n", text)
    quotes = random.choice(({}, {"'": "’"}, {"’": "'", "“": '"', "”": '"'}))
    return text.translate(str.maketrans(quotes))
