"""Deleting old runs. Each run has a record of the files that it wrote, and only those go."""

import re
import time
from collections.abc import Mapping
from itertools import pairwise
from pathlib import PurePosixPath
from typing import Any

from toposcope.files.locations import Location
from toposcope.store.settings import StoreSettings

OWN_FOLDER = "_toposcope"

_RECORD = re.compile(r"(\d{8}T\d{6}Z-[0-9a-f]{6})\.json")


def record_of(root: Location, run_id: str) -> Location:
    """A run's record. It is empty for a draft, and then has `number`, `time`, `files`, `state`."""
    return root / OWN_FOLDER / "runs" / f"{run_id}.json"


def prune(root: Location, latest: int, settings: StoreSettings) -> None:
    """Delete the drafts of dead runs, and old runs. `latest` is the published run's number."""
    names = (_RECORD.fullmatch(name) for name in (root / OWN_FOLDER / "runs").entries())
    records = {name[1]: record_of(root, name[1]).read_json() for name in names if name}
    published = [run for run, record in records.items() if 0 < record.get("number", 0) <= latest]
    published.sort(key=lambda run: records[run]["number"], reverse=True)
    doomed = set(records) - set(published)
    for successor, run in pairwise(published[settings.keep_runs - 1 :]):
        if time.time() - records[successor]["time"] >= 60 * settings.grace_minutes:
            doomed.add(run)
    for run in doomed:
        delete_run(root, run, records[run])


def delete_run(root: Location, run_id: str, record: Mapping[str, Any]) -> None:
    folder = root / "runs" / run_id
    own = set(record.get("files", ()))
    if not record or own.issuperset(folder.files()):
        folder.delete()
    else:  # Someone has put files of their own there.
        for file in own:
            (folder / file).delete()
        for inner in {str(parent) for file in own for parent in PurePosixPath(file).parents[:-1]}:
            if not (folder / inner).files():
                (folder / inner).delete()
    record_of(root, run_id).delete()
