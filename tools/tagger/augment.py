"""Varying the examples: other names, capitals, line breaks, OCR errors, and made-up sentences."""

import re
from collections import Counter, defaultdict
from itertools import accumulate
from pathlib import Path
from random import Random

import pyarrow.compute as pc
from conventions import code, look_up, prominence
from examples import NOT_PLACE, Example, Sentence
from lexicon import census_names, likeness
from vectors import vectors

from toposcope import languages
from toposcope.gazetteer import embedded
from toposcope.tagging.builtin import known

_MISREADINGS = dict(
    pair.split(">") for pair in "e>c c>e n>u u>n h>b i>l l>i s>f m>rn o>e t>l a>s r>t".split()
)
_SLOT = re.compile(r"\{((?:[^{}]|\{[^{}]+\})+)\}")
_BAR = re.compile(r"\|(?![^{]*\})")  # Outside braces.
_WORD = re.compile(r"\b[a-z]{4,}")
_INITIAL, _LONG_INITIAL = (re.compile(rf"(?<![\w'’])[a-z](?=[a-z]{{{n}}})") for n in (0, 3))
_PEOPLE = ("person", "first", "last")
_OTHER_SLOTS = {
    "demonym": "DEM",
    "org": "ORG",
    "brand": NOT_PLACE,
    "noun": NOT_PLACE,
    **dict.fromkeys(_PEOPLE, "PER"),
}


def name_pools(examples: list[Example], folder: Path) -> dict[str, list[str]]:
    """Names by the slot that they fill. A pool whose key ends in a language's code is its own."""
    pools: dict[str, list[str]] = defaultdict(list)
    entries = embedded.entries()
    rows = entries.filter(pc.match_substring_regex(entries["name"], r"^\p{Lu}[\p{Latin} .'-]+$"))
    homes = languages.by_language("countries")
    for row in rows.select(["name", "kind", "country", "population"]).to_pylist():
        if row["kind"] == "town":
            own = [f"local_{c}" for c, home in homes.items() if row["country"] in home.split()]
            for pool in ["town", *own]:
                pools[pool] += [row["name"]] * (1 + min(20, int((row["population"] / 5000) ** 0.7)))
        elif row["country"] == "US" and row["kind"] in ("state", "county"):
            pools[row["kind"]].append(row["name"])
        elif row["kind"] not in ("county", "district"):
            pools[row["kind"] if row["kind"] == "country" else "area"].append(row["name"])
    given = [census_names(folder, kind) for kind in ("male.first", "female.first")]
    pools["first"] = [name for own in given for top in (150, 150, 500, 1200) for name in own[:top]]
    surnames = census_names(folder, "all.last")
    look_up(surnames)
    pools["last"] = surnames[:2000] * 5 + surnames[:10_000] + surnames[::5]
    pools["last"] += [name for name in surnames[:12_000] if prominence(name) >= 4] * 4
    _add_from_texts(pools, examples)
    for language in languages.LANGUAGES:
        _add_from_vectors(pools, language, folder)
    return dict(pools)


def _add_from_texts(pools: dict[str, list[str]], examples: list[Example]) -> None:
    counts = Counter(
        (example.language, *segment)
        for example in examples
        for sentence in example.sentences
        for segment in sentence[1::2]
    )
    words = Counter(w for e in examples for one in e.sentences for w in _WORD.findall(one[0][0]))
    look_up([*(name for _, name, _ in counts), *words])
    pools["homonym"] = [w for w, uses in words.items() if 5 < uses < 2000 and prominence(w) >= 3]
    for (language, name, label), uses in sorted(counts.items()):
        if name.isupper() or not re.fullmatch(r"[^\W\d]{2}[\w '’-]+", name):
            continue
        if label == "DEM":
            pools[f"demonym_{language}"] += [name] * min(uses, 3)
        elif label == "LOC" and prominence(name) >= 4:
            pools[f"famous_{language}"] += [name] * min(uses, 6)
        elif label == "ORG" and language == "en" and uses > 1 and not code(name):
            pools["org"].append(name)
        elif label in ("LOC", "PER") and uses > 1 and not code(name) and " " not in name:
            pools["strange"] += [name] * (1 + 3 * ("-" in name))


def _add_from_vectors(pools: dict[str, list[str]], language: str, folder: Path) -> None:
    """A language's own names for places and persons, and capitalised words that are neither."""
    like, own = likeness(folder), vectors(language)
    words = list(own.capital if own.lead else vectors("nl").capital.keys() & own.small.keys())
    words = words if own.lead else sorted(word for word in words if like[word][2] >= 5)
    first_names, last_names = set(pools["first"]), set(pools["last"])
    for rank, word in enumerate(words[:120_000]):
        (place, person, _), lead, name = like[word], own.lead.get(word, 2), word.title()
        if len(word) < 4 or word in languages.demonyms(language):
            continue
        if lead < 0.5 and rank < 25_000:
            slot = "noun"
        elif place < 0.06 and person < 0.15 and not code(word):
            slot = "brand"
        elif not own.lead or lead < 0.5:
            continue
        elif place > 0.25 and place > 1.5 * person and prominence(word) >= 3:
            slot = "land" if code(word) & 7 == known.COUNTRY else "famous"
        elif person > 0.3 and place < 0.2:
            slot = "first" if name in first_names and name not in last_names else "last"
        else:
            continue
        pools[f"{slot}_{language}"] += [name] * (4 if rank < 10_000 else 1)


