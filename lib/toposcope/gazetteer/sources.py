"""Everything that a run looks names up in."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import pyarrow.compute as pc

from toposcope.gazetteer import embedded
from toposcope.gazetteer.corrections import Correction, read_corrections
from toposcope.gazetteer.entries import Match
from toposcope.gazetteer.files import GazetteerFile, gazetteer_files
from toposcope.gazetteer.grid import Grid
from toposcope.gazetteer.settings import GazetteerSettings


@dataclass(frozen=True)
class Gazetteers:
    grid: Grid
    files: tuple[GazetteerFile, ...] = ()
    replace: bool = False
    corrections: tuple[Correction, ...] = ()
    new_names: tuple[str, ...] = ()  # Those of a scholar's own places that no tagger has heard of.

    def fingerprint(self) -> str:
        """Changes whenever the same name could get other candidates."""
        paths = sorted(embedded.DATA.glob("*.parquet")) + [file.path for file in self.files]
        contents = [_digest(path) for path in dict.fromkeys(paths)]
        described = repr((self.grid, self.replace, self.corrections, contents))
        return hashlib.sha256(described.encode()).hexdigest()[:32]


def open_gazetteers(settings: GazetteerSettings) -> Gazetteers:
    """Find the user's files and read the small ones, so that a mistake shows at once."""
    files = tuple(gazetteer_files(settings.paths))
    new_names = []
    for table in (t for file in files if file.content == "own places" for t in file.tables()):
        places = table.filter(pc.equal(table["match"], int(Match.PRIMARY)))
        first, last = embedded.key_ranges(places["key"].combine_chunks())
        new_names += places["name"].filter(first == last).to_pylist()
    corrections = read_corrections(settings.corrections, files) if settings.corrections else ()
    return Gazetteers(settings.grid, files, settings.replace, corrections, tuple(new_names))


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
