"""Hadoop's file systems as Arrow's, so that Python reaches whatever Spark does, with its keys."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
from py4j.java_gateway import GatewayParameters, JavaGateway, launch_gateway
from py4j.protocol import Py4JJavaError
from pyarrow import fs
from pyspark import SparkContext, SparkFiles

from toposcope.core.errors import NoConnectorError

_CHUNK_BYTES = 1 << 20
_WORKER_JAVA_OPTIONS = [
    *("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
    # Hadoop needs both, and Java warns of each unless it is told so.
    *("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow"),
]


def driver_filesystem(root: str) -> fs.FileSystem | None:
    """The file system at a root such as `s3a://bucket`, or None if no Spark runs here."""
    context: Any = SparkContext._active_spark_context
    if not context:
        return None
    return fs.PyFileSystem(_Handler(context._jvm, context._jsc.hadoopConfiguration(), root))


@dataclass(frozen=True, repr=False)
class HadoopAccess:
    """The driver's Hadoop properties, with which a Python worker opens remote files.

    Spark gives a worker no way into its executor's JVM, so the worker starts a small one.
    """

    properties: tuple[tuple[str, str], ...]
    java_home: str
    class_path: str

    @classmethod
    def of_driver(cls) -> HadoopAccess:
        context: Any = SparkContext._active_spark_context
        found = context._jsc.hadoopConfiguration().getValByRegex(r"^(fs|dfs|hadoop|ipc)\.")
        ask = context._jvm.System.getProperty
        return cls(tuple(found.items()), ask("java.home"), ask("java.class.path"))

    def open(self, root: str, path: str) -> BinaryIO:
        filesystem = driver_filesystem(root)
        return (filesystem.handler if filesystem else _worker_handler(self, root)).reader(path)


@cache
def _worker_handler(access: HadoopAccess, root: str) -> _Handler:
    homes = os.environ.get("JAVA_HOME"), access.java_home
    javas = [f"{home}/bin/java" for home in homes if home and Path(home, "bin/java").exists()]
    jars = f"{os.environ.get('SPARK_HOME')}/jars/*", f"{SparkFiles.getRootDirectory()}/*"
    port, token = launch_gateway(
        jarpath=".",  # Py4J is among Spark's jars.
        classpath=os.pathsep.join([os.environ.get("CLASSPATH", "."), *jars, access.class_path]),
        javaopts=_WORKER_JAVA_OPTIONS,
        java_path=javas[0] if javas else "java",
        die_on_exit=True,
        enable_auth=True,
    )
    jvm = JavaGateway(gateway_parameters=GatewayParameters(port=port, auth_token=token)).jvm
    configuration = jvm.org.apache.hadoop.conf.Configuration()
    for key, value in access.properties:
        configuration.set(key, value)
    return _Handler(jvm, configuration, root)


@contextmanager
def _as_os_errors() -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        said = error.java_exception.toString().splitlines()[0]
        kind, _, message = said.partition(": ")
        if "ClassNotFoundException" in said or "UnsupportedFileSystem" in kind:
            raise NoConnectorError(
                f"Spark has no connector for this kind of URI ({message}). "
                "For S3, use s3a:// and add: --packages org.apache.hadoop:hadoop-aws:3.5.0"
            ) from None
        missing = kind.endswith("FileNotFoundException")
        raise (FileNotFoundError(message) if missing else OSError(said)) from None


class _Handler(fs.FileSystemHandler):  # type: ignore[misc]
    @_as_os_errors()
    def __init__(self, jvm: Any, configuration: Any, root: str) -> None:
        self._jvm, self._configuration, self._root = jvm, configuration, root
        self._Path = jvm.org.apache.hadoop.fs.Path
        self._hadoop = self._path("/").getFileSystem(configuration)

    def get_type_name(self) -> str:
        return "hadoop"

    def normalize_path(self, path: str) -> str:
        return path

    def get_file_info(self, paths: list[str]) -> list[fs.FileInfo]:
        return [self._look_up(path) for path in paths]

    def get_file_info_selector(self, selector: fs.FileSelector) -> list[fs.FileInfo]:
        try:
            with _as_os_errors():
                found = list(map(_info, self._hadoop.listStatus(self._path(selector.base_dir))))
        except FileNotFoundError:
            if selector.allow_not_found:
                return []
            raise
        folders = [info.path for info in found if selector.recursive and not info.is_file]
        for folder in folders:
            found += self.get_file_info_selector(fs.FileSelector(folder, True, True))
        return found

    @_as_os_errors()
    def reader(self, path: str) -> BinaryIO:
        size = self._hadoop.getFileStatus(self._path(path)).getLen()
        return io.BufferedReader(_Reader(self._hadoop.open(self._path(path)), size), _CHUNK_BYTES)

    def open_input_file(self, path: str) -> pa.PythonFile:
        return pa.PythonFile(self.reader(path), mode="r")

    @_as_os_errors()
    def open_output_stream(self, path: str, metadata: Any) -> pa.PythonFile:
        writer = _Writer(self._hadoop.create(self._path(path), True))
        return pa.PythonFile(io.BufferedWriter(writer, _CHUNK_BYTES), mode="w")

    @_as_os_errors()
    def move(self, src: str, dest: str) -> None:
        """Only `FileContext` renames over a file in one step."""
        package = self._jvm.org.apache.hadoop.fs
        context = package.FileContext.getFileContext(self._hadoop.getUri(), self._configuration)
        rename = getattr(package, "Options$Rename")
        overwrite = self._jvm.java.lang.reflect.Array.newInstance(rename._java_lang_class, 1)
        overwrite[0] = rename.OVERWRITE
        context.rename(self._path(src), self._path(dest), overwrite)

    @_as_os_errors()
    def delete_file(self, path: str) -> None:
        self._hadoop.delete(self._path(path), True)

    def _unused(self, *arguments: Any, **options: Any) -> None:
        raise NotImplementedError

    open_input_stream, delete_dir = open_input_file, delete_file
    create_dir = delete_dir_contents = delete_root_dir_contents = _unused
    copy_file = open_append_stream = _unused

    def _path(self, path: str) -> Any:
        return self._Path(self._root + path)

    def _look_up(self, path: str) -> fs.FileInfo:
        try:
            with _as_os_errors():
                return _info(self._hadoop.getFileStatus(self._path(path)))
        except FileNotFoundError:
            return fs.FileInfo(path, fs.FileType.NotFound)


def _info(status: Any) -> fs.FileInfo:
    path = status.getPath().toUri().getPath()
    if not status.isFile():
        return fs.FileInfo(path, fs.FileType.Directory)
    changed = status.getModificationTime() * 1_000_000
    return fs.FileInfo(path, fs.FileType.File, size=status.getLen(), mtime_ns=changed)


class _Stream(io.RawIOBase):
    def __init__(self, stream: Any, size: int = 0) -> None:
        self._stream, self._size, self._position = stream, size, 0

    def tell(self) -> int:
        return self._position

    @_as_os_errors()
    def close(self) -> None:
        if not self.closed:
            super().close()
            self._stream.close()


class _Reader(_Stream):
    def readable(self) -> bool:
        return True

    seekable = readable

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(offset + (0, self._position, self._size)[whence], 0)
        return self._position

    def readall(self) -> bytes:
        return b"".join(iter(lambda: self.read(_CHUNK_BYTES), b""))

    @_as_os_errors()
    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        self._stream.seek(self._position)
        chunk = self._stream.readNBytes(min(len(buffer), _CHUNK_BYTES))
        buffer[: len(chunk)] = chunk
        self._position += len(chunk)
        return len(chunk)


class _Writer(_Stream):
    def writable(self) -> bool:
        return True

    @_as_os_errors()
    def write(self, content: Any) -> int:
        chunk = bytes(content[:_CHUNK_BYTES])
        self._stream.write(chunk)
        self._position += len(chunk)
        return len(chunk)
