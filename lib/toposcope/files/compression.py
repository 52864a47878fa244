"""Compressed files, by their suffixes."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable
from compression import zstd
from pathlib import Path
from typing import Any, BinaryIO, cast

# Each opens a path or a stream, and gives its content.
DECOMPRESSORS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys((".gz", ".tgz"), gzip.open),
    **dict.fromkeys((".bz2", ".tbz2"), bz2.open),
    **dict.fromkeys((".xz", ".txz"), lzma.open),
    ".zst": zstd.open,
}
READ_ERRORS = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError, zipfile.BadZipFile)


def open_content(path: Path, member: str = "") -> BinaryIO:
    """A file's bytes, decompressed as they are read, or those of a zip archive's member."""
    if member:
        with zipfile.ZipFile(path) as archive:  # The member keeps the file open.
            return cast(BinaryIO, archive.open(member))
    decompress = DECOMPRESSORS.get(path.suffix.lower())
    return decompress(path) if decompress else path.open("rb")


def zip_members(path: Path) -> list[str]:
    """The files in a zip archive, without hidden ones. Any other file has the one member ""."""
    if path.suffix.lower() != ".zip":
        return [""]
    with zipfile.ZipFile(path) as archive:
        names = [member.filename for member in archive.infolist() if not member.is_dir()]
    return [name for name in names if not Path(name).name.startswith(".")]
