"""The places that each of a corpus's names may mean, and the topics that they make."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.core.arrays import Flags, Floats, Indices, Mask
from toposcope.core.ragged import bounds_by_owner, bounds_of, owners_of
from toposcope.gazetteer import embedded
from toposcope.gazetteer.corrections import Correction, applying
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.grid import Grid
from toposcope.gazetteer.matching import MATCHED
from toposcope.gazetteer.sources import Gazetteers
from toposcope.gazetteer.variants import Variant
from toposcope.resolver.features.prominence import FEATURES, Entries
from toposcope.resolver.weights import FITTED, Weights, score
from toposcope.sphere import EARTH_RADIUS_KM, unit_vectors

POINT, COUNTY, STATE, COUNTRY = range(4)
KINDS = (
    "other",
    "town",
    "district",
    "county",
    "state",
    "country",
    "continent",
    "region",
    "sea",
    "river",
    "lake",
    "island",
    "mountain",
)
HOME_MARK = "\t"  # Before a home, as a name among the candidates. No text's name has a tab.
_LEVELS = {"county": COUNTY, "state": STATE, "country": COUNTRY}
_VAST = ("sea", "continent")  # These add no topics of their own beyond their label's cell.
_SEATS = ("PPLC", "PPLA", "PPLA2")
_CERTAIN = 100.0  # The prominence of a corrected name's one candidate.


class Geography(NamedTuple):
    """Where each candidate is. Divisions are numbered, and -1 where there is none."""

    xyz: Floats  # In km from the Earth's centre.
    middle: Floats  # The same, but for a river, whose point is its mouth.
    radius_km: Floats
    level: Flags
    country: Indices
    state: Indices
    county: Indices
    topic: Indices
    kind: Flags  # The position in `KINDS`. An ancient site counts as a town.


@dataclass(frozen=True)
class Candidates:
    """Name i has the rows `bounds[i]` to `bounds[i + 1]` of `table`, the most prominent first.

    Topic k is the cell `cells[k]`. An area covers the topics in its list of `cover`.
    """

    grid: Grid
    names: pa.Array
    bounds: Indices
    table: pa.Table
    geography: Geography
    cells: Indices
    cover_bounds: Indices
    cover: Indices
    corrections: Sequence[Correction]

    def number(self, names: pa.ChunkedArray, doc_ids: pa.Array, starts: Indices) -> Indices:
        """The position in `names` of each mention's name, or -1 if it has no candidates."""
        if self.corrections:
            written = names.to_pylist()
            found = applying(self.corrections, doc_ids.to_pylist(), written, starts.tolist())
            rules = zip(found, written, strict=True)
            names = pa.array(
                [name if at < 0 else _corrected(at) for at, name in rules], pa.string()
            )
        return np.array(pc.index_in(names, self.names).fill_null(-1), np.int64)

    @property
    def prominence(self) -> Floats:
        return np.asarray(self.table["prominence"].to_numpy())

    @property
    def corrected(self) -> Mask:
        """Which candidates are a scholar's corrections."""
        return np.asarray(self.prominence == _CERTAIN)

    @property
    def corrected_alone(self) -> Mask:
        """Which candidates are corrections of one mention."""
        rules = (at for at, rule in enumerate(self.corrections) if rule.start_char is not None)
        names = pa.array(map(_corrected, rules), pa.string())
        return np.asarray(pc.is_in(self.table["toponym"], names))

    @property
    def fully_covered(self) -> Mask:
        """Which candidates have their whole cover among the topics."""
        return _is_fully_covered(self.table)

    def take(self, rows: Indices) -> pa.Table:
        """Rows of `table`, with nulls for -1."""
        return self.table.take(pa.array(rows, mask=rows < 0))


def gather_candidates(
    matched: pa.Table, gazetteers: Gazetteers, kind: str, weights: Weights = FITTED
) -> Candidates:
    """Candidates from `MATCHED` rows in any order, for the `full` or the `paper` model."""
    grid, table = gazetteers.grid, _rank(matched, gazetteers.corrections, kind, weights)
    names = table["toponym"].combine_chunks().dictionary_encode()
    own_cells = grid.cell(table["lat"].to_numpy(), table["lon"].to_numpy())
    cover_bounds, covered = _covers(table, grid, areas=kind == "full")
    cells = np.union1d(own_cells, covered[_is_fully_covered(table)[owners_of(cover_bounds)]])
    is_topic = np.isin(covered, cells)
    return Candidates(
        grid,
        names.dictionary,
        bounds_by_owner(names.indices.to_numpy(), len(names.dictionary)),
        table.append_column("cell", [own_cells]),
        _geography(table, np.searchsorted(cells, own_cells), _middles(cover_bounds, covered, grid)),
        cells,
        bounds_of(is_topic)[cover_bounds],
        np.searchsorted(cells, covered[is_topic]).astype(np.int32),
        gazetteers.corrections,
    )


def _is_fully_covered(table: pa.Table) -> Mask:
    return ~np.asarray(pc.is_in(table["kind"], pa.array(_VAST)))


def _corrected(position: int) -> str:
    """The name under which a correction's candidate is listed. No text's name has a line break."""
    return f"\n{position}"


