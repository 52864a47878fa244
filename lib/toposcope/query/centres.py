"""Where a corpus is set, as a whole or by the user's metadata."""

from itertools import groupby

import numpy as np

from toposcope.core.arrays import Counts, Indices
from toposcope.core.errors import InputError
from toposcope.query.database import (
    IS_PLACED,
    Database,
    Row,
    Source,
    identifier,
    names_of,
    users_query,
)
from toposcope.sphere import degrees_of, distance_km, unit_vectors

_DATE_COLUMNS = ("year", "date", "published")
_PERIODS = {"decade": 10, "century": 100}
_CANDIDATE_CENTRES = 1000


def centre(run: Source, *, by: str = "", where: str = "") -> list[Row]:
    """Where a corpus is set, as a whole or by groups of documents.

    The centre is the region with the least mean distance to the group's passages, and so a place
    that is written about. `mean_lat` and `mean_lon` may lie in the sea.

    Parameters
    ----------
    run : Run, str or Path
        A published run, or its folder.
    by : str
        A column of `documents`, `decade`, `century`, or a SQL expression.
    where : str
        A SQL condition on `documents`.

    Returns
    -------
    list of dict
        For each group: its centre, its `spread_km`, and its `regions` with their shares.

    Examples
    --------
    >>> [(row["group"], row["documents"]) for row in centre("out/demo")]
    [('all', 6)]
    """
    db = Database(run)
    with users_query(db):
        chosen = f"SELECT doc_id, {_grouping(db, by)} AS own FROM documents WHERE ({where or True})"
        documents = db.query(f"SELECT own, count(*) FROM ({chosen}) GROUP BY 1").fetchall()
        shares = db.query(
            f"SELECT own, cell, round(sum(share), 6) FROM passage_regions JOIN ({chosen}) "
            f"USING (doc_id) WHERE {IS_PLACED} GROUP BY ALL ORDER BY ALL"
        ).fetchall()
    if not shares:
        raise InputError(f"no document that names a place meets the condition {where or 'true'}")
    counts = {repr(group): count for group, count in documents}
    return [
        {"group": group, "documents": counts[repr(group)]}
        | _summary(db, *map(np.array, zip(*(row[1:] for row in rows), strict=True)))
        for group, rows in groupby(shares, key=lambda row: row[0])
    ]


def _grouping(db: Database, by: str) -> str:
    columns = {name.lower(): name for name in names_of(db.query("FROM documents LIMIT 0"))}
    if by.lower() in columns:
        return identifier(columns[by.lower()])
    if years := _PERIODS.get(by.lower()):
        dated = [name for name in _DATE_COLUMNS if name in columns]
        if not dated:
            raise InputError(f"a {by} needs a column called {' or '.join(_DATE_COLUMNS)}")
        year = rf"try_cast(regexp_extract({dated[0]}::VARCHAR, '\d{{4}}') AS INT)"
        return f"{year} // {years} * {years}"
    return f"({by})" if by else "'all'"


def _summary(db: Database, cells: Indices, passages: Counts) -> Row:
    order = np.argsort(-passages, kind="stable")
    cells, share = cells[order].tolist(), passages[order] / passages.sum()
    lat, lon = db.regions.grid.centre(cells)
    xyz = unit_vectors(lat, lon)
    rough = xyz.astype(np.float32)  # Good to 2 km, and several times as fast.
    angles = np.arccos(np.clip(rough[:_CANDIDATE_CENTRES] @ rough.T, -1, 1))
    middle = int((angles @ share.astype(np.float32)).argmin())
    mean_lat, mean_lon = degrees_of(share @ xyz)
    return db.described[cells[middle]] | {
        "passages": round(passages.sum()),
        "spread_km": float(distance_km(lat[middle], lon[middle], lat, lon) @ share),
        "mean_lat": float(mean_lat),
        "mean_lon": float(mean_lon),
        "regions": [
            db.described[cell] | {"share": own}
            for cell, own in zip(cells, share.tolist(), strict=True)
        ],
    }
