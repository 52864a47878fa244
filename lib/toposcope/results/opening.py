"""What `toposcope.open` returns: a published run that answers questions with DataFrames.

Each method calls the code of the command of its name. `**filters` are the fields of `Filters`.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from toposcope.core.errors import InputError
from toposcope.query import counting, database, places, reports
from toposcope.query.filters import Filters
from toposcope.query.keys import find_keys
from toposcope.query.selection import select
from toposcope.query.word_groups import group_regions
from toposcope.store.reading import Run, open_run, to_pandas

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from toposcope.export.look import Extent, Look

type Keys = str | Sequence[str]

_ALL = 2**31
_MENTION = ["doc_id", "start_char", "end_char", "page", "confidence", "title", "text"]
_NAMED_WITH = ["place_id", "name", "kind", "country", "passages", "expected", "p"]


def open_results(directory: str | Path) -> Results:
    """The run that is published in a folder now. It stays the same when a later one is published.

    Parameters
    ----------
    directory : str or Path
        The folder or URI that a job was given as `--out`.

    Returns
    -------
    Results
        Its `table` reads a table, and its other methods answer questions. None needs a JVM.

    Examples
    --------
    >>> open_results("out/demo").count("country", near="Bergen", km=300).country.tolist()
    ['NO']
    """
    run = open_run(directory)
    return Results(run.folder, run.manifest)


@dataclass(frozen=True)
class Results(Run):
    """A published run, with its tables and the questions of `docs/questions.md`.

    A key is a column of `mentions` or `documents`, or a date column with a period, as in
    "date:month". The filters are `where`, `near` with `km`, `within`, `demonyms`, `listed` and
    `guesses`.
    """

    def __eq__(self, other: object) -> bool:
        """It is the same run as the one that the job returned."""
        return type(other) in (Run, Results) and vars(self) == vars(other)

    def count(self, by: Keys = (), **filters: Any) -> pd.DataFrame:
        """The mentions in each group, their documents, and their rate per 10,000 words.

        `rate_low` and `rate_high` are a 95% interval from a bootstrap over documents.
        """
        import pyarrow as pa

        counted = counting.count(self, by, Filters(**filters))
        columns = [[row[at] for row in counted.rows] for at in range(len(counted.names))]
        frame = to_pandas(pa.table(columns, counted.names))
        return frame.astype({"rate_low": float, "rate_high": float})

    def mentions(self, **filters: Any) -> pd.DataFrame:
        """The rows of `mentions` that pass the filters."""
        return self._kept("mentions", Filters(**filters))

    def places(self, **filters: Any) -> pd.DataFrame:
        """The rows of `places`, counting only the mentions that pass the filters."""
        return self._kept("places", Filters(**filters))

    def place(
        self, name: str | int, by: Keys = (), words: int = 20, **filters: Any
    ) -> pd.DataFrame:
        """A place's mentions in context or, with keys, the words that set each group apart."""
        most = 0 if by else _ALL
        report = places.place(
            self, name, mentions=most, words=words, by=by, filters=Filters(**filters)
        )
        return _frame(report.groups) if by else _frame(report.mentions, _MENTION)

    def named_with(self, name: str | int, **filters: Any) -> pd.DataFrame:
        """The places that share passages with a place beyond chance, the surest first."""
        report = places.place(self, name, mentions=0, words=_ALL, filters=Filters(**filters))
        return _frame(report.named_with, _NAMED_WITH)

    def word(self, text: str, by: Keys = (), **filters: Any) -> pd.DataFrame:
        """The regions in which a word or phrase is used, or those of each group."""
        report = reports.word(self, text, examples=0, by=by, filters=Filters(**filters))
        return _frame(group_regions(report.groups) if by else report.regions)

    def sql(self, query: str) -> pd.DataFrame:
        """The answer to a DuckDB query, in which each table goes by its name."""
        return database.sql(self, query)

    def draw_counts(
        self, by: Keys = (), title: str | None = None, extent: Extent | None = None, **filters: Any
    ) -> Figure:
        """`count` as a chart if a key is a period, or else as a map.

        `extent` is the map's west, south, east and north in degrees.
        """
        from toposcope.results.drawing import draw_counts

        with select(self, Filters(**filters)) as chosen:
            counted = counting.count_in(chosen, find_keys(chosen.db, by))
            return draw_counts(chosen, counted, title, extent)

    def draw_map(
        self,
        word: str | None = None,
        document: str | None = None,
        by: Keys = (),
        title: str | None = None,
        extent: Extent | None = None,
        **filters: Any,
    ) -> Figure:
        """A map of the places, of a word or of a document's route, with a panel for each group."""
        from toposcope.export.figures import draw_map

        with self._subject(word, document, by, title, extent, Filters(**filters)) as (run, look):
            return draw_map(run, word, document, look)

    def export(
        self,
        file: str | Path,
        layer: str | None = None,
        word: str | None = None,
        document: str | None = None,
        by: Keys = (),
        title: str | None = None,
        extent: Extent | None = None,
        text: Literal["excerpts", "passages", "whole"] | None = None,
        **filters: Any,
    ) -> None:
        """Write a file in the format of its suffix. With no filters, a layer has every row."""
        from toposcope.export.files import check_export, export

        check_export(file, layer, word, document, is_figure=bool(by or title or extent))
        # The atlas maps every word, and all of them stay those of the whole corpus.
        narrowed_word = None if str(file).lower().endswith(".html") else word
        asked = narrowed_word, document, by, title, extent, Filters(**filters)
        with self._subject(*asked) as (run, look):
            export(run, file, layer, word, document, text, look)

    @contextmanager
    def _subject(
        self,
        word: str | None,
        document: str | None,
        by: Keys,
        title: str | None,
        extent: Extent | None,
        filters: Filters,
    ) -> Iterator[tuple[Run, Look]]:
        from toposcope.export.look import Look
        from toposcope.query.narrowing import narrowed

        if not (by or filters):
            yield self, Look(title, extent)
            return
        if by and document is not None:
            raise InputError("a document's route has no groups; choose its places with --where")
        with select(self, filters) as chosen, narrowed(chosen, word) as run:
            panels = None
            if by:
                from toposcope.results.drawing import group_panels

                panels = group_panels(chosen, find_keys(chosen.db, by), word)
            yield run, Look(title, extent, panels)

    def _kept(self, name: str, filters: Filters) -> pd.DataFrame:
        from toposcope.query.narrowing import kept_rows

        with select(self, filters) as chosen:
            return to_pandas(chosen.db.arrow(kept_rows(chosen, name)))


def _frame(rows: Sequence[Any], columns: Sequence[str] | None = None) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(list(rows), columns=columns)
