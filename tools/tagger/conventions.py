"""Turning the teachers' labels into toposcope's.

The teachers learned from newswire, where a town may be a football team and "Ohio" in "Ohio State
Patrol" is no place. They are also unsteady from one sentence to the next.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from examples import NOT_PLACE, UNSURE, Example, Segment, Sentence, segments, tally

from toposcope.tagging.builtin import known
from toposcope.tagging.builtin.words import GENERICS

Tally = dict[str, Counter[str]]

_TITLE = re.compile(
    r"\b(Mrs?|Dr|Sir|Lord|Lady|Miss|Capt(ain)?|Col(onel)?|Gen(eral)?|King"
    r"|(Duke|Duchess|Earl|Countess|Marquis|Prince|Princess) of)\.? $"
)
_ARTICLE = re.compile(r"\b(d(e[mnrs]|ie|as)|im|vom|zu[mr]) $", re.IGNORECASE)
_GENERIC = re.compile(r"[- ](county|creek|lane|parish|river|road|square|street)\b", re.IGNORECASE)
_BEFORE_LANGUAGE = re.compile(r"\b(in|into|speaks?|spoke|speaking|spoken|broken|good|learn) $")
_NAME = re.compile(r"(?:[A-Z]\.){2,}|[A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)*")
_BEFORE_PLACE = {
    "de": re.compile(r"\b(in|nach|aus|von|bei|bey|über|zu|gegen|und) $", re.IGNORECASE),
    "pt": re.compile(r"\b(em|de|para|na|no|da|do|a|até|e) $", re.IGNORECASE),
}
_BEFORE_NOUN = re.compile(
    r"\b((k?ein|dies|jen|jed|[ms]ein|ihr|unser|einig|all|viel|groß|klein|solch)(e[mnrs]?)?"
    r"|uma?|su[ao]s?|seus?|est[ae]s?|minha|meu|noss[ao]) $"
)


_codes: dict[str, int] = {}


def look_up(names: Iterable[str]) -> None:
    """Prepare `code` for many names, which is far quicker than asking for one at a time."""
    new = list(set(names) - _codes.keys())
    _codes.update(zip(new, known.codes_of(new).tolist(), strict=True))


def code(name: str) -> int:
    if name not in _codes:
        _codes[name] = int(known.codes_of([name])[0])
    return _codes[name]


def prominence(name: str) -> int:
    """From 0 for an unknown name to 7 for a country."""
    return 0 if code(name) & known.PLURAL else code(name) >> known.LEVEL_SHIFT & 7


def relabel(examples: list[Example]) -> list[Example]:
    """All of these examples must be in one language."""
    everywhere = tally(examples)
    text = " ".join(text for e in examples for s in e.sentences for text, _ in s[::2])
    names = {text for e in examples for s in e.sentences for text, _ in s[1::2]}
    look_up([*names, *_NAME.findall(text)])
    look_up(name[: gap.start()] for name in names for gap in re.finditer(" ", name))
    lower = Counter(re.findall(r"\b[a-zà-ÿ]+", text))
    nouns = _nouns(example for example in examples if example.language != "en")
    common = {word for word, n in (lower + nouns).items() if n > 2 * everywhere[word]["LOC"]}
    common |= {word for word, n in nouns.items() if 3 * n > 2 * everywhere[word]["LOC"]}

    def relabelled(example: Example) -> list[Sentence]:
        if example.source == "wotr":
            return [_complete(one, everywhere) for one in example.sentences]
        if example.language != "en":
            return [
                _foreign(one, example.language, everywhere, common) for one in example.sentences
            ]
        here = tally([example])
        return [_english(one, here, everywhere, common) for one in example.sentences]

    return [example._replace(sentences=relabelled(example)) for example in examples]


def _nouns(examples: Iterable[Example]) -> Counter[str]:
    """How often each capitalised word follows a word such as "ein", as common nouns do."""
    texts = ("".join(text for text, _ in one) for example in examples for one in example.sentences)
    return Counter(
        word[0].lower()
        for text in texts
        for word in re.finditer(r"\b[A-ZÄÖÜ]\w+", text)
        if _BEFORE_NOUN.search(text[max(0, word.start() - 12) : word.start()])
    )


def _share(counts: Counter[str], label: str) -> float:
    return counts[label] / (counts.total() + 0.5)


def _spans(sentence: Sentence) -> Iterator[tuple[int, int, str, str]]:
    start = 0
    for text, label in sentence:
        yield start, start + len(text), text, label
        start += len(text)


def _english(sentence: Sentence, here: Tally, everywhere: Tally, common: set[str]) -> Sentence:
    text, spans = "".join(text for text, _ in sentence), []
    for start, end, name, label in list(_spans(sentence))[1::2]:
        before, after = text[max(0, start - 14) : start], text[end : end + 12]
        label = _vote((name, label), before, here[name.lower()], everywhere[name.lower()])
        if generic := _GENERIC.match(after):
            if label == "LOC" or (after[0] == "-" and label != "MISC"):
                end, label = end + generic.end(), "LOC"
        elif after[:1] == "." and label == "LOC" and _is_abbreviation(name):
            end += 1
        if label in ("MISC", "LOC") and _is_demonym(name, label):
            label = "MISC" if _is_language(before, after) else "DEM"
        elif label == "LOC" and _is_no_name(name, common):
            label = "O"
        elif label == "ORG" and (inner := _inner_place(name, here, everywhere, common)):
            spans += [(start, start + inner[0], label), (start + inner[1], end, label)]
            start, end, label = start + inner[0], start + inner[1], inner[2]
        spans.append((start, end, label))
    return segments(text, spans)


def _vote(segment: Segment, before: str, here: Counter[str], everywhere: Counter[str]) -> str:
    name, label = segment
    place = _share(here, "LOC")
    if label == "LOC":
        return "PER" if _share(here, "PER") > 0.7 or _TITLE.search(before) else label
    if _TITLE.search(before):
        return label
    if label == "ORG":
        usual = max(place, _share(everywhere, "LOC"))
        if usual > 0.5 or (prominence(name) >= 3 and not name.isupper() and usual > 0.2):
            return "LOC"
        return UNSURE if usual > 0.25 else label
    return "LOC" if place > 0.65 else UNSURE if place > 0.45 else label


def _is_abbreviation(name: str) -> bool:
    if re.fullmatch(r"([A-Z]\. ?)+[A-Z]", name):
        return True
    return bool(code(name) & known.ABBREVIATION) and name.istitle() and prominence(name) < 4


def _is_demonym(name: str, label: str) -> bool:
    return bool(code(name) & known.DEMONYM) and (label == "MISC" or prominence(name) < 3)


def _is_language(before: str, after: str) -> bool:
    if re.match(r" (language|tongue|word|name|translation|version|speaking)|:|-speak", after):
        return True
    return bool(_BEFORE_LANGUAGE.search(before) and re.match(r"[,.;)]| (and|as|or|to|is)\b", after))


def _is_no_name(name: str, common: set[str]) -> bool:
    """Whether this is a lone letter, or a word such as "Lake" or "North" on its own."""
    general = " ".join(GENERICS)
    general += " north south east west earth state states city bay coast fort sea st via"
    general += " republic kingdom empire house church cathedral town village hall inn cape gulf"
    return (
        len(name) < 2
        or name.lower() in general.split()
        or (name.lower() in common and prominence(name) < 2)
    )


def _inner_place(
    name: str, here: Tally, everywhere: Tally, common: set[str]
) -> tuple[int, int, str] | None:
    """The place that starts an organisation's name, or that ends it after "of"."""
    ends = [gap.start() for gap in re.finditer(" ", name)]
    options = [(0, end) for end in reversed(ends)]
    options += [(link.end(), len(name)) for link in re.finditer(r" (of|at) ", name)]
    for start, end in options:
        part = name[start:end]
        counts = here[part.lower()] + everywhere[part.lower()]
        if part in ("U.S.", "US", "UK", "U.K."):
            return start, end, "LOC"
        if code(part) & known.DEMONYM and prominence(part) < 3:
            return start, end, "DEM"
        local = here[part.lower()]["LOC"] or counts["LOC"] >= 3
        if local and code(part) and _share(counts, "LOC") > 0.6 and part.lower() not in common:
            return start, end, "LOC"
    return None


