"""Each gold mention that got no answer within 161 km, with its context, as a CSV file."""

from pathlib import Path

import numpy as np
import pandas as pd

from toposcope.core.errors import InputError
from toposcope.core.quoting import excerpt, guarded
from toposcope.evaluation.gold import SPAN, Gold
from toposcope.evaluation.scores import align
from toposcope.resolver.answers import RIGHT_KM

_GOLD = ["gold_lat", "gold_lon", "gold_place_id"]
_ANSWER = ["place_id", "name", "kind", "country", "lat", "lon", "confidence"]
_COLUMNS = [*SPAN, "text", "miss", "error_km", *_GOLD, *_ANSWER, "context"]
_MISSES = {"place": "wrong place", "region": "wrong region", "none": "no answer"}
_CONTEXT_CHARACTERS = 100


def list_misses(gold: Gold, mentions: pd.DataFrame) -> pd.DataFrame:
    """`miss` says what went wrong. A name without gold coordinates is missed only if not found."""
    rows = align(gold.mentions, mentions)
    rows[_GOLD] = gold.mentions[["lat", "lon", "place_id"]].to_numpy(float)
    rows["miss"] = rows["resolved_to"].map(_MISSES).fillna("not found")
    is_far = (rows["error_km"] > RIGHT_KM) & rows["gold_lat"].notna()
    rows = rows[is_far | rows["resolved_to"].isna()]
    texts = dict(zip(*gold.documents.select(["doc_id", "text"]).to_pydict().values(), strict=True))
    quoted = [
        excerpt(texts[doc_id], start, end, _CONTEXT_CHARACTERS)
        for doc_id, start, end in rows[SPAN].itertuples(index=False)
    ]
    rows = rows.assign(
        text=[" ".join(name.split()) for _, name, _ in quoted],
        context=[" ".join(f"{before}[{name}]{after}".split()) for before, name, after in quoted],
        error_km=np.where(rows["lat"].isna(), np.nan, rows["error_km"].round()),
    )
    return rows[_COLUMNS].astype(dict.fromkeys(("place_id", "gold_place_id", "error_km"), "Int64"))


def check_writable(file: Path) -> None:
    """Before the work: only an earlier list of misses is written over."""
    try:
        with file.open("a+b") as stream:
            stream.seek(0)
            heading = stream.readline(1000).decode("utf-8-sig", "replace").strip()
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from error
    if file.stat().st_size and heading != ",".join(_COLUMNS):
        raise InputError(f"{file} exists and is no list of errors; name another file")


def write_misses(misses: pd.DataFrame, file: Path) -> None:
    cells = misses.copy()
    for column in ("doc_id", "text", "name", "context"):
        cells[column] = cells[column].map(guarded, na_action="ignore")
    cells.round(4).to_csv(file, index=False, encoding="utf-8-sig")
