"""Words and regions, as the maps show them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.errors import InputError
from toposcope.core.ragged import bounds_by_owner
from toposcope.export.scanning import positions
from toposcope.gazetteer.grid import Grid
from toposcope.gazetteer.keys import name_of
from toposcope.store.reading import Run

SHARE = "p_shrunk"
SMALLEST_SHARE = 0.001
REGION_WORDS = 24
SIMILAR_REGIONS = 8

_SUGGESTIONS = 24


def grid_of(run: Run) -> Grid:
    return Grid(run.manifest["settings"]["gazetteer"]["cell_degrees"])


def word_map(run: Run, word: str) -> pa.Table:
    """A word's rows of `word_regions` with their regions' labels, the largest share first."""
    rows = run.dataset("word_regions").to_table(filter=pc.field("word") == name_of(word))
    if not len(rows):
        raise InputError(
            f"{word!r} has no map: it is not in the corpus, or it is a word such as 'the'"
        )
    regions = run.arrow("regions", ["cell", "label"])
    rows = rows.append_column("label", regions["label"].take(_rows(rows["cell"], regions)))
    return rows.sort_by([(SHARE, "descending"), ("cell", "ascending")])


def suggested_words(run: Run) -> list[str]:
    """Words that many documents use and that have a strong geography."""
    columns = ["word", "documents", "geographic"]
    plain = run.dataset("words").to_table(columns, filter=~pc.field("is_name"))
    score = plain["geographic"].to_numpy() * np.log1p(plain["documents"].to_numpy())
    return plain["word"].take(np.argsort(-score, kind="stable")[:_SUGGESTIONS]).to_pylist()


def largest_regions(run: Run, limit: int) -> tuple[pa.Table, int]:
    """The regions with most text, each with its `words` and the rows of those `similar` to it.

    Also how many regions have any text.
    """
    regions = run.arrow("regions", ["cell", "lat", "lon", "label", "tokens"])
    regions = regions.filter(pc.field("tokens") > 0)
    kept = regions.sort_by([("tokens", "descending"), ("cell", "ascending")])[:limit]
    words = _ranked(run, "region_words", kept, REGION_WORDS, ["word"])
    similar = _ranked(run, "similar_regions", kept, SIMILAR_REGIONS, ["other_cell", "divergence"])
    similar = similar.append_column("similar", _rows(similar["other_cell"], kept))
    similar = similar.filter(pc.field("similar") >= 0)
    lists = {
        "words": (words, words["word"]),
        "similar": (similar, similar["similar"]),
        "divergences": (similar, pc.round(similar["divergence"].cast(pa.float64()), 3)),
    }
    for name, (rows, values) in lists.items():
        bounds = bounds_by_owner(rows["region"].to_numpy(), len(kept)).astype(np.int32)
        kept = kept.append_column(name, pa.ListArray.from_arrays(bounds, values.combine_chunks()))
    return kept, len(regions)


def _ranked(run: Run, name: str, regions: pa.Table, depth: int, columns: list[str]) -> pa.Table:
    wanted = pc.field("cell").isin(regions["cell"]) & (pc.field("rank") <= depth)
    rows = run.dataset(name).to_table(["cell", "rank", *columns], filter=wanted)
    rows = rows.append_column("region", _rows(rows["cell"], regions))
    return rows.sort_by([("region", "ascending"), ("rank", "ascending")])


def _rows(cells: pa.ChunkedArray, regions: pa.Table) -> pa.ChunkedArray:
    return positions(cells, regions["cell"])
