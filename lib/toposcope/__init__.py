"""toposcope puts a text collection on the map."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from toposcope import stats as stats
    from toposcope.geoparsing import geoparse as geoparse
    from toposcope.results.opening import open_results as open  # noqa: F401, A004

__version__ = "0.1.0"

# Loaded on first use, so that a command which reads one table does not wait for Numba or Spark.
_PUBLIC = {
    "geoparse": ("toposcope.geoparsing", "geoparse"),
    "open": ("toposcope.results.opening", "open_results"),
    "run": ("toposcope.pipeline", "run"),
    "load_settings": ("toposcope.settings", "load_settings"),
}


def __getattr__(name: str) -> Any:
    if name == "stats":
        return import_module("toposcope.stats")
    if name not in _PUBLIC:
        raise AttributeError(f"module 'toposcope' has no attribute {name!r}")
    module, attribute = _PUBLIC[name]
    return getattr(import_module(module), attribute)
