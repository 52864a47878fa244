"""Figures of grouped answers: `query/` finds each panel's rows, and `export/` draws them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa
from matplotlib.figure import Figure

from toposcope.core.errors import InputError
from toposcope.export import charts, palette
from toposcope.export.look import Extent, Look
from toposcope.export.places import country_names, with_extents
from toposcope.query.counting import Counted, count_in
from toposcope.query.database import Row
from toposcope.query.keys import Key, find_keys
from toposcope.query.lookup import kept_usage
from toposcope.query.selection import Selection, key_columns
from toposcope.query.word_groups import keys_of, word_groups

MOST_PANELS = 12

# The keys that can be mapped, the finest first, with the kind of place whose outlines they have.
_MAPPED = {"place_id": "", "name": "", "cell": "", "admin2": "", "admin1": "state"}
_MAPPED["country"] = "country"
_RATES = ("rate", "rate_low", "rate_high")
_LINE = [(name, pa.float64()) for name in _RATES]
_MAP = pa.schema(
    [("name", pa.string()), ("country", pa.string())]
    + [(name, pa.float64()) for name in ("lat", "lon", "value")]
)


def draw_counts(
    chosen: Selection, counted: Counted, title: str | None, extent: Extent | None
) -> Figure:
    """A chart if a key is a period, or else a map with a panel for each value of the other keys."""
    if not counted.rows:
        raise InputError("no mention passes the filters, so there is nothing to draw")
    if period := next((key for key in counted.keys if key.period), None):
        if extent is not None:
            raise InputError("a chart over time has no extent")
        return _chart(counted, period, title)
    mapped = [key for key in counted.keys if key.table == "mentions" and key.column in _MAPPED]
    others = [key for key in counted.keys if key not in mapped]
    finest = min(mapped, key=lambda key: list(_MAPPED).index(key.column), default=None)
    column = finest.column if finest and finest.column != "name" else "place_id"
    # Namesakes, such as the Punjabs of India and Pakistan, are apart on a map.
    columns = {"admin2": ["country", "admin1", "admin2"], "admin1": ["country", "admin1"]}
    spots = find_keys(chosen.db, columns.get(column, [column]))
    panels = _maps(chosen, others, spots)
    measure = charts.RATE if others else "Mentions"
    title = title or f"By {' and '.join(key.label for key in counted.keys) or 'place'}"
    return charts.draw_counts(panels, _MAPPED[column], measure, Look(title, extent))


def group_panels(chosen: Selection, keys: list[Key], word: str | None) -> dict[str, pa.Table]:
    """For each group, the regions of a word, or else the places that it names."""
    if word is not None:
        found = kept_usage(chosen.db, word)
        return _panels(
            (keys_of(group).values(), region | {"word": found.word})
            for group in word_groups(chosen, keys, found)
            for region in group["regions"]
        )
    rows = chosen.db.rows(
        f"""SELECT {key_columns(keys)} place_id, name, kind, lat, lon, count(*) AS mentions
        FROM ({chosen.grouped(keys)}) WHERE place_id IS NOT NULL
        GROUP BY ALL ORDER BY {key_columns(keys)} mentions DESC, place_id"""
    )
    panels = _panels(([row.pop(f"k{at}") for at in range(len(keys))], row) for row in rows)
    return {label: with_extents(places) for label, places in panels.items()}


def _chart(counted: Counted, period: Key, title: str | None) -> Figure:
    """A period has a rate of 0 where a line's documents mention nothing, and none without any."""
    labels = [key.label for key in counted.keys]
    lines: dict[tuple[Any, ...], dict[Any, Row]] = defaultdict(dict)
    sizes: Counter[tuple[Any, ...]] = Counter()
    for row in counted.rows:
        group = dict(zip(labels, row, strict=False))
        measures = dict(zip(counted.names, row, strict=True))
        when, line = group.pop(period.label), tuple((k, _label([v])) for k, v in group.items())
        if when is not None and None not in group.values():
            lines[line][when] = measures
            sizes[line] += measures["mentions"]
    if not lines:
        raise InputError(f"no mention has a value for each of {', '.join(labels)}")
    series = {}
    for line, _ in sizes.most_common(len(palette.SERIES)):
        for stratum in counted.strata:
            is_its = all(_label([stratum[k]]) == value for k, value in line if k in stratum)
            if is_its and stratum.get(period.label) is not None:
                lines[line].setdefault(stratum[period.label], dict.fromkeys(_RATES, 0))
        times = sorted(lines[line])
        rates = pa.Table.from_pylist([lines[line][when] for when in times], pa.schema(_LINE))
        series[", ".join(value for _, value in line)] = rates.append_column("when", [times])
    note = f"The {len(series)} most mentioned of {len(lines):,}." * (len(series) < len(lines))
    return charts.draw_chart(series, period.period, title or f"By {' and '.join(labels)}", note)


def _maps(chosen: Selection, others: list[Key], spots: list[Key]) -> dict[str, pa.Table]:
    """Each group is put at the mean of its mentions' points."""
    columns, finest = key_columns(spots), spots[-1].column
    name = f"k{len(spots) - 1}" if finest.startswith("admin") else "mode(coalesce(name, text))"
    rows = chosen.db.rows(
        f"""SELECT {columns} {name} AS name, min(country) AS country, avg(lat) AS lat,
            degrees(atan2(avg(sin(radians(lon))), avg(cos(radians(lon))))) AS lon
        FROM ({chosen.grouped(spots)}) WHERE k{len(spots) - 1} IS NOT NULL AND lat IS NOT NULL
        GROUP BY {columns.rstrip(", ")}"""
    )
    located = {tuple(row.values())[: len(spots)]: row for row in rows}
    if finest == "country":
        names = country_names()
        located = {k: row | {"name": names.get(k[0], k[0])} for k, row in located.items()}
    counted = count_in(chosen, [*others, *spots])
    value, first = counted.names.index("rate" if others else "mentions"), len(others)
    return _panels(
        (
            (row[:first], located[spot] | {"value": row[value]})
            for row in counted.rows
            if (spot := row[first : first + len(spots)]) in located
        ),
        _MAP,
    )


def _panels(
    rows: Iterable[tuple[Iterable[Any], Row]], schema: pa.Schema | None = None
) -> dict[str, pa.Table]:
    panels = defaultdict(list)
    for values, row in rows:
        panels[_label(list(values))].append(row)
    if not panels:
        raise InputError("no place passes the filters, so there is nothing to draw")
    if len(panels) > MOST_PANELS:
        raise InputError(
            f"there are {len(panels):,} groups, and a figure has room for {MOST_PANELS}; "
            "choose some with --where"
        )
    return {label: pa.Table.from_pylist(panels[label], schema) for label in sorted(panels)}


def _label(values: Sequence[Any]) -> str:
    return ", ".join("(none)" if value is None else str(value) for value in values)
