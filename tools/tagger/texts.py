"""The training texts with their teachers' entities, and the model-labelled names of each book."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

NAMES = Path(__file__).parent / "names"

_UNFINISHED = re.compile(r"(?:^|[ .-])(?:St|Ste|Mt|Ft)\. ?$")
_SYLLABLE = re.compile(r"[-'’](\w+)|\[[=)'`:.^~]\w\]\w*")
_NAME = re.compile(
    r"(?:(?:l[ea]s?|los|el|il|het|den?|du) |[ld]['’] ?)?(\w.*?)(?:['’]s)?[^\w.\]]*", re.S
)


class Entity(NamedTuple):
    start: int
    end: int
    label: str  # LOC, DEM, PER, ORG, MISC or O.
    toponym: float  # The teacher's probability that it is LOC or DEM.


class Text(NamedTuple):
    source: str
    language: str
    doc: str
    text: str
    entities: list[Entity]
    gold: list[tuple[int, int]] | None  # The places that a data set's labellers marked.

    def name(self, entity: Entity) -> str:
        return " ".join(self.text[entity.start : entity.end].lower().split())


def read_texts(folder: Path, language: str) -> tuple[list[Text], Counter[str]]:
    """What label.py wrote in a language, and how often each word stands alone in lower case."""
    rows = [
        row | {"source": file.stem.removeprefix("labelled-")}
        for file in sorted(folder.glob(f"labelled-*_{language}.jsonl"))
        for row in map(json.loads, file.read_text().splitlines())
    ]
    lower = Counter(word for row in rows for word in row["text"].split() if word.islower())
    texts = [
        Text(
            row["source"],
            language,
            row["doc"],
            row["text"],
            list(_whole(row["text"], row["entities"], lower)),
            row.get("gold"),
        )
        for row in rows
    ]
    return texts, lower


def book_names(language: str) -> dict[str, dict[str, str]]:
    """For each book, the kind of thing that each labelled name, in lower case, stands for."""
    kinds: dict[str, dict[str, str]] = defaultdict(dict)
    file = NAMES / f"{language}.txt"
    for line in file.read_text().splitlines() if file.exists() else ():
        if not line.startswith("#"):
            book, kind, names = line.split(" ", 2)
            kinds[book] |= dict.fromkeys(names.split("|"), kind)
    return kinds


def _whole(text: str, entities: list[Entity], lower: Counter[str]) -> Iterator[Entity]:
    """Entities that take in the rest of a name such as "Ch'eng-tu" or "St. Ives"."""
    last = None
    for start, end, label, toponym in entities:
        end = start + len(text[start:end].split("--")[0])
        name = _NAME.fullmatch(text, start, end)
        if not name or (last and end <= last.end):
            continue
        start, end = name.span(1)
        if last and (start < last.end or _UNFINISHED.search(text[last.start : start])):
            label, toponym = max((last.label, last.toponym), (label, toponym), key=lambda p: p[1])
            start = last.start
        elif last:
            yield last
        while (part := _SYLLABLE.match(text, end)) and _is_syllable(part, lower):
            end = part.end()
        last = Entity(start, end, label, toponym)
    if last:
        yield last


def _is_syllable(part: re.Match[str], lower: Counter[str]) -> bool:
    word = part[1] or "a"
    if word in ("s", "S", "d", "ll", "t", "m", "ve", "re", "ward", "wards") or not word.isalpha():
        return False
    if word[0].isupper():  # After a syllable, as in "Bab-el-Mandeb", but not "Paris-Lyon".
        return bool(
            re.search(
                r"[-'’][a-z]+$|\b\w{1,3}$", part.string[max(0, part.start() - 9) : part.start()]
            )
        )
    return len(word) < 3 or lower[word] < 30 or word in ("king", "men", "tan", "chin", "sang")
