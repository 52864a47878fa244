"""The `[tagging]` settings."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class TaggingSettings:
    tagger: Literal["builtin", "given", "sparknlp", "transformer", "spacy"] = "builtin"
    language: str = ""
    tag_rest: bool = False
    ner_model: str = ""  # The name or folder of an optional tagger's model.
    cascade: bool = True  # Whether the transformer reads only windows around capitalised words.
