"""The whole job on corpora of other shapes, languages and formats. Arguments choose among them:
`python benchmarks/bench_shapes.py sentences German`.
"""

import re
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path

import pandas as pd
from books import BOOKS, DATA, read_documents
from usage import measure_job

TEI = '<TEI xmlns="http://www.tei-c.org/ns/1.0"><text><body>{}</body></text></TEI>'
HTML = "<html><body>{}</body></html>"
WRITERS = {
    "jsonl": partial(pd.DataFrame.to_json, orient="records", lines=True),
    "csv": partial(pd.DataFrame.to_csv, index=False),
    "xlsx": partial(pd.DataFrame.to_excel, index=False),
    "parquet": pd.DataFrame.to_parquet,
}


def write_rows(texts: list[str], suffix: str, folder: Path) -> None:
    rows = pd.DataFrame({"doc_id": [f"d{n}" for n in range(len(texts))], "text": texts})
    WRITERS[suffix](rows, folder / f"rows.{suffix}")


def write_files(texts: list[str], suffix: str, folder: Path) -> None:
    for number, text in enumerate(texts):
        (folder / f"{number}.{suffix}").write_text(text, "utf-8")


def marked_up(text: str, page: str) -> str:
    return page.format("".join(f"<p>{escape(part)}</p>" for part in text.split("\n\n")))


def shapes() -> dict[str, Callable[[Path], None]]:
    books = [re.sub(r"[\0-\b\v-\x1f]", "", book.text) for book in read_documents(BOOKS)]
    paragraphs = [part for book in books for part in book.split("\n\n") if part.strip()]
    sentences = [part for text in paragraphs for part in re.split(r"(?<=[a-z]\.)\s+(?=\S)", text)]
    german = [book.text for book in read_documents(DATA / "books/de")]
    german *= sum(map(len, books)) // sum(map(len, german))
    return {
        "books": partial(write_files, books, "txt"),
        "TEI": partial(write_files, [marked_up(book, TEI) for book in books], "xml"),
        "HTML": partial(write_files, [marked_up(book, HTML) for book in books], "html"),
        "four huge files": partial(write_files, ["".join(books[n::4]) for n in range(4)], "txt"),
        "one huge file": partial(write_files, ["".join(books)], "txt"),
        "a file for each paragraph": partial(write_files, paragraphs, "txt"),
        **{f"paragraphs in {kind}": partial(write_rows, paragraphs, kind) for kind in WRITERS},
        "sentences in jsonl": partial(write_rows, sentences, "jsonl"),
        "German": partial(write_files, german, "txt"),
    }


def main() -> None:
    for label, write in shapes().items():
        if any(wanted in label for wanted in sys.argv[1:] or [""]):
            with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as out:
                write(Path(corpus))
                measure_job(label, corpus, out)


if __name__ == "__main__":
    main()