def _complete(sentence: Sentence, everywhere: Tally) -> Sentence:
    """The labellers passed over demonyms, and many names in headings and names of units."""
    text, spans = "".join(text for text, _ in sentence), []
    for start, _, part, label in _spans(sentence):
        if label == "LOC":
            names = re.finditer(r"[^, ][^,]*(?<! )", part)
            spans += [(start + name.start(), start + name.end(), label) for name in names]
            continue
        for name in re.finditer(r"(?:[A-Z]\. ?)+[A-Z]\.|[A-Z]\w+(?: [A-Z]\w+)*", part):
            flagged = code(name[0]) & (known.DEMONYM | known.ABBREVIATION)
            counts = [everywhere[word.lower()] for word in (name[0], *name[0].split())]
            if flagged or any(c["LOC"] >= 3 and _share(c, "LOC") > 0.8 for c in counts):
                titled = _TITLE.match(f"{name[0].split()[0]} ")
                spans.append(
                    (start + name.start(), start + name.end(), "PER" if titled else UNSURE)
                )
    return segments(text, spans, NOT_PLACE)


def _foreign(sentence: Sentence, language: str, everywhere: Tally, common: set[str]) -> Sentence:
    """Keep what the teacher and the gazetteer agree on. This teacher is much the weaker one."""
    text, spans = "".join(text for text, _ in sentence), []
    for start, end, part, label in _spans(sentence):
        names = _NAME.finditer(part) if label == "O" else re.finditer(r".+", part)
        for match in names:
            name, first = match[0], start + match.start()
            led = bool(_BEFORE_PLACE[language].search(text[max(0, first - 8) : first]))
            share, plain = _share(everywhere[name.lower()], "LOC"), name.lower() in common
            adjective = language == "de" and re.search(r"(isch|sch)e[mnrs]?$|ern?$", name)
            if plain or len(name) < 2 or (adjective and prominence(name) < 3):
                verdict = UNSURE if label == "LOC" and led and prominence(name) >= 3 else "O"
            elif (
                not code(name) and share < 0.8 and _ARTICLE.search(text[max(0, first - 5) : first])
            ):
                verdict = "O"
            elif label == "LOC":
                trusted = (code(name) and share > 0.4) or (led and share > 0.6)
                verdict = "LOC" if trusted else UNSURE
            elif prominence(name) >= 6 - 2 * led and (label != "PER" or share > 0.5):
                verdict = "LOC" if label != "O" or led else UNSURE
            else:
                verdict = UNSURE if share > 0.3 else label
            spans.append((first, min(end, start + match.end()), verdict))
    return segments(text, [span for span in spans if span[2] != "O"])
