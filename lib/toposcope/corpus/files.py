"""The files that CORPUS arguments stand for, each with the name that its ids start with."""

import glob
import hashlib
import os
import re
import stat
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, BinaryIO

from toposcope.core.errors import InputError
from toposcope.corpus.printed.mets_links import pages_of_mets
from toposcope.corpus.wikimedia import GEO_TAGS_NAME, geo_tags_for
from toposcope.files.locations import Location

if TYPE_CHECKING:
    from toposcope.files.hadoop import HadoopAccess

_WILDCARD = re.compile(r"[*?[]")


@dataclass(frozen=True)
class CorpusFile:
    name: str
    location: str
    size: int
    stamp: str = ""  # Changes whenever the file does.
    modified: int = 0  # In nanoseconds.
    access: HadoopAccess | None = field(default=None, compare=False)  # For a remote file.
    companions: tuple[CorpusFile, ...] = field(default=(), compare=False)  # Its reader needs them.

    def open(self) -> BinaryIO:
        if self.access:
            location = Location.of(self.location)
            return self.access.open(location.root, location.path)
        return Path(self.location).open("rb")


def list_files(arguments: Sequence[str | Path], out: Location | None = None) -> list[CorpusFile]:
    """Every file under the arguments, once each and sorted by name, but no collection's output.

    Listing a URI needs a running Spark session.
    """
    files: dict[str, CorpusFile] = {}
    for argument in arguments:
        if not (found := _without_output(list(_files_of(argument)), out)):
            raise InputError(f"the corpus {argument} has no files")
        for file in found:  # A file that two arguments reach takes the longer name.
            if file.location not in files or len(file.name) > len(files[file.location].name):
                files[file.location] = file
    named = _named_apart(list(files.values()))
    return _with_pages(_with_geo_tags(sorted(named, key=lambda file: (file.name, file.location))))


def _with_pages(files: list[CorpusFile]) -> list[CorpusFile]:
    """Give each METS file its pages, which are then no files of their own."""
    by_name = {file.name: file for file in files}
    local = {file.name for file in files if not file.access}
    pages = pages_of_mets({file.name: file.open for file in files}, cheap=local)
    taken = {page for own in pages.values() for page in own}
    for at, file in enumerate(files):
        if own := tuple(by_name[page] for page in pages.get(file.name, ())):
            stamp = " ".join([file.stamp, *(f"{page.size} {page.stamp}" for page in own)])
            size = file.size + sum(page.size for page in own)
            digest = hashlib.sha256(stamp.encode()).hexdigest()
            files[at] = replace(file, size=size, stamp=digest, companions=own)
    return [file for file in files if file.name not in taken]


def _with_geo_tags(files: list[CorpusFile]) -> list[CorpusFile]:
    """Give each dump its table of geotags, and a stamp that changes with that table."""
    tables = {file.name: file for file in files if GEO_TAGS_NAME.search(file.name)}
    for at, file in enumerate(files if tables else ()):
        if ".xml" in file.name.lower() and (name := geo_tags_for(file.name, tables)):
            stamp = f"{file.stamp} {tables[name].size} {tables[name].stamp}"
            files[at] = replace(file, stamp=stamp, companions=(tables[name],))
    return files


def require_present(arguments: Sequence[str | Path]) -> None:
    """Refuse a missing local corpus before anything is started or written."""
    for argument in arguments:
        if Location.of(argument).is_local:
            next(_files_of(argument), None)


def _without_output(files: list[CorpusFile], out: Location | None) -> list[CorpusFile]:
    """Leave out what runs have written in `out`, and in any other folder among the files."""
    marked = (file for file in files if "/_toposcope/" in file.name)
    folders = {file.location.rpartition("/_toposcope/")[0] for file in marked}
    folders |= {str(out)} if out else set()
    names = "runs/", "latest/", "latest.json", "latest.copy-", "_toposcope/"
    own = tuple(f"{folder}/{name}" for folder in folders for name in names)
    return [file for file in files if not file.location.startswith(own)]


