"""Compressed files, and zip and tar archives, opened within the limits."""

import io
import posixpath
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import BinaryIO, NamedTuple, cast

from toposcope.core.errors import InputError
from toposcope.files.compression import DECOMPRESSORS, READ_ERRORS
from toposcope.files.limits import check_depth, check_expansion

ARCHIVES = (".zip", ".tar")
MAX_LAYERS = 4

_IN_MEMORY = 32 << 20
_CHUNK = 1 << 20


class Member(NamedTuple):
    """A file in an archive. `open` gives a seekable copy, and `stream` its bytes as they come."""

    path: str
    size: int
    stream: Callable[[], BinaryIO]
    on_open: Callable[[int], None]  # Counts its size against the limits.

    def open(self) -> BinaryIO:
        with self.stream() as stream:
            self.on_open(self.size)
            return _seekable(stream)


class Unpacker:
    """Opens the layers of one file, and holds all of them together to the limits."""

    def __init__(self, size: int = 0, allowance: int = 0) -> None:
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

    @contextmanager
    def members(self, packed: BinaryIO, suffix: str) -> Iterator[list[Member]]:
        """The files in an archive, in its own order."""
        with self._layer(), self._zip(packed) if suffix == ".zip" else _tar(packed) as members:
            yield members

    @contextmanager
    def _zip(self, packed: BinaryIO) -> Iterator[list[Member]]:
        def open_member(member: zipfile.ZipInfo) -> BinaryIO:
            if member.flag_bits & 1:
                raise InputError("it is encrypted")
            # zipfile does not bound what one read of the other methods expands to.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("it is compressed by a method other than deflate")
            check_expansion(member.file_size, member.compress_size, self._allowance)
            return cast(BinaryIO, archive.open(member))

        with zipfile.ZipFile(packed) as archive:
            yield [
                Member(_path(_zip_name(one)), one.file_size, partial(open_member, one), self._count)
                for one in archive.infolist()
                if not one.is_dir()
            ]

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


@contextmanager
def _tar(packed: BinaryIO) -> Iterator[list[Member]]:
    """An archive that is cut short gives its whole members, and then an error."""
    last = 0

    def open_member(member: tarfile.TarInfo) -> BinaryIO:
        nonlocal last
        if not member.isreg() or member.issparse():
            raise InputError("it is a link or a special file")
        if member.offset < last and archive.fileobj is packed:
            packed.seek(0)
            archive.fileobj = stack.enter_context(_seekable(packed))
        last = member.offset
        return cast(BinaryIO, archive.extractfile(member))

    with tarfile.open(fileobj=packed, mode="r:") as archive, ExitStack() as stack:
        members, damage = [], None
        try:
            for one in (one for one in archive if not one.isdir()):
                stream = partial(open_member, one)
                members.append(Member(_path(one.name), one.size, stream, lambda size: None))
        except tarfile.ReadError as error:
            damage = error
        yield members
        if damage:
            raise damage


def _path(name: str) -> str:
    path = posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/")
    return path.encode(errors="replace").decode()


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes names in UTF-8 without saying so."""
    if not member.flag_bits & 0x800:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename


def _seekable(stream: BinaryIO) -> BinaryIO:
    """A copy, because seeking back in an archive decompresses it again from its start."""
    copy = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
    shutil.copyfileobj(stream, copy, _CHUNK)
    copy.seek(0)
    return cast(BinaryIO, copy)
