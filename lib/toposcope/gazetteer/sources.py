"""Everything that a run looks names up in."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from toposcope.gazetteer import embedded
from toposcope.gazetteer.corrections import Correction, read_corrections
from toposcope.gazetteer.entries import OWN_FEATURE_CODE, Match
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
    notes: tuple[str, ...] = ()  # For the user: what was skipped in their files.

    def fingerprint(self) -> str:
        """Changes whenever the same name could get other candidates."""
        paths = sorted(embedded.DATA.glob("*.parquet")) + [file.path for file in self.files]
        contents = [_digest(path) for path in dict.fromkeys(paths)]
        described = repr((self.grid, self.replace, self.corrections, contents))
        return hashlib.sha256(described.encode()).hexdigest()[:32]


def open_gazetteers(settings: GazetteerSettings) -> Gazetteers:
    """Find the user's files and read the small ones, so that a mistake shows at once."""
    files = tuple(gazetteer_files(settings.paths))
    own = {file: file.own_places() for file in files if file.content == "own places"}
    new_names = tuple(name for places in own.values() for name in _new_names(places.entries))
    notes = tuple(_note(file, places.unlocated) for file, places in own.items() if places.unlocated)
    corrections = read_corrections(settings.corrections, files) if settings.corrections else ()
    return Gazetteers(settings.grid, files, settings.replace, corrections, new_names, notes)


def _new_names(entries: pa.Table) -> list[str]:
    is_own = pc.field("feature_code") == OWN_FEATURE_CODE
    places = entries.filter(is_own & (pc.field("match") == int(Match.PRIMARY)))
    first, last = embedded.key_ranges(places["key"].combine_chunks())
    return list(places["name"].filter(first == last).to_pylist())


def _note(file: GazetteerFile, unlocated: tuple[str, ...]) -> str:
    count, first = len(unlocated), unlocated[0].removeprefix(f"{file}, ")
    places = "1 place" if count == 1 else f"{count:,} places"
    return f"skipped {places} without a point in the gazetteer {file}, the first at {first}"


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
