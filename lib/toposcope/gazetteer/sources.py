"""Everything that a run looks names up in."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from toposcope.gazetteer.embedded import DATA
from toposcope.gazetteer.files import GazetteerFile, gazetteer_files
from toposcope.gazetteer.grid import Grid
from toposcope.gazetteer.settings import GazetteerSettings


@dataclass(frozen=True)
class Gazetteers:
    grid: Grid
    files: tuple[GazetteerFile, ...]
    replace: bool

    def fingerprint(self) -> str:
        """Changes whenever the same name could get other candidates."""
        paths = sorted(DATA.glob("*.parquet")) + [file.path for file in self.files]
        contents = [_digest(path) for path in dict.fromkeys(paths)]
        return hashlib.sha256(repr((self.grid, self.replace, contents)).encode()).hexdigest()[:32]


def open_gazetteers(settings: GazetteerSettings) -> Gazetteers:
    """Find the user's files and check the small ones, so that a mistake shows at once."""
    files = tuple(gazetteer_files(settings.paths))
    for file in files:
        if file.content == "own places":
            list(file.tables())
    return Gazetteers(settings.grid, files, settings.replace)


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
