"""How a word's geography differs between groups."""

from collections.abc import Sequence
from itertools import groupby, takewhile

import numpy as np

from toposcope.core.arrays import Floats
from toposcope.query.contrast import labelled
from toposcope.query.database import Row
from toposcope.query.keys import Key
from toposcope.query.lookup import PASSAGE_KEY, Occurrences, region_rows
from toposcope.query.selection import Selection, key_columns
from toposcope.sphere import EARTH_RADIUS_KM
from toposcope.words.distributions import Regions


def word_groups(chosen: Selection, keys: Sequence[Key], found: Occurrences) -> list[Row]:
    """For each group that uses a word: its counts, its peak, and its `regions`, the peak first.

    With a key of `mentions`, a passage belongs to each group that it has a mention of.
    """
    db, columns = chosen.db, key_columns(keys)
    members = chosen.grouped(keys, "(SELECT doc_id, passage FROM kept_passages)")
    if any(key.table == "mentions" for key in keys):
        members = chosen.grouped(keys)
    rows = db.query(
        f"""SELECT DISTINCT {columns} {PASSAGE_KEY}
        FROM (SELECT {columns} doc_id, passage FROM ({members}))
        JOIN kept_passages USING (doc_id, passage) JOIN found USING (doc_id) ORDER BY ALL"""
    ).fetchall()
    groups = [
        (values, found.among(np.array([row[-1] for row in own])).usage(db))
        for values, own in groupby(rows, key=lambda row: row[:-1])
    ]
    groups = [(values, usage) for values, usage in groups if usage.passages]
    differences = _differences(np.array([usage.tokens for _, usage in groups]), db.regions)
    answers = []
    for (values, usage), difference in zip(groups, differences, strict=True):
        regions = region_rows(db, usage.tokens)
        row: Row = {"count": usage.occurrences, "passages": usage.passages}
        row |= {"documents": usage.documents, "difference": difference}
        row |= {name: regions[0][name] if regions else None for name in ("label", "lat", "lon")}
        group = {key.label: value for key, value in zip(keys, values, strict=True)}
        answers.append(labelled(group, row | {"regions": regions}))
    return answers


def group_summaries(groups: Sequence[Row]) -> list[Row]:
    """The groups without their regions."""
    return [{name: value for name, value in group.items() if name != "regions"} for group in groups]


def group_regions(groups: Sequence[Row]) -> list[Row]:
    """A row for each group and each of its regions."""
    return [labelled(keys_of(group), region) for group in groups for region in group["regions"]]


def keys_of(group: Row) -> Row:
    return dict(takewhile(lambda item: item[0] != "count", group.items()))


def _differences(tokens: Floats, regions: Regions) -> list[float | None]:
    """From 0 to 1, how much of each group's uses lies elsewhere than those of the other groups.

    It is the total variation distance, after a blur of one cell so that neighbours count as alike.
    """
    if not len(tokens):
        return []
    used = np.flatnonzero(tokens.any(axis=0))
    xyz, width = regions.xyz[used], regions.cell_km / EARTH_RADIUS_KM
    blur = np.exp((xyz @ xyz.T - 1) / width**2)
    own = tokens[:, used] @ (blur / blur.sum(axis=1, keepdims=True))
    pairs = zip(own, own.sum(axis=0) - own, strict=True)
    return [
        float(np.abs(a / a.sum() - b / b.sum()).sum() / 2) if min(a.sum(), b.sum()) > 1e-9 else None
        for a, b in pairs
    ]
