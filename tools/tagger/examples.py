"""Training examples: texts cut into segments, each with one label."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import teachers

Segment = tuple[str, str]  # A text and its label: O, LOC, DEM, PER, ORG, MISC, or one of these:
NOT_PLACE, UNSURE = "NOT_PLACE", "UNSURE"
Sentence = list[Segment]  # One sentence or a few. Labelled segments alternate with the rest.


class Example(NamedTuple):
    source: str
    language: str
    sentences: list[Sentence]


def segments(text: str, spans: Iterable[teachers.Word], rest: str = "O") -> Sentence:
    cut, done = [], 0
    for start, end, label in sorted(spans):
        if done <= start < end:
            cut += [(text[done:start], rest), (text[start:end], label)]
            done = end
    return [*cut, (text[done:], rest)]


def taught(folder: Path) -> list[Example]:
    """What the teachers said, with one example for each book or article."""
    documents: dict[tuple[str, str], list[tuple[int, Sentence]]] = defaultdict(list)
    for file in sorted(folder.glob("labelled-*.jsonl")):
        for row in map(json.loads, file.read_text().splitlines()):
            if row["words"]:
                words = [tuple(word[:3]) for word in row["words"]]
                sentence = segments(row["text"], _entities(row["text"], words, row["source"]))
                documents[row["source"], row["doc"]].append((row["piece"], sentence))
    return [
        Example(source, _language(source), [sentence for _, sentence in sorted(sentences)])
        for (source, _), sentences in sorted(documents.items())
        if source != "wotr_train"
    ]


def civil_war(data: Path) -> Iterator[Example]:
    """The War of the Rebellion's training set, with the places that its labellers marked."""
    with gzip.open(data / "gold" / "wotr_train.jsonl.gz", "rt") as lines:
        for row in map(json.loads, lines):
            spans = [(t["start"], t["end"], "LOC") for t in row["toponyms"] if t["text"].strip()]
            yield Example("wotr", "en", [segments(row["text"], spans, NOT_PLACE)])


def tally(examples: Iterable[Example]) -> dict[str, Counter[str]]:
    """How often each name, in lower case, has each label."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for sentence in example.sentences:
            for text, label in sentence[1::2]:
                counts[text.lower()][label] += 1
    return counts


def _language(source: str) -> str:
    return source[-2:] if source.endswith(("_de", "_pt")) else "en"


def _entities(text: str, words: list[teachers.Word], source: str) -> Iterator[teachers.Word]:
    """The teacher's entities, rejoined after "St." and the like, and cut at commas."""
    joined: list[teachers.Word] = []
    for start, end, label in teachers.entities(words):
        if joined and _UNFINISHED.search(text[joined[-1][0] : start]):
            start, _, earlier = joined.pop()
            label = "LOC" if "LOC" in (label, earlier) and label != "PER" else label
        joined.append((start, end, label))
    for start, end, label in joined:
        for part in re.finditer(r"[^,;:()\"“”]+", text[start:end]):
            name = re.search(r"\b(\d+[a-z]{2} )?[A-ZÀ-ÖØ-ÞĀ-Ž].*(?<=\w)", part[0])
            if name:
                offset = start + part.start()
                possessive = 2 * bool(re.search(r"['’]s$", name[0]) and "St." not in name[0])
                yield offset + name.start(), offset + name.end() - possessive, label


_UNFINISHED = re.compile(
    r"(^|[ .])(St|Ste|Mt|Ft|[A-Z])\. ?$|\w-(on|upon|under|in|au|sur|de|la|le|en)-$"
    r"|^(San|Santa|New|Fort|Mount|Monte|Lake|Cape|Port|Via|Villa|Piazza|Rue|Rio) $"
)
