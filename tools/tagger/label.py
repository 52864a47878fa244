"""Have the teachers label the training text: python label.py DATA FOLDER [SOURCE]...

Each source becomes FOLDER/labelled-SOURCE.jsonl, one piece of a few sentences to a line.
"""

import bz2
import gzip
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import teachers
from lxml import etree

from toposcope.corpus.wikitext import parse_wikitext, plain_text
from toposcope.files.decoding import decode_text

SOURCES = {
    "book": ("en", "books/en/*.txt"),
    "wiktor": ("en", "gold/wiktor.jsonl.gz"),
    "wikipedia": ("en", "formats/wikipedia/enwiki*"),
    "book_de": ("de", "books/de/*.txt"),
    "wikipedia_de": ("de", "formats/wikipedia/dewiki*"),
    "book_pt": ("pt", "books/pt/*.txt"),
    "wikipedia_pt": ("pt", "formats/wikipedia/ptwiki*"),
}
# A piece without a capital inside a sentence has next to nothing to teach.
_WORTH_LABELLING = re.compile(r'[^.!?"“] ["“(]?[A-Z][A-Za-z]')


def texts(file: Path) -> Iterator[tuple[str, str]]:
    if file.suffix == ".txt":  # The margins hold Project Gutenberg's header and licence.
        yield file.name, decode_text(file.read_bytes())[14_000:-21_000].replace("_", "")
    elif file.suffix == ".gz":
        with gzip.open(file, "rt") as lines:
            yield from ((row["doc_id"], row["text"]) for row in list(map(json.loads, lines))[::2])
    else:
        with (bz2.open if file.suffix == ".bz2" else open)(file, "rb") as dump:
            for _, page in etree.iterparse(dump, tag="{*}page", recover=True):
                if page.findtext("{*}ns") == "0":
                    yield page.findtext("{*}title"), _prose(page.findtext(".//{*}text"))


def _prose(wikitext: str) -> str:
    lines = plain_text(parse_wikitext(wikitext)).splitlines()
    return " ".join(line for line in lines if line.endswith(".") and "|" not in line)[:40_000]


def main(data: Path, folder: Path, sources: list[str]) -> None:
    for source in sources or SOURCES:
        language, pattern = SOURCES[source]
        if language == "en":
            teacher = teachers.bert(folder)
        else:
            teacher = teachers.spacy_model(f"{language}_core_news_md")
        documents = (pair for file in sorted(data.glob(pattern)) for pair in texts(file))
        with (folder / f"labelled-{source}.jsonl").open("w") as out:
            for doc, text in documents:
                for number, (_, piece) in enumerate(teachers.pieces(" ".join(text.split()))):
                    if _WORTH_LABELLING.search(piece):
                        row = {"source": source, "doc": doc, "piece": number, "text": piece}
                        print(json.dumps(row | {"words": teacher(piece)}), file=out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
