"""The `[corpus]` settings."""

from dataclasses import dataclass
from typing import Annotated

from annotated_types import Interval

from toposcope.core.errors import InputError


@dataclass(frozen=True)
class CorpusSettings:
    metadata: str = ""  # A table to join to the documents.
    encoding: str = ""  # Of files that declare none. Empty: detect it.
    text_column: str = ""  # Empty: find it.
    id_column: str = ""  # Empty: find it. "#": number the rows.
    only_geotagged: bool = False  # Of a MediaWiki dump, read only the articles with a geotag.
    max_document_mb: Annotated[int, Interval(ge=1, le=1000)] = 50

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError, ValueError:
            raise InputError(
                f"corpus.encoding {self.encoding!r} is not an encoding, such as utf-8 or cp1251"
            ) from None
