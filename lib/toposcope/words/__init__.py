"""What the model says about words and regions: the counts and tables that the job writes.

The manual's questions, such as `toposcope.words.word`, are answered in `query/`. They are loaded on
first use, as the package's other public names are.
"""

from importlib import import_module
from typing import Any

_PUBLIC = {
    "Filters": "filters",
    "PlaceReport": "places",
    "Vectors": "similarity",
    "WordReport": "reports",
    "centre": "centres",
    "locate": "locating",
    "place": "places",
    "similar": "similarity",
    "sql": "database",
    "vectors": "similarity",
    "word": "reports",
}
__all__ = list(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'toposcope.words' has no attribute {name!r}")
    return getattr(import_module(f"toposcope.query.{_PUBLIC[name]}"), name)
