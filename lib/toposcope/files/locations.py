"""A file or a folder, on a local disk or behind a URI."""

import json
import os
import re
import secrets
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from toposcope.core.errors import InputError, NoConnectorError

if TYPE_CHECKING:
    from pyarrow import fs

_URI = re.compile(r"(?P<root>(?P<scheme>[A-Za-z][\w+.-]+)://[^/]*)(?P<path>.*)", re.DOTALL)
# An object store puts a whole file in place at once, but its renaming is a copy.
_RENAMING_SCHEMES = ("hdfs", "viewfs", "webhdfs", "swebhdfs")


@dataclass(frozen=True)
class Location:
    root: str  # Such as `s3a://bucket`. It is empty for the local disk.
    path: str

    @classmethod
    def of(cls, given: str | Path) -> Location:
        text = str(given)
        if text.startswith("file:/"):
            text = unquote(re.sub("^file:(//(localhost)?)?", "", text))
        if uri := _URI.fullmatch(text):
            return cls(uri["root"], uri["path"].rstrip("/") or "/")
        return cls("", os.path.abspath(os.path.expanduser(text)))

    def __str__(self) -> str:
        return self.root + self.path

    def __truediv__(self, name: str) -> Location:
        return Location(self.root, f"{self.path.rstrip('/')}/{name}")

    @property
    def is_local(self) -> bool:
        return not self.root

    @property
    def uri(self) -> str:
        """What Spark is given, so that a local path stays local where the default is HDFS."""
        return f"file:{self.path}" if self.is_local else str(self)

    def resolve(self) -> tuple[fs.FileSystem, str]:
        """A file system and the path in it. It is Spark's, where that has a connector for it."""
        from pyarrow import ArrowInvalid, fs

        if self.is_local:
            return fs.LocalFileSystem(), self.path
        with suppress(NoConnectorError):
            if filesystem := self.spark_filesystem():
                return filesystem, self.path
        try:
            filesystem, bucket = fs.FileSystem.from_uri(re.sub("^s3[an]:", "s3:", self.root))
        except (ArrowInvalid, OSError) as error:
            raise InputError(f"cannot reach {self}: {error}") from error
        return filesystem, bucket.rstrip("/") + self.path

    def spark_filesystem(self) -> fs.FileSystem | None:
        """A remote file system through the Spark that runs here, with its connectors and keys."""
        if self.is_local or "pyspark" not in sys.modules:
            return None
        from toposcope.files.hadoop import driver_filesystem

        return driver_filesystem(self.root)

    def info(self) -> fs.FileInfo:
        filesystem, path = self.resolve()
        return filesystem.get_file_info(path)

    def exists(self) -> bool:
        from pyarrow import fs

        return bool(self.info().type != fs.FileType.NotFound)

    def entries(self, recursive: bool = False) -> dict[str, fs.FileInfo]:
        """What a folder holds, by path within it. A missing folder holds nothing."""
        from pyarrow import fs

        filesystem, path = self.resolve()
        found = filesystem.get_file_info(fs.FileSelector(path, True, recursive))
        return dict(sorted((info.path[len(path) :].lstrip("/"), info) for info in found))

    def files(self) -> list[str]:
        """The paths of the files at any depth."""
        return [name for name, info in self.entries(recursive=True).items() if info.is_file]

    def read(self) -> bytes:
        if self.is_local:
            return Path(self.path).read_bytes()
        with self.open_input() as stream:
            return bytes(stream.read())

    def open_input(self) -> Any:
        filesystem, path = self.resolve()
        return filesystem.open_input_file(path)

    def open_output(self) -> Any:
        filesystem, path = self.resolve()
        if self.is_local:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
        return filesystem.open_output_stream(path, compression=None)

    def write(self, content: bytes) -> None:
        """Put a whole file in place: a reader, or a crash, finds the old one or the new one."""
        renames = self.is_local or self.root.partition(":")[0] in _RENAMING_SCHEMES
        first = Location(self.root, f"{self.path}.{secrets.token_hex(4)}") if renames else self
        try:
            with first.open_output() as stream:
                stream.write(content)
            if renames:
                first.flush()
                filesystem, path = self.resolve()
                filesystem.move(first.resolve()[1], path)
        except BaseException:
            if renames:
                first.delete()
            raise

    def read_json(self) -> Any:
        """The file's JSON, or None if there is no such file."""
        with suppress(FileNotFoundError, NotADirectoryError):
            return json.loads(self.read())
        return None

    def write_json(self, value: Any) -> None:
        self.write(json.dumps(value, indent=2).encode() + b"\n")

    def copy_to(self, target: Location) -> None:
        with self.open_input() as source, target.open_output() as sink:
            source.download(sink, buffer_size=4 << 20)

    def link_to(self, target: Location) -> None:
        """A copy that takes no room, where the disk has hard links."""
        if self.is_local:
            Path(target.path).parent.mkdir(parents=True, exist_ok=True)
            with suppress(OSError):
                return os.link(self.path, target.path)
        return self.copy_to(target)

    def flush(self) -> None:
        """Have a local file or folder outlast a power cut."""
        if self.is_local:
            descriptor = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def delete(self) -> None:
        """Delete the file, or the folder with all that it holds, if it is there."""
        filesystem, path = self.resolve()
        with suppress(FileNotFoundError):
            if self.info().is_file:
                filesystem.delete_file(path)
            elif self.exists():
                filesystem.delete_dir(path)
