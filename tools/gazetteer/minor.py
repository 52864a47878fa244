"""The minor places: every source's, with duplicates merged."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import duckdb
import extracts
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from toposcope.gazetteer import embedded
from toposcope.gazetteer.entries import ENTRY, NAMED_ENTRY, Match, kinds_of
from toposcope.gazetteer.keys import name_keys
from toposcope.gazetteer.locating import Locator, located
from toposcope.gazetteer.obscurity import obscurity_of
from toposcope.gazetteer.sounds import sound_codes

_LEAST_OBSCURITY = 0.25
_LEAST_RESPELT = 5000  # People in a place that keeps all its aliases.
_BLANKS = {
    "feature_class": "",
    "country": "",
    "admin1": "",
    "admin2": "",
    "population": 0,
    "radius_km": 0.0,
}

# Of two places with one name that are of a kind and close together, the one from the earlier
# source stays and takes the other's names. `rank` orders all places, the known ones first.
_MERGED = """
    CREATE MACRO km(lat1, lon1, lat2, lon2) AS
        111.2 * sqrt((lat1 - lat2) ** 2 + ((lon1 - lon2) * cos(radians(lat1))) ** 2);
    CREATE TABLE bearers AS
    SELECT key, rank, lat, lon, place_id, 8 + 2 * radius_km AS reach,
        CASE WHEN kind IN ('river', 'lake', 'sea', 'mountain', 'island') THEN kind
            WHEN kind IN ('country', 'state', 'county') OR (kind = 'district' AND obscurity = 0)
                OR feature_code = 'ADMD' THEN 'division'
            ELSE 'site' END AS family
    FROM names JOIN places USING (rank) WHERE match <= 1;
    CREATE TABLE survivors AS
    SELECT rank, min(survivor) AS survivor FROM (
        SELECT rank, min(rank) OVER (PARTITION BY place_id) AS survivor FROM places
        UNION ALL
        SELECT later.rank, earlier.rank FROM bearers later JOIN bearers earlier USING (key, family)
        WHERE later.rank >= getvariable('known') AND earlier.rank < later.rank
            AND km(later.lat, later.lon, earlier.lat, earlier.lon) < earlier.reach
    ) GROUP BY rank;
    WITH merged AS (
        SELECT key, second.survivor AS rank,
            min(CASE WHEN second.survivor = names.rank THEN match ELSE 5 END) AS match,
            min(obscurity) AS obscurity
        FROM names JOIN places USING (rank) JOIN survivors first USING (rank)
            JOIN survivors second ON second.rank = first.survivor
            JOIN survivors third ON third.rank = second.survivor AND third.survivor = third.rank
        WHERE names.rank >= getvariable('known') GROUP BY ALL
    )
    SELECT key, match, places.* REPLACE (greatest(merged.obscurity, places.obscurity) AS obscurity)
    FROM merged JOIN places USING (rank)
    WHERE rank >= getvariable('known')
        OR key NOT IN (SELECT key FROM names WHERE rank < getvariable('known'))
"""


def sources(folder: Path) -> Iterator[pd.DataFrame]:
    """Each source's places, the most trusted source first."""
    yield extracts.britain(folder)
    yield extracts.gnis(folder)
    yield extracts.whos_on_first(folder, embedded.entries().to_pandas())
    yield extracts.postal_places(folder)
    yield extracts.pleiades(folder)
    yield extracts.airports(folder)


def minor_entries(folder: Path, locator: Locator) -> pa.Table:
    """The `NAMED_ENTRY` rows of the minor places, and of further names for known ones."""
    known = embedded.names()
    places = [embedded.entries().select(ENTRY.names)]
    names = [_names(known["key"], known["entry"].to_numpy(), known["match"].to_numpy())]
    for source in sources(folder):
        rows = source.sort_values(["obscurity", "place_id"])
        entries = _entries(rows)
        ranks = sum(map(len, places)) + np.arange(len(rows))
        places.append(located(entries, locator))
        names += [_names(name_keys(entries["name"].combine_chunks()), ranks, Match.PRIMARY)]
        if "aliases" in rows:
            aliases = pa.array(chain.from_iterable(rows.aliases), pa.string())
            aliases = pc.replace_substring_regex(aliases, "^[A-Z]{2,4}$", "")
            names += [_names(name_keys(aliases), ranks.repeat(rows.aliases.map(len)), Match.ALIAS)]
    everything = pa.concat_tables(places)
    with duckdb.connect() as database:
        database.register("places", everything.append_column("rank", [np.arange(len(everything))]))
        database.register("names", pa.concat_tables(names))
        database.execute(f"SET VARIABLE known = {len(places[0])}")
        merged = database.sql(_MERGED).to_arrow_table()
    return _without_respellings(merged.select(NAMED_ENTRY.names).cast(NAMED_ENTRY))


def _without_respellings(rows: pa.Table) -> pa.Table:
    """To save room, a village loses the aliases that the edit model finds from its name anyway."""
    keys, own = rows["key"].combine_chunks(), name_keys(rows["name"].combine_chunks())
    is_alike = (sound_codes(keys) == sound_codes(own)) & (rows["match"].to_numpy() == Match.ALIAS)
    is_small = np.asarray(pc.starts_with(rows["feature_code"], "PPL")) & (
        rows["population"].to_numpy() < _LEAST_RESPELT
    )
    return rows.filter(~(is_alike & is_small))


def _entries(rows: pd.DataFrame) -> pa.Table:
    """A source's `obscurity` is what it adds to that of each place's kind."""
    rows = rows.assign(**{name: _BLANKS[name] for name in _BLANKS if name not in rows})
    codes = pa.array(rows.feature_code.tolist(), pa.string())
    population = rows.population.fillna(0).clip(lower=0).astype(np.int64)
    obscurity = obscurity_of(codes, pa.array(population)) + rows.obscurity
    rows = rows.assign(
        kind=kinds_of(codes, pa.array(rows.feature_class.tolist())).to_pylist(),
        population=population,
        fame=1,
    )
    rows = rows.assign(obscurity=obscurity.clip(lower=_LEAST_OBSCURITY))
    table = pa.Table.from_pandas(rows[ENTRY.names], preserve_index=False)
    return table.cast(ENTRY).replace_schema_metadata()


def _names(keys: pa.Array, ranks: np.ndarray, match: np.ndarray | Match) -> pa.Table:
    """Those of the names that a text in Latin letters could hold."""
    matches = np.broadcast_to(match, len(ranks)).astype(np.int8)
    names = pa.table({"key": keys, "rank": ranks.astype(np.int64), "match": matches})
    return names.filter(pc.match_substring_regex(keys, "^[a-z]{2,40}$"))
