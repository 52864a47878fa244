"""The `[tagging]` settings."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class TaggingSettings:
    tagger: Literal["builtin", "given", "sparknlp", "transformer", "spacy"] = "builtin"
    language: str = ""
    tag_rest: bool = False
