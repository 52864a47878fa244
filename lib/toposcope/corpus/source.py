"""What a reader is given, and the limits that all readers keep."""

import io
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import BinaryIO

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.settings import CorpusSettings
from toposcope.files.archives import Unpacker
from toposcope.files.decoding import decode_text, find_encoding
from toposcope.files.limits import check_expansion

Items = Iterator[Document | Reject]
Companions = Mapping[str, Callable[[], BinaryIO]]  # Other files that a reader may open, by name.

BLANK = "blank"

_START = 1 << 14


@dataclass(frozen=True)
class Part:
    """One of `count` shares of a file. Each of its documents is in exactly one."""

    index: int = 0
    count: int = 1

    def of(self, total: int) -> range:
        return range(total * self.index // self.count, total * (self.index + 1) // self.count)


WHOLE = Part()


@dataclass(frozen=True)
class Source:
    """A file, or a member of an archive. Its stream is seekable and stands at its start.

    `tally` counts for the summary: files under their encodings, and `BLANK` rows.
    """

    stream: BinaryIO
    name: str
    settings: CorpusSettings
    part: Part = WHOLE
    tally: Counter[str] = field(default_factory=Counter)
    companions: Companions = field(default_factory=dict)
    unpacker: Unpacker = field(default_factory=Unpacker)  # Of the outermost file.

    @property
    def longest(self) -> int:
        """The bytes or characters that one document may have."""
        return self.settings.max_document_mb * 1_000_000

    def size(self) -> int:
        size = self.stream.seek(0, io.SEEK_END)
        self.stream.seek(0)
        return size

    def head(self, length: int = 1 << 16) -> bytes:
        head = self.stream.read(length)
        self.stream.seek(0)
        return head

    @cached_property
    def first_lines(self) -> str:
        """The start of the text, by which its format is recognised."""
        return self.head(_START).decode(self._first_encoding, "replace").lstrip("\ufeff")

    @cached_property
    def _first_encoding(self) -> str:
        return find_encoding(self.head(_START), self.settings.encoding)

    def read_all(self) -> bytes:
        """The bytes of a file that has to be in memory at once."""
        self.check_length(self.size())
        return self.stream.read()

    def encoding(self) -> str:
        """The file's encoding, judged by as much of it as one document may hold."""
        encoding = find_encoding(self.head(self.longest), self.settings.encoding)
        self.tally[encoding] += self.part.index == 0
        return encoding

    def read_text(self) -> str:
        data = self.read_all()
        self.stream.seek(0)
        is_short = len(data) <= _START
        encoding = self._first_encoding if is_short else find_encoding(data, self.settings.encoding)
        text = decode_text(data, encoding)
        self.tally[encoding] += 1
        return text

    def each[Record](
        self, records: Iterable[Record], read: Callable[[Record, str], Document]
    ) -> Items:
        """What `read` makes of each record and its numbered name. A bad one costs no other."""
        for number, record in enumerate(records, start=1):
            try:
                yield read(record, f"{self.name}#{number}")
            except InputError as error:
                yield Reject(f"{self.name}#{number}", str(error))

    def check_length(self, length: int) -> None:
        if length > self.longest:
            raise InputError(
                f"it is larger than the limit of {self.settings.max_document_mb} MB for one "
                "document (corpus.max_document_mb)"
            )

    def check_expansion(self, expanded: int, compressed: int) -> None:
        check_expansion(expanded, compressed, self.longest)
