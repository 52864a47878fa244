"""JSON Lines: one document on each line."""

import json
from collections.abc import Iterator
from typing import BinaryIO

from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.rows import row_document


def read_jsonl(stream: BinaryIO, name: str) -> Iterator[Document | Reject]:
    for number, line in enumerate(stream, start=1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError) as error:
            yield Reject(f"{name}#{number}", f"the line is not valid JSON: {error}")
            continue
        if isinstance(row, dict):
            yield row_document(row, name, number)
        else:
            yield Reject(f"{name}#{number}", "the line is not a JSON object")
