"""Compressed files, and zip and tar archives."""

import bz2
import gzip
import io
import lzma
import posixpath
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, Any, BinaryIO, cast

from toposcope.core.errors import InputError
from toposcope.corpus.source import Source, check_depth

COMPRESSIONS: dict[str, Callable[[BinaryIO], Any]] = {
    **dict.fromkeys((".gz", ".tgz"), gzip.open),
    **dict.fromkeys((".bz2", ".tbz2"), bz2.open),
    **dict.fromkeys((".xz", ".txz"), lzma.open),
}
ARCHIVES = (".zip", ".tar")
MAX_LAYERS = 4

Members = Iterator[tuple[str, Callable[[], BinaryIO]]]

_IN_MEMORY = 32 << 20
_CHUNK = 1 << 20


class Unpacker:
    """Opens the layers of one corpus file, and holds all of them together to the limits."""

    def __init__(self, file: Source) -> None:
        self._file, self._size = file, file.size()
        self._layers = self._expanded = 0

    @contextmanager
    def decompressed(self, source: Source, suffix: str) -> Iterator[BinaryIO]:
        """A compressed file's content. It is checked to its end before any of it is used."""
        with self._layer(), COMPRESSIONS[suffix](source.stream) as stream:
            size, kept = 0, []
            try:
                while chunk := stream.read(_CHUNK):
                    size += len(chunk)
                    kept += [chunk] * (size <= _IN_MEMORY)
                    source.check_expansion(size, source.stream.tell())
                    self._count(len(chunk))
            except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
                raise InputError(f"it cannot be decompressed: {error}") from error
            stream.seek(0)
            yield io.BytesIO(b"".join(kept)) if size <= _IN_MEMORY else stream

    def members(self, source: Source, suffix: str) -> Members:
        """The files in an archive, each named as if the archive were a folder."""
        with self._layer():
            for path, opener in self._zip(source) if suffix == ".zip" else _tar(source):
                path = posixpath.normpath("/" + path.replace("\\", "/")).lstrip("/")
                yield f"{source.name}/{path.encode(errors='replace').decode()}", opener

    def _zip(self, source: Source) -> Members:
        def open_member(member: zipfile.ZipInfo) -> BinaryIO:
            if member.flag_bits & 1:
                raise InputError("it is encrypted")
            # zipfile does not bound what one read of the other methods expands to.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("it is compressed by a method other than deflate")
            source.check_expansion(member.file_size, member.compress_size)
            self._count(member.file_size)
            return _seekable(archive.open(member))

        with zipfile.ZipFile(source.stream) as archive:
            files = [member for member in archive.infolist() if not member.is_dir()]
            for member in (files[at] for at in source.part.of(len(files))):
                yield _zip_name(member), partial(open_member, member)

    def _count(self, expanded: int) -> None:
        self._file.check_expansion(self._expanded + expanded, self._size)
        self._expanded += expanded

    @contextmanager
    def _layer(self) -> Iterator[None]:
        check_depth(self._layers + 1, MAX_LAYERS)
        self._layers += 1
        try:
            yield
        finally:
            self._layers -= 1


def _tar(source: Source) -> Members:
    def open_member(member: tarfile.TarInfo) -> BinaryIO:
        if not member.isreg() or member.issparse():
            raise InputError("it is a link or a special file")
        return _seekable(cast(IO[bytes], archive.extractfile(member)))

    with tarfile.open(fileobj=source.stream, mode="r:") as archive:
        for member in archive:
            if not member.isdir():
                yield member.name, partial(open_member, member)


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _seekable(member: IO[bytes]) -> BinaryIO:
    """A copy, because seeking back in an archive decompresses it again from its start."""
    copy = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
    with member:
        shutil.copyfileobj(member, copy, _CHUNK)
    copy.seek(0)
    return cast(BinaryIO, copy)
