"""A published run as a DuckDB database, in which each table has its own name."""

import glob
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from toposcope.core.errors import InputError
from toposcope.gazetteer.grid import Grid
from toposcope.sphere import EARTH_RADIUS_KM
from toposcope.store.reading import Run, open_run
from toposcope.words.distributions import Regions

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
Source = Run | str | Path

IS_PLACED = "doc_id IN (SELECT doc_id FROM passages WHERE cell IS NOT NULL)"
_DISTANCE = f"""CREATE MACRO distance_km(lat1, lon1, lat2, lon2) AS
    2 * {EARTH_RADIUS_KM} * asin(sqrt((1 - 1e-15) * (sin(radians(lat2 - lat1) / 2) ** 2
    + cos(radians(lat1)) * cos(radians(lat2)) * sin(radians(lon2 - lon1) / 2) ** 2)))"""


def literal(value: Any) -> str:
    """Text, a whole number or a list of them as SQL. Binding them would import pandas."""
    if isinstance(value, str):
        text = value.encode(errors="replace").decode().replace("\0", " ")
        return "'" + text.replace("'", "''") + "'"
    if isinstance(value, int | np.integer):
        return str(value)
    return "(" + (", ".join(map(literal, value)) or "NULL") + ")"


def identifier(name: str) -> str:
    """A column's name as SQL."""
    return '"' + name.replace('"', '""') + '"'


def names_of(result: Any) -> list[str]:
    return [column[0] for column in (result and result.description) or ()]


class Database:
    """Queries name their values as `$name`. A table is opened when a query first needs it."""

    def __init__(self, source: Source) -> None:
        import duckdb

        self.run = source if isinstance(source, Run) else open_run(source)
        self._connection = duckdb.connect(config={"autoinstall_known_extensions": "false"})
        # In a notebook without ipywidgets there is no bar, and DuckDB refuses the setting.
        with suppress(duckdb.InvalidInputException):
            self._connection.execute("SET enable_progress_bar = false")
        self._connection.execute(_DISTANCE)
        self._unopened = set(self.run.tables)
        self._columns: dict[str, dict[str, str]] = {}

    def register(self, name: str, rows: Any) -> None:
        self._connection.register(name, rows)

    def columns(self, table: str) -> dict[str, str]:
        """A table's columns with their types, but not the `geometry` that repeats its points."""
        if table not in self._columns:
            described = self.query(f"DESCRIBE {table}").fetchall()
            is_ours = table != "documents"
            self._columns[table] = {
                name: kind for name, kind, *_ in described if not (is_ours and name == "geometry")
            }
        return self._columns[table]

    def open(self, names: set[str]) -> None:
        for name in names & self._unopened:
            folder = self.run.path(name)
            if Path(folder).is_dir():
                files = literal(f"{glob.escape(folder)}/*.parquet")
                reading = f"read_parquet({files}, hive_partitioning = false)"
                self._connection.execute(f'CREATE VIEW "{name}" AS FROM {reading}')
            else:
                self._connection.register(name, self.run.dataset(name))
        self._unopened -= names

    def query(self, text: str, **values: Any) -> Any:
        """A DuckDB cursor, which holds the answer until the next query."""
        self.open(set(re.findall(r"\w+", text.lower())))
        if values:
            text = re.sub(r"\$(\w+)", lambda name: literal(values[name[1]]), text)
        return self._connection.execute(text)

    def rows(self, text: str, **values: Any) -> list[Row]:
        result = self.query(text, **values)
        names = names_of(result)
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def arrow(self, text: str) -> Any:
        """The answer as an Arrow table. Its tables are open, as those of a `Selection` are."""
        return self._connection.sql(text).to_arrow_table()

    def arrays(self, text: str, **values: Any) -> list[NDArray[Any]]:
        return list(self.query(text, **values).fetchnumpy().values())

    @cached_property
    def _regions(self) -> list[Row]:
        return self.rows("SELECT label, cell, lat, lon, tokens FROM regions ORDER BY cell")

    @cached_property
    def regions(self) -> Regions:
        """The regions in which some passage is set."""
        used = [row for row in self._regions if row["tokens"]]
        if not used:
            raise InputError("no place name in this corpus was located, so it has no regions")
        grid = Grid(self.run.manifest["settings"]["gazetteer"]["cell_degrees"])
        return Regions(grid, *(np.array([r[name] for r in used]) for name in ("cell", "tokens")))

    @cached_property
    def described(self) -> dict[int, Row]:
        """The `label`, `cell`, `lat` and `lon` of each cell."""
        shown = ("label", "cell", "lat", "lon")
        return {row["cell"]: {name: row[name] for name in shown} for row in self._regions}


@contextmanager
def users_query(db: Database, open_all: bool = True) -> Iterator[None]:
    """Report DuckDB's objections to SQL that the user wrote as errors of input."""
    import duckdb

    db.open(set(db.run.tables) if open_all else set())
    try:
        yield
    except duckdb.Error as error:
        is_table = "Table with name" in str(error)
        tables = f"\nThe tables are: {', '.join(sorted(db.run.tables))}" * is_table
        raise InputError(f"{error}{tables}") from None


def sql(run: Source, query: str) -> pd.DataFrame:
    """The answer to a DuckDB query over a run's tables.

    Parameters
    ----------
    run : Run, str or Path
        A published run, or its folder.
    query : str
        Each table goes by its name in `docs/tables.md`. `distance_km(lat1, lon1, lat2, lon2)` is
        the great-circle distance.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> sql("out/demo", "SELECT count(*) AS n FROM documents").n.item()
    6
    """
    db = Database(run)
    with users_query(db):
        return db.query(query).df()
