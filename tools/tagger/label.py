"""Have the teachers label the training text: python label.py DATA FOLDER [SOURCE]...

Run this with FOLDER/first/lib, which fetch.sh fills, as PYTHONPATH. That is the first release of
toposcope: its tagger, which learned from BERT and spaCy, teaches English, German and Portuguese,
and the offsets of the scored windows refer to its readers' texts. spaCy teaches the rest.

Each source becomes FOLDER/labelled-SOURCE.jsonl, with a document to a line. Its `entities` have a
start, an end, a label, and the teacher's probability that they are toponyms.
"""

import json
import re
import sys
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from toposcope.corpus.files import list_files
from toposcope.corpus.formats import read_stream
from toposcope.corpus.settings import CorpusSettings
from toposcope.tagging.builtin import features, network, priors, spans
from toposcope.tagging.builtin.words import Role
from toposcope.tagging.entities import pieces
from toposcope.tagging.tokens import tokenize

type Entity = tuple[int, int, str, float]

FIRST_LANGUAGES = ("en", "de", "pt")
SOURCES = {f"book_{code}": f"books/{code}/*.txt" for code in "en de pt fr es it nl".split()}
SOURCES |= {f"wikipedia_{code}": f"formats/wikipedia/{code}wiki*" for code in FIRST_LANGUAGES}
SOURCES |= {"wiktor_en": "gold/wiktor.jsonl.gz"}
# Texts with labels of their own. The teacher only fills in what those leave open.
SOURCES |= {"wotr_en": "gold/wotr_train.jsonl.gz", "litbank_en": "spans/litbank_en.jsonl.gz"}
SOURCES |= {f"newseye_{code}": f"gold/newseye_{code}.jsonl.gz" for code in ("fr", "de")}
SOURCES |= {f"europeana_{code}": f"spans/europeana_{code}.jsonl.gz" for code in ("fr", "nl")}


def first_tagger(text: str, language: str) -> Iterator[Entity]:
    lexicon, weights = network.shipped()
    words = features.describe(tokenize([text]), [language], lexicon)
    chances = priors.with_priors(words, network.classify(words, weights))
    # The network reports its first three classes, so the other three are moved to the front.
    turned = weights._replace(
        output=np.roll(weights.output, 3, axis=1), output_bias=np.roll(weights.output_bias, 3)
    )
    others, toponym = network.classify(words, turned), chances.sum(axis=1)
    labels = np.array(["PER", "ORG", "MISC"])[others.argmax(axis=1)]
    labels[others.sum(axis=1) + toponym < 0.25] = "O"
    found = spans.join_spans(words, chances)
    for start, end, demonym in zip(found.start, found.end, found.demonym, strict=True):
        own = slice(*np.searchsorted(words.start, [start, end]))
        labels[own] = "O"
        yield int(start), int(end), "DEM" if demonym else "LOC", float(toponym[own].mean())
    run = np.cumsum(~words.attached | (labels != np.roll(labels, 1)))
    named = np.flatnonzero((labels != "O") & (words.role == Role.CAPITAL))
    for _, (first, *rest) in groupby(named.tolist(), run.__getitem__):
        start, end = words.start[first], words.end[[first, *rest][-1]]
        yield int(start), int(end), str(labels[first]), float(toponym[[first, *rest]].mean())


def spacy_tagger(text: str, language: str) -> Iterator[Entity]:
    cut = ((piece.replace("\n", " "), offset) for offset, piece in pieces(text, 2000))
    for piece, offset in _pipeline(language).pipe(cut, as_tuples=True, batch_size=8):
        for entity in piece.ents:
            label = _SPACY_LABELS.get(entity.label_, "O")
            yield offset + entity.start_char, offset + entity.end_char, label, label == "LOC"


_SPACY_LABELS = {"LOC": "LOC", "GPE": "LOC", "FAC": "LOC", "PER": "PER", "PERSON": "PER"}
_SPACY_LABELS |= dict.fromkeys(("MISC", "NORP", "LANGUAGE", "EVENT", "WORK_OF_ART"), "MISC")
_SPACY_LABELS |= {"ORG": "ORG", "PRODUCT": "MISC"}


@cache
def _pipeline(language: str) -> Any:
    import spacy

    return spacy.load(f"{language}_core_news_md", enable=["ner"])


def documents(data: Path, source: str) -> Iterator[dict[str, Any]]:
    """Texts without hard wraps, and without the windows that the books are scored on."""
    scored = map(json.loads, (data / "gold" / "books_windows.jsonl").read_text().splitlines())
    windows = {Path(book["doc_id"]).name: book["windows"] for book in scored}
    for file in list_files([str(path) for path in sorted(data.glob(SOURCES[source]))]):
        items = read_stream(file.open, file.name, CorpusSettings())
        for number, item in enumerate(item for item in items if hasattr(item, "text")):
            text, name = item.text, Path(item.doc_id).name
            if source.startswith(("newseye", "europeana")) and number % 2:
                continue  # Every other newspaper is kept for scoring.
            if item.spans and source != "wiktor_en":
                yield {"doc": name, "text": text, "gold": [(s.start, s.end) for s in item.spans]}
                continue
            for start, end in sorted(windows.get(name, ()), reverse=True):
                text = f"{text[:start]}\n\n{text[end:]}"
            paragraphs = re.split(r"\n\s*\n", text.replace("_", ""))
            text = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
            yield {"doc": name, "text": text if source.startswith("book") else text[:40_000]}


def main(data: Path, folder: Path, sources: list[str]) -> None:
    for source in sources or SOURCES:
        language = source[-2:]
        teacher = first_tagger if language in FIRST_LANGUAGES else spacy_tagger
        with (folder / f"labelled-{source}.jsonl").open("w") as out:
            for row in documents(data, source):
                entities = sorted(teacher(row["text"], language))
                print(json.dumps(row | {"entities": entities}), file=out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
