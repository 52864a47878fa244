"""Print the names of each book that are worth labelling: python worksheet.py FOLDER LANGUAGE

They are the most frequent ones, under the teacher's verdict; the most doubtful, with a few words
around them; and places that the book is never at, in or near. names/LANGUAGE.txt holds the answers.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from texts import Entity, Text, read_texts

_KINDS = {"LOC": "place", "DEM": "demonym", "PER": "person"}
_LOCATIVE = re.compile(
    r"\b(at|in|near|from|into|towards?|reached|between|river|(town|village|city|island|valley|"
    r"province|district|coast|banks?|mouth|north|south|east|west) of)( the)? $",
    re.IGNORECASE,
)
_FREQUENT, _DOUBTFUL = 110, 70  # For each English book. There are few in the other languages.


class Question(NamedTuple):
    name: str
    verdict: str
    context: str


def questions(book: Text) -> Iterator[Question]:
    uses: dict[str, list[Entity]] = defaultdict(list)
    for entity in book.entities:
        uses[book.name(entity)].append(entity)
    more = 1 if book.language == "en" else 3

    def doubt(name: str) -> float:
        share = sum(use.toponym for use in uses[name]) / len(uses[name])
        return min(share, 1 - share) ** 2 * len(uses[name])

    repeated = [name for name in uses if len(uses[name]) > 1 and len(name) > 2]
    doubtful = sorted(repeated, key=doubt, reverse=True)[: _DOUBTFUL * (book.language == "en")]
    doubtful = [name for name in doubtful if doubt(name) > 0.15]
    frequent = sorted(repeated, key=lambda name: -len(uses[name]))[: _FREQUENT * more]
    for name in dict.fromkeys(frequent + doubtful):
        label = Counter(use.label for use in uses[name]).most_common(1)[0][0]
        context = _context(book, uses[name][len(uses[name]) // 2])
        yield Question(name, _KINDS.get(label, "other"), context * (name in doubtful))


def unlocated(book: Text, asked: set[str]) -> Iterator[Question]:
    """The teacher's other places, if no word such as "at" ever stands before them."""
    uses: dict[str, list[Entity]] = defaultdict(list)
    for entity in book.entities:
        if entity.label == "LOC" and book.name(entity) not in asked:
            uses[book.name(entity)].append(entity)
    for name, own in uses.items():
        if not any(_LOCATIVE.search(book.text, max(0, use.start - 20), use.start) for use in own):
            yield Question(name, "place", _context(book, own[0]))


def _context(book: Text, entity: Entity) -> str:
    before = book.text[entity.start - 24 : entity.start].split(" ")[1:]
    after = book.text[entity.end : entity.end + 20].split(" ")[:-1]
    return " ".join(f"{' '.join(before)}~{' '.join(after)}".split())


def main(folder: Path, language: str) -> None:
    for book in read_texts(folder, language)[0]:
        if book.source.startswith("book"):
            print(f"# {book.doc}")
            asked = list(questions(book))
            asked += unlocated(book, {question.name for question in asked})
            for verdict in (*_KINDS.values(), "other"):
                own = (
                    f"{q.name} <{q.context}>".removesuffix(" <>") for q in asked if q[1] == verdict
                )
                print(f"{verdict}: {'|'.join(own)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
