"""Fetching a GeoNames dump, and indexing it."""

import re
from pathlib import Path

from toposcope.core.errors import InputError
from toposcope.core.progress import Progress
from toposcope.files.downloads import download
from toposcope.gazetteer.files import gazetteer_files
from toposcope.gazetteer.index import write_index


def fetch(what: str, folder: Path, mirror: str, progress: Progress) -> Path:
    """Put the index of `geonames` or of one country into a folder, unless it is there already.

    `mirror` is the address of the folder of dumps. An interrupted download goes on where it ended.
    """
    dump = _dump_name(what)
    index, archive = folder / f"geonames-{dump}.parquet", folder / f".{dump}.zip"
    if index.exists():
        progress.say(f"{index} is there already; delete it to fetch a newer one")
        return index
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not archive.exists():
            with progress.stage("download"):
                download(f"{mirror.rstrip('/')}/{dump}.zip", archive, progress.update)
        with progress.stage("index"):
            names = _index(archive, index)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror or error}") from error
    progress.say(f"{index} holds {names:,} names")
    return index


def _dump_name(what: str) -> str:
    if what.lower() == "geonames":
        return "allCountries"
    if not re.fullmatch("[A-Za-z]{2}", what):
        raise InputError(
            f"{what!r} is neither geonames nor a country's two-letter code, such as GB"
        )
    return what.upper().replace("UK", "GB")


def _index(archive: Path, index: Path) -> int:
    """The archive is kept only if indexing is cut short, so that a damaged one is fetched anew."""
    try:
        dumps = [file for file in gazetteer_files([str(archive)]) if file.content == "places"]
        if not dumps:
            raise InputError(f"the download {archive.name[1:]} holds no GeoNames dump")
        names = write_index((table for file in dumps for table in file.tables()), index)
    except InputError:
        archive.unlink()
        raise
    archive.unlink()
    return names
