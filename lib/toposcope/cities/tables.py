"""The tables that `cities` and `compare` publish. `docs/cities.md` is checked against them."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa

from toposcope import stats
from toposcope.cities.city import City, LeftOut, labels
from toposcope.cities.maps import Maps
from toposcope.cities.results import Result
from toposcope.core.arrays import Floats
from toposcope.schema.table import INT, LONG, REAL, TEXT, Table

_PAIRS_PER_PART = 1 << 22

RESULTS = Table(
    "results",
    "One row for each statistic.",
    (
        ("statistic", TEXT, "Its name."),
        ("estimate", REAL, "Its value."),
        ("low", REAL, "The interval's lower end."),
        ("high", REAL, "Its upper end."),
        ("percentile_low", REAL, "The percentile interval's lower end."),
        ("percentile_high", REAL, "Its upper end."),
        ("p_value", REAL, "From the permutations."),
        ("meaning", TEXT, "What it measures."),
    ),
)
CITIES = Table(
    "cities",
    "One row for each city that was analysed.",
    (
        ("city", INT, "Its number, from 0."),
        ("place_id", LONG, "Its GeoNames id, or a negative number."),
        ("name", TEXT, "Its name."),
        ("label", TEXT, "The name, with the state where two cities share it."),
        ("state", TEXT, "Its state or province."),
        ("country", TEXT, "Its country."),
        ("lat", REAL, "Latitude in degrees."),
        ("lon", REAL, "Longitude in degrees."),
        ("population", LONG, "Its population, or 0."),
        ("word", TEXT, "The word that gave its vector."),
        ("frequency", REAL, "Its mentions, the frequency given, or 1 / the word's rank."),
        ("note", TEXT, "Any doubt about which city it is."),
        ("vector", pa.list_(REAL), "Its vector."),
        ("x_km", REAL, "Its true place on the plane: east."),
        ("y_km", REAL, "North."),
        ("map_x_km", REAL, "Its place on the map from predicted distances: east."),
        ("map_y_km", REAL, "North."),
        ("louwerse_x_km", REAL, "Its place on Louwerse's map: east."),
        ("louwerse_y_km", REAL, "North."),
    ),
)
DISTANCES = Table(
    "distances",
    "The two matrices, with one row for each pair of cities.",
    (
        ("a", INT, "One city's number."),
        ("b", INT, "The other's, which is higher."),
        ("semantic", REAL, "The cosine distance between their vectors."),
        ("km", REAL, "The great-circle distance."),
    ),
)
ITEMS = Table(
    "items",
    "One row for each item that was compared.",
    (("item", INT, "Its number, from 0."), ("id", TEXT, "Its id.")),
)
PAIRS = Table(
    "pairs",
    "The two matrices, with one row for each pair of items.",
    (
        ("a", INT, "One item's number."),
        ("b", INT, "The other's, which is higher."),
        ("x", REAL, "Their value in the first relation."),
        ("y", REAL, "Their value in the second, before any logarithm."),
    ),
)
LEFT_OUT = Table(
    "left_out",
    "One row for each city or item that could not be used.",
    (("name", TEXT, "Its name or id."), ("reason", TEXT, "Why.")),
)
PERMUTATIONS = Table(
    "permutations",
    "The null distribution of each test.",
    (
        ("statistic", TEXT, "The test's row in `results`."),
        ("permutation", INT, "The permutation's number, from 0."),
        ("r", REAL, "Its correlation."),
    ),
)
REPLICATES = Table(
    "replicates",
    "The bootstrap's replicates.",
    (
        ("replicate", INT, "Its number, from 0."),
        ("r", REAL, "Its correlation."),
        ("slope", REAL, "Its slope."),
        ("r_error", REAL, "The jackknife standard error of its r."),
        ("slope_error", REAL, "That of its slope."),
    ),
)
TABLES = (RESULTS, CITIES, DISTANCES, LEFT_OUT, PERMUTATIONS, REPLICATES, ITEMS, PAIRS)


def statistics_tables(
    results: Sequence[Result],
    nulls: Mapping[str, Floats],
    fit: stats.Bootstrap,
    dropped: Sequence[LeftOut],
) -> dict[str, pa.Table]:
    """The tables that every comparison has."""
    permutations = [
        PERMUTATIONS.of(
            {"statistic": pa.repeat(name, len(r)), "permutation": np.arange(len(r)), "r": r}
        )
        for name, r in nulls.items()
    ]
    numbers = {"replicate": np.arange(len(fit.replicates.r))}
    return {
        RESULTS.name: pa.Table.from_pylist([vars(row) for row in results], RESULTS.schema),
        LEFT_OUT.name: pa.Table.from_pylist([vars(entry) for entry in dropped], LEFT_OUT.schema),
        PERMUTATIONS.name: pa.concat_tables(permutations),
        REPLICATES.name: REPLICATES.of(numbers | vars(fit.replicates)),
    }


def cities_table(cities: Sequence[City], maps: Maps) -> pa.Table:
    columns = {name: [getattr(city, name) for city in cities] for name in vars(cities[0])}
    points = {
        f"{prefix}{axis}_km": values
        for prefix, own in (("", maps.true), ("map_", maps.predicted), ("louwerse_", maps.louwerse))
        for axis, values in zip("xy", own.T, strict=True)
    }
    return CITIES.of(columns | points | {"city": np.arange(len(cities)), "label": labels(cities)})


def pairs_table(table: Table, x: Floats, y: Floats) -> Iterator[pa.Table]:
    """The pairs above the diagonal in parts, since 10,000 cities have 50 million."""
    band = max(1, _PAIRS_PER_PART // len(x))
    for start in range(0, len(x) - 1, band):
        a, b = np.triu_indices(min(band, len(x) - start), start + 1, len(x))
        columns = [a + start, b, x[a + start, b], y[a + start, b]]
        yield pa.table(columns, names=table.schema.names).cast(table.schema)
