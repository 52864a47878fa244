"""A published run as a prior for new texts."""

from toposcope.gazetteer.grid import Grid
from toposcope.resolver.prior_run import Prior, build_prior
from toposcope.store.reading import Run

_loaded: dict[str, Prior] = {}


def prior_of(run: Run) -> Prior:
    """The last run asked for stays in memory."""
    if run.folder not in _loaded:
        _loaded.clear()
        _loaded[run.folder] = build_prior(
            run.table("places", ["place_id", "kind", "country", "documents"]),
            run.arrow("word_regions", ["word", "cell", "tokens"]),
            Grid(run.manifest["settings"]["gazetteer"]["cell_degrees"]),
        )
    return _loaded[run.folder]
