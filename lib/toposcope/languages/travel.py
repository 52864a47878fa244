"""The words with which each language tells of travel and divides a book."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path


@cache
def travel_words(language: str) -> Mapping[str, list[str]]:
    """The lists of a language's `travel.toml`. A language without one gets the English lists."""
    files = {file.parent.name: file for file in Path(__file__).parent.glob("*/travel.toml")}
    lists = tomllib.loads(files.get(language, files["en"]).read_text("utf-8"))
    return {name: words.split() for name, words in lists.items()}
