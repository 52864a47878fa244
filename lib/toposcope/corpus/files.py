"""The files that CORPUS arguments stand for, each with the name that its ids start with."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from toposcope.errors import InputError

_WILDCARD = re.compile(r"[*?[]")


@dataclass(frozen=True)
class CorpusFile:
    name: str
    location: str
    size: int

    def open(self) -> BinaryIO:
        return Path(self.location).open("rb")


def list_files(arguments: Sequence[str]) -> list[CorpusFile]:
    """Every file under the arguments, once each, sorted by name."""
    files = {file for argument in arguments for file in _files_of(argument)}
    return sorted(files, key=lambda file: (file.name, file.location))


def _files_of(argument: str) -> Iterator[CorpusFile]:
    path = Path(os.path.abspath(os.path.expanduser(argument.removeprefix("file://"))))
    root, matches = path, [path]
    if not path.exists():
        root = next(parent for parent in path.parents if parent.exists())
        pattern = str(path.relative_to(root))
        found = glob.glob(pattern, root_dir=root, recursive=True)
        if not found:
            problem = "matches no file" if _WILDCARD.search(pattern) else "does not exist"
            raise InputError(f"the corpus {argument} {problem}")
        matches = [root / match for match in found]
    for file in (file for match in matches for file in _walk(match)):
        size = file.stat().st_size if file.exists() else 0
        name = os.fsencode(file.relative_to(root.parent).as_posix()).decode(errors="replace")
        yield CorpusFile(name, str(file), size)


def _walk(path: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise InputError(f"cannot list the folder {error.filename}: {error.strerror}")

    if not path.is_dir():
        yield path
    else:
        for folder, _, names in os.walk(path, onerror=refuse):
            yield from (Path(folder, name) for name in names)
