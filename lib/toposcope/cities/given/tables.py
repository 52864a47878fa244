"""Vectors in a table, with a row for each city or word."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from toposcope.cities.city import City, LeftOut, Listed, kept
from toposcope.cities.given.spellings import Spellings
from toposcope.cities.lists import CITY_COLUMNS, cities_of
from toposcope.cities.numeric_tables import NumericTable, is_parquet, read_numeric_table

# In a table of vectors, x and y would be dimensions.
_COLUMNS = {column: [h for h in others if len(h) > 1] for column, others in CITY_COLUMNS.items()}


def is_table(file: str) -> bool:
    path = Path(file).expanduser()
    return is_parquet(path) or path.suffix.lower() in (".csv", ".tsv", ".xlsx")


def read_vector_table(file: str) -> NumericTable:
    return read_numeric_table(file, _COLUMNS, _dimensions)


def _dimensions(headings: list[str]) -> list[str]:
    """The largest series such as v0, v1, v2, or else every column."""
    series = defaultdict(list)
    for heading in headings:
        if numbered := re.fullmatch(r"(.*?)\d+", heading):
            series[numbered[1].lower()].append(heading)
    largest: list[str] = max(series.values(), key=len, default=[])
    return largest if len(largest) > 1 else headings


def says_where(table: NumericTable) -> bool:
    """Whether the rows are cities, with something besides a name to tell which."""
    return not {"lat", "place_id", "state", "country"}.isdisjoint(table.rows[0].cells)


def own_cities(table: NumericTable) -> list[Listed]:
    return [
        replace(entry, word=entry.name, vector=vector) if isinstance(entry, City) else entry
        for entry, vector in zip(cities_of(table.rows), table.values, strict=True)
    ]


def with_vectors(
    table: NumericTable, listed: Sequence[Listed], average_words: bool
) -> list[Listed]:
    if not says_where(table):
        spellings = Spellings(listed, average_words)
        spellings.watch([row.text("name") for row in table.rows], int)
        return spellings.cities(
            table.values.__getitem__,
            lambda found: table.rows[found.handle].number("frequency") or 0,
        )
    rows = {city.place_id: city for city in kept(own_cities(table))[::-1]}

    def matched(city: City) -> Listed:
        if not (row := rows.get(city.place_id)):
            return LeftOut(city.full_name, "has no vector")
        frequency = city.frequency or row.frequency
        return replace(city, word=row.word, vector=row.vector, frequency=frequency)

    return [matched(entry) if isinstance(entry, City) else entry for entry in listed]
