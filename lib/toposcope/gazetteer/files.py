"""The files given with `--gazetteer`: what each one holds, and its rows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal

import pyarrow as pa

from toposcope.core.errors import InputError
from toposcope.files.compression import READ_ERRORS, open_content, zip_members
from toposcope.gazetteer import geonames
from toposcope.gazetteer.index import open_index
from toposcope.gazetteer.scholar import OwnPlaces, read_own_places

_NOT_GAZETTEERS = ("readme.txt", "iso-languagecodes.txt")  # GeoNames packs these with its dumps.


@dataclass(frozen=True)
class GazetteerFile:
    path: Path
    member: str  # Its name in the zip archive at `path`, or empty.
    content: Literal["index", "places", "alternate names", "own places"] = "own places"

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    def tables(self) -> Iterator[pa.Table]:
        """`NAMED_ENTRY` rows; for alternate names, `place_id` and `name`."""
        if self.content == "own places":
            yield self.own_places().entries
            return
        with self.open() as stream:
            if self.content == "places":
                yield from geonames.read_places(stream)
            else:
                fields = len(self.first_line().split(b"\t"))
                yield from geonames.read_alternate_names(stream, fields)

    def own_places(self) -> OwnPlaces:
        with self.open() as stream:
            return read_own_places(stream.read(), str(self))

    def first_line(self) -> bytes:
        with self.open() as stream:
            return stream.readline(1 << 20).removeprefix(b"\xef\xbb\xbf")

    @contextmanager
    def open(self) -> Iterator[BinaryIO]:
        with _naming_failures(self), open_content(self.path, self.member) as stream:
            yield stream


def gazetteer_files(paths: Sequence[str]) -> list[GazetteerFile]:
    """The gazetteers in the given files, zip archives and folders."""
    files = []
    for given in (Path(path).expanduser().absolute() for path in paths):
        inside = sorted(given.glob("[!.]*")) if given.is_dir() else [given]
        found = [_recognised(file) for path in inside for file in _members(path)]
        if not found:
            raise InputError(f"there is no gazetteer in {given}")
        files += found
    return files


def _members(path: Path) -> list[GazetteerFile]:
    with _naming_failures(path):
        members = zip_members(path)
    wanted = (name for name in members if Path(name or path).name.lower() not in _NOT_GAZETTEERS)
    return [GazetteerFile(path, member) for member in wanted]


def _recognised(file: GazetteerFile) -> GazetteerFile:
    line = file.first_line()
    if line.startswith(b"PAR1") and not file.member:
        with _naming_failures(file):
            open_index(file.path)
        return GazetteerFile(file.path, file.member, "index")
    if geonames.holds_places(line):
        return GazetteerFile(file.path, file.member, "places")
    if geonames.holds_alternate_names(line):
        return GazetteerFile(file.path, file.member, "alternate names")
    return file


@contextmanager
def _naming_failures(file: object) -> Iterator[None]:
    try:
        yield
    except (*READ_ERRORS, pa.ArrowInvalid) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the gazetteer {file}: {reason}") from error