class Names:
    """Names to put into sentences."""

    def __init__(self, pools: dict[str, list[str]], random: Random) -> None:
        self.pools, self.random, self.homonyms = pools, random, set(pools["homonym"])

    def draw(self, slot: str, language: str) -> str:
        choice = self.random.choice
        if slot == "place":
            slot = choice(("town", "local", "local", "famous", "famous", "land", "area", "unknown"))
        if slot == "person":
            initial = f"{chr(self.random.randrange(65, 88))}. " * (self.random.random() < 0.1)
            return f"{self.draw('first', language)} {initial}{self.draw('last', language)}"
        if slot == "acronym":
            return "".join(chr(self.random.randrange(65, 88)) for _ in range(choice((2, 3, 3, 4))))
        if slot == "unknown":  # Half of one town's name and half of another's.
            head, tail = (self.draw(choice(("town", "local")), language).split()[-1] for _ in "ab")
            return head[: len(head) // 2 + 1].title() + tail[len(tail) // 2 :].lower()
        own, general = self.pools.get(f"{slot}_{language}"), self.pools.get(slot)
        if not own and not general:
            return self.draw({"land": "country", "noun": "brand"}[slot], language)
        return choice(own if own and (not general or self.random.random() < 0.7) else general)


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
                self.rules[rule[1]] = _BAR.split(rule[2])
            elif line and not line.startswith("#"):
                self.sentences.append(line)

    def example(self) -> Example:
        drawn: dict[str, list[str]] = defaultdict(list)
        patterns = self.random.sample(self.sentences, self.random.choice((1, 1, 1, 2, 4, 8)))
        return Example("pattern", self.language, [self._sentence(p, drawn) for p in patterns])

    def _sentence(self, pattern: str, drawn: dict[str, list[str]]) -> Sentence:
        text = self._expand(pattern, drawn).replace("\\n", "\n")
        parts = re.split(r"\[(?:([A-Z_]+):)?([^]]*)\]", text)
        sentence = [(parts[0], "O")]
        for label, name, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            sentence += [(name, label or "LOC"), (rest, "O")]
        return sentence

    def _expand(self, pattern: str, drawn: dict[str, list[str]], marked: bool = False) -> str:
        def fill(match: re.Match[str]) -> str:
            slot, before = match[1], pattern[: match.start()]
            inner = marked or before.count("[") > before.count("]")
            if "|" in slot:
                return self._expand(self.random.choice(_BAR.split(slot)), drawn, inner)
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
    uses = Counter(text for sentence in example.sentences for text, _ in sentence[1::2])
    noise = random.choice((0.01, 0.03)) * (chance() < 0.12)
    old_style = 0.15 * (chance() < 0.05)  # Nouns with capitals, as in old print and advertisements.
    is_modern = example.source.startswith(("pattern", "wik"))
    caseless = chance() < (0.14 if is_modern else 0.02) * (1 if example.language == "en" else 0.4)
    parts, labels = [], []
    for whole in example.sentences:
        sentence = _opened_later(whole, names.homonyms, random) if chance() < 0.25 else whole
        style, short = chance(), sum(len(text) for text, _ in sentence) < 110
        for text, label in sentence:
            if label in ("LOC", "PER") and swaps:
                if text not in swapped:
                    other = chance() < swaps and _swap(
                        text, label, example.language, names, uses[text]
                    )
                    swapped[text] = other or text
                text = swapped[text]
            if style < (0.05 if short else 0.01) or (label in ("LOC", "PER") and chance() < 0.025):
                text = text.upper()
            elif short and style < (0.15 if example.language == "en" else 0.06):
                text = (_INITIAL if style < 0.1 else _LONG_INITIAL).sub(
                    lambda m: m[0].upper(), text
                )
            elif label == "LOC" and is_modern and chance() < 0.03:
                text = random.choice((text.lower(), text.capitalize()))
            if old_style and label == "O":
                text = _WORD.sub(lambda w: w[0].title() if chance() < old_style else w[0], text)
            if noise:
                text = _misread(text, noise * (1 if label == "O" else 2), random)
            parts.append(text.lower() if caseless else text)
            labels.append(label)
        parts.append(random.choice((" ", " ", " ", " ", "\n", "\n\n")))
        if not re.search(r"[.!?\"”]\s*$", sentence[-1][0]):
            parts[-1] = "\n\n"
        labels.append("O")
    return _lay_out("".join(parts), random), list(accumulate(map(len, parts))), labels


def _opened_later(sentence: Sentence, homonyms: set[str], random: Random) -> Sentence:
    """The sentence from a word such as "reading" or "nice" on, which then has a capital."""
    text, label = sentence[0]
    if starts := [word.start() for word in _WORD.finditer(text) if word[0] in homonyms]:
        rest = text[random.choice(starts) :]
        return [(rest[0].upper() + rest[1:], label), *sentence[1:]]
    return sentence


def _swap(name: str, label: str, language: str, names: Names, uses: int) -> str:
    """A name that is used often may become one of the other kind, which only its uses give away."""
    if "." in name or code(name) & known.ABBREVIATION or name[0].islower():
        return name
    if " " in name and (label == "PER" or not code(name)):
        return names.draw("person", language) if label == "PER" else name
    slots = (
        ("last", "last", "first", "strange") if label == "PER" else ("place",) * 4 + ("strange",)
    )
    if uses > 5:
        slots += ("famous", "town", "land") if label == "PER" else ("last", "strange")
    return names.draw(names.random.choice(slots), language)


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
