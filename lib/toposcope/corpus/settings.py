"""The `[corpus]` settings."""

from dataclasses import dataclass

from toposcope.core.errors import require_between


@dataclass(frozen=True)
class CorpusSettings:
    metadata: str = ""  # A table to join to the documents.
    text_column: str = ""  # Empty: find it.
    id_column: str = ""  # Empty: find it. "#": number the rows.
    only_geotagged: bool = False  # Of a MediaWiki dump, read only the articles with a geotag.
    max_document_mb: int = 50

    def __post_init__(self) -> None:
        require_between("corpus.max_document_mb", self.max_document_mb, 1, 1000)
