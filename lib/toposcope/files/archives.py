"""Compressed files, and zip and tar archives, opened within the limits."""

import io
import posixpath
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, BinaryIO, cast

from toposcope.core.errors import InputError
from toposcope.files.compression import DECOMPRESSORS, READ_ERRORS
from toposcope.files.limits import check_depth, check_expansion

ARCHIVES = (".zip", ".tar")
MAX_LAYERS = 4

Share = Callable[[int], range]  # Which of so many members to open.
Members = Iterator[tuple[str, Callable[[], BinaryIO]]]

_IN_MEMORY = 32 << 20
_CHUNK = 1 << 20


class Unpacker:
    """Opens the layers of one file, and holds all of them together to the limits."""

    def __init__(self, size: int, allowance: int) -> None:
        self._size, self._allowance = size, allowance
        self._layers = self._expanded = 0

    @contextmanager
    def decompressed(self, packed: BinaryIO, suffix: str) -> Iterator[BinaryIO]:
        """A compressed file's content. It is checked to its end before any of it is used."""
        with self._layer(), DECOMPRESSORS[suffix](packed) as stream:
            size, kept = 0, []
            try:
                while chunk := stream.read(_CHUNK):
                    size += len(chunk)
                    kept += [chunk] * (size <= _IN_MEMORY)
                    check_expansion(size, packed.tell(), self._allowance)
                    self._count(len(chunk))
            except READ_ERRORS as error:
                raise InputError(f"it cannot be decompressed: {error}") from error
            stream.seek(0)
            yield io.BytesIO(b"".join(kept)) if size <= _IN_MEMORY else stream

    def members(self, packed: BinaryIO, suffix: str, share: Share = range) -> Members:
        """The files in an archive, each with its path there."""
        with self._layer():
            for path, opener in self._zip(packed, share) if suffix == ".zip" else _tar(packed):
                path = posixpath.normpath("/" + path.replace("\\", "/")).lstrip("/")
                yield path.encode(errors="replace").decode(), opener

    def _zip(self, packed: BinaryIO, share: Share) -> Members:
        def open_member(member: zipfile.ZipInfo) -> BinaryIO:
            if member.flag_bits & 1:
                raise InputError("it is encrypted")
            # zipfile does not bound what one read of the other methods expands to.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("it is compressed by a method other than deflate")
            check_expansion(member.file_size, member.compress_size, self._allowance)
            self._count(member.file_size)
            return _seekable(archive.open(member))

        with zipfile.ZipFile(packed) as archive:
            files = [member for member in archive.infolist() if not member.is_dir()]
            for member in (files[at] for at in share(len(files))):
                yield _zip_name(member), partial(open_member, member)

    def _count(self, expanded: int) -> None:
        check_expansion(self._expanded + expanded, self._size, self._allowance)
        self._expanded += expanded

    @contextmanager
    def _layer(self) -> Iterator[None]:
        check_depth(self._layers + 1, MAX_LAYERS)
        self._layers += 1
        try:
            yield
        finally:
            self._layers -= 1


def _tar(packed: BinaryIO) -> Members:
    def open_member(member: tarfile.TarInfo) -> BinaryIO:
        if not member.isreg() or member.issparse():
            raise InputError("it is a link or a special file")
        return _seekable(cast(IO[bytes], archive.extractfile(member)))

    with tarfile.open(fileobj=packed, mode="r:") as archive:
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
