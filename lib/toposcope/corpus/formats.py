"""Which reader a file goes to."""

import gzip
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import BinaryIO, cast

from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.jsonl import read_jsonl
from toposcope.corpus.parquet import read_parquet
from toposcope.corpus.plain import read_plain
from toposcope.corpus.settings import CorpusSettings

Reader = Callable[[BinaryIO, str], Iterator[Document | Reject]]

READERS: dict[str, Reader] = {
    "": read_plain,
    ".txt": read_plain,
    ".md": read_plain,
    ".jsonl": read_jsonl,
    ".ndjson": read_jsonl,
    ".parquet": read_parquet,
}


def read_stream(
    open_stream: Callable[[], BinaryIO], name: str, settings: CorpusSettings
) -> Iterator[Document | Reject]:
    """The documents of one file. If it cannot be read, or only in part, a reject says why."""
    path = PurePosixPath(name.lower())
    try:
        with open_stream() as stream:
            if path.suffix == ".gz":
                stream, path = cast(BinaryIO, gzip.open(stream)), path.with_suffix("")  # noqa: SIM115
            if path.suffix in READERS:
                yield from READERS[path.suffix](stream, name)
            else:
                yield Reject(name, f"there is no reader for {path.suffix} files", skipped=True)
    except Exception as error:  # Whatever one file does to its parser, the run goes on.
        yield Reject(name, str(error) or type(error).__name__)