def _named_apart(files: list[CorpusFile]) -> list[CorpusFile]:
    """Where two arguments give one name, such as `diary/jan.txt`, add the folders above them."""
    while True:
        counts = Counter(file.name for file in files)
        above = [file.location.rsplit("/", file.name.count("/") + 1)[0] for file in files]
        clashing = {at for file, at in zip(files, above, strict=True) if counts[file.name] > 1}
        if not (clashing := {folder for folder in clashing if "/" in folder}):
            return files
        files = [
            replace(file, name=f"{at.rpartition('/')[2]}/{file.name}") if at in clashing else file
            for file, at in zip(files, above, strict=True)
        ]


def _files_of(argument: str | Path) -> Iterator[CorpusFile]:
    if not str(argument):
        raise InputError("a CORPUS argument is empty")
    location = Location.of(argument)
    try:
        yield from _local(Path(location.path)) if location.is_local else _remote(location)
    except FileNotFoundError:
        problem = "matches no file" if _WILDCARD.search(location.path) else "does not exist"
        raise InputError(f"the corpus {argument} {problem}") from None
    except OSError as error:
        raise InputError(f"cannot list the corpus {argument}: {error}") from error


def _local(path: Path) -> Iterator[CorpusFile]:
    root, matches = path, [path]
    if not path.exists():
        root = next(parent for parent in path.parents if parent.exists())
        found = glob.glob(str(path.relative_to(root)), root_dir=root, recursive=True)
        if not found:
            raise FileNotFoundError(path)
        matches = [root / match for match in found]
    for file in (file for match in matches for file in _walk(match, frozenset())):
        name = os.fsencode(file.relative_to(root.parent).as_posix()).decode(errors="replace")
        if not file.exists():  # A broken link, which becomes a reject.
            yield CorpusFile(name, str(file), 0)
        elif stat.S_ISREG((status := file.stat()).st_mode):
            # Copying can keep the time of modification, but not that of the last change.
            stamp = f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
            yield CorpusFile(name, str(file), status.st_size, stamp, status.st_mtime_ns)


def _walk(path: Path, above: frozenset[Path]) -> Iterator[Path]:
    """The files under a path. Links are followed, except those that lead in a circle."""
    if not path.is_dir():
        yield path
    elif (real := path.resolve()) not in above:
        for child in path.iterdir():
            yield from _walk(child, above | {real})


def _remote(location: Location) -> Iterator[CorpusFile]:
    from toposcope.files.hadoop import HadoopAccess

    parts = PurePosixPath(location.path).parts
    wild = [at for at, part in enumerate(parts) if _WILDCARD.search(part)]
    fixed = wild[0] if wild and not location.exists() else len(parts)
    top = PurePosixPath(*parts[:fixed])
    root = Location(location.root, str(top))
    root.spark_filesystem()  # Arrow alone might list the files, but the tasks could not read them.
    info = root.info()
    found = {"": info} if info.is_file else root.entries(recursive=True)
    found = {name: file for name, file in found.items() if _matches(name.split("/"), parts[fixed:])}
    if not found and (wild or not root.exists()):
        raise FileNotFoundError(location)
    access = HadoopAccess.of_driver()
    for name, file in found.items():
        if file.is_file:
            named = str(PurePosixPath(top.name, name))
            time = file.mtime_ns or 0
            yield CorpusFile(named, root.root + file.path, file.size, str(time), time, access)


def _matches(parts: Sequence[str], pattern: Sequence[str]) -> bool:
    """Whether a path, or a folder that it is in, matches a glob."""
    if not pattern or not parts:
        return not pattern
    if pattern[0] == "**":
        return any(_matches(parts[at:], pattern[1:]) for at in range(len(parts)))
    return fnmatchcase(parts[0], pattern[0]) and _matches(parts[1:], pattern[1:])