def _rank(
    matched: pa.Table, corrections: Sequence[Correction], kind: str, weights: Weights
) -> pa.Table:
    exact = {"variant": 0, "spelling": 0, "supplied": True, "key": "", "match": 0}
    rules = ((at, rule.entry) for at, rule in enumerate(corrections) if rule.entry)
    forced = [entry | exact | {"toponym": _corrected(at)} for at, entry in rules]
    table = pa.concat_tables([matched.cast(MATCHED), pa.Table.from_pylist(forced, MATCHED)])
    table = _promote_seats(_distinct(_nearest_variants(table, kind)))
    prominence = score(FEATURES, Entries(table), weights)
    prominence[np.asarray(pc.starts_with(table["toponym"], "\n"))] = _CERTAIN
    order = [("toponym", "ascending"), ("prominence", "descending"), ("place_id", "ascending")]
    return table.append_column("prominence", [prominence]).sort_by(order).combine_chunks()


def _nearest_variants(matched: pa.Table, kind: str) -> pa.Table:
    """Guesses count only for a name that no known place bears. The published model makes none."""
    is_guess = pc.greater(matched["variant"], int(Variant.REWORDED))
    is_borne = (pc.field("variant") == int(Variant.WRITTEN)) & (pc.field("obscurity") == 0)
    borne = matched.filter(is_borne)["toponym"].unique()
    needless = pc.and_(is_guess, pc.is_in(matched["toponym"], borne))
    return matched.filter(pc.invert(is_guess if kind == "paper" else needless))


def _distinct(matched: pa.Table) -> pa.Table:
    """One row for each name and place. The user's position wins; the best of the rest is kept."""
    order = [("supplied", "descending"), ("lat", "ascending"), ("lon", "ascending")]
    rules = {name: "first" for name in MATCHED.names if name not in ("toponym", "place_id", "key")}
    rules |= dict.fromkeys(("population", "fame", "radius_km"), "max")
    rules |= dict.fromkeys(("match", "variant", "spelling", "obscurity"), "min")
    groups = matched.sort_by(order).group_by(["toponym", "place_id"], use_threads=False)
    merged = groups.aggregate(list(rules.items()))
    return merged.rename_columns({f"{name}_{rule}": name for name, rule in rules.items()})


def _promote_seats(table: pa.Table) -> pa.Table:
    """A name that is usual for a province is usual for the city that it is called after.

    Only provinces' names come with their languages, so Venedig would be a mere alias of Venice.
    """
    scope = pc.binary_join_element_wise(table["toponym"], table["country"], table["admin1"], "\n")
    match = table["match"].to_numpy()
    is_division = np.asarray(pc.equal(table["kind"], "county"))
    shared = pc.is_in(scope, scope.filter(is_division & (match <= Match.USUAL)).unique())
    is_seat = np.asarray(pc.and_(shared, pc.is_in(table["feature_code"], pa.array(_SEATS))))
    promoted = np.where(is_seat & (match == Match.ALIAS), Match.USUAL, match).astype(np.int8)
    return table.set_column(table.schema.names.index("match"), "match", [promoted])


def _covers(table: pa.Table, grid: Grid, areas: bool) -> tuple[Indices, Indices]:
    wide = areas & (table["radius_km"].to_numpy() > 20 * grid.degrees)
    ids = table["place_id"].to_numpy()[wide].tolist()
    covers = [embedded.cover(place, grid) for place in ids]
    lengths = np.zeros(len(table), np.int64)
    lengths[wide] = [len(cells) for cells in covers]
    return bounds_of(lengths), np.concatenate([np.zeros(0, np.int64), *covers])


def _middles(cover_bounds: Indices, covered: Indices, grid: Grid) -> Floats:
    """The direction of each cover's middle, or zeros for an empty one."""
    sums = np.cumsum(np.vstack([np.zeros(3), unit_vectors(*grid.centre(covered))]), axis=0)
    middles = np.diff(sums[cover_bounds], axis=0).round(6)
    return np.asarray(middles / np.maximum(np.linalg.norm(middles, axis=1, keepdims=True), 1e-9))


def _geography(table: pa.Table, topics: Indices, middles: Floats) -> Geography:
    is_long_river = np.asarray(pc.equal(table["kind"], "river")) & middles.any(axis=1)

    def numbered(*columns: str) -> Indices:
        codes = pc.binary_join_element_wise(*(table[column] for column in columns), ".")
        numbers = codes.combine_chunks().dictionary_encode().indices.to_numpy()
        absent = np.asarray(pc.is_in(table[columns[-1]], pa.array(["", "00"])))
        # Or else each "Minnesota" would be the river, because the next one is its state.
        absent = absent | is_long_river & (len(columns) > 1)
        return np.where(absent, -1, numbers).astype(np.int32)

    levels = pc.index_in(table["kind"], pa.array(list(_LEVELS))).fill_null(-1).to_numpy()
    points = unit_vectors(table["lat"].to_numpy(), table["lon"].to_numpy())
    kinds = pc.if_else(pc.equal(table["feature_code"], "ANS"), "town", table["kind"])
    return Geography(
        EARTH_RADIUS_KM * points,
        EARTH_RADIUS_KM * np.where(is_long_river[:, None], middles, points),
        np.array(table["radius_km"], np.float64),
        np.array([*_LEVELS.values(), POINT], np.int32)[levels],
        numbered("country"),
        numbered("country", "admin1"),
        numbered("country", "admin1", "admin2"),
        topics.astype(np.int32),
        np.array(pc.index_in(kinds, pa.array(KINDS)).fill_null(0), np.int32),
    )
