"""One book in each format: the share of the plain text's mentions, and the time to read it.

The time is also taken for ten times as much text.
"""

import io
import sys
import time
from collections import Counter

import psutil
from books import BOOKS, DATA, read_documents
from saved_books import WRITERS

import toposcope
from toposcope.corpus.documents import Document
from toposcope.corpus.formats import read_stream
from toposcope.corpus.settings import CorpusSettings

SETTINGS = CorpusSettings(max_document_mb=200)


def cpu_seconds() -> float:
    """PDFium's process counts too."""
    children = psutil.Process().children()
    return time.process_time() + sum(sum(child.cpu_times()[:2]) for child in children)


def read(name: str, data: bytes) -> tuple[str, float]:
    start = cpu_seconds()
    items = list(read_stream(lambda: io.BytesIO(data), name, SETTINGS))
    seconds = cpu_seconds() - start
    return "\n\n".join(item.text for item in items if isinstance(item, Document)), seconds


def mentions(text: str) -> Counter[str]:
    found = toposcope.geoparse([text])
    spans = zip(found["start_char"], found["end_char"], strict=True)
    return Counter(" ".join(text[start:end].split()) for start, end in spans)


def main() -> None:
    if not DATA.is_dir():
        sys.exit(f"the real data is absent: there is no {DATA}")
    text = "\n\n".join(book.text for book in read_documents(BOOKS))
    text = text.replace("_", "").replace("*", "")  # Emphasis, which no other format writes so.
    small, large = (
        [" ".join(part.split()) for part in text[:size].split("\n\n") if part.strip()]
        for size in (500_000, 5_000_000)
    )
    plain = mentions("\n\n".join(small))
    print(f"{plain.total():,} mentions in the plain text")
    print(f"{'':10}{'found':>8}{'extra':>7}{'CPU s, 0.5 MB':>15}{'5 MB':>7}")
    for name, write in WRITERS.items():
        read(name, write(small[:9]))  # Loads the library.
        (text, short), (_, long) = read(name, write(small)), read(name, write(large))
        found = mentions(text)
        share, extra = (found & plain).total() / plain.total(), (found - plain).total()
        print(f"{name:10}{share:8.4f}{extra:7}{short:15.2f}{long:7.2f}", flush=True)


if __name__ == "__main__":
    main()
