"""The zip archive of XML parts that a DOCX, ODT or EPUB file is."""

import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from toposcope.core.errors import InputError
from toposcope.corpus.markup import parse_xml
from toposcope.corpus.source import Source
from toposcope.files.archives import Member
from toposcope.files.decoding import decode_text

OLE_MARK = b"\xd0\xcf\x11\xe0"  # Of Word's old format, and of an encrypted DOCX.


class Package:
    """All that is read from it counts as one document against the limits."""

    def __init__(self, source: Source, members: list[Member]) -> None:
        self._source, self._read = source, 0
        self._members = {member.path.lower(): member for member in members}

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._members

    def text(self, path: str) -> str:
        if path not in self:
            raise InputError(f"it is damaged, or not what its suffix says: it lacks {path}")
        member = self._members[path.lower()]
        self._read += member.size
        self._source.check_length(self._read)
        with member.open() as stream:
            return decode_text(stream.read())

    def xml(self, path: str) -> Element:
        return parse_xml(self.text(path), self._source.longest)

    def optional_xml(self, path: str) -> Element:
        return self.xml(path) if path in self else Element("")


@contextmanager
def open_package(source: Source) -> Iterator[Package]:
    if source.head(4) == OLE_MARK:
        raise InputError(
            "it is encrypted or in Word's old format; save it as DOCX, with no password"
        )
    try:
        with source.unpacker.members(source.stream, ".zip") as members:
            yield Package(source, members)
    except zipfile.BadZipFile as error:
        raise InputError(f"it is damaged, or not what its suffix says: {error}") from None


def linked_path(part: str, link: str) -> str:
    """The path that a link in a part leads to."""
    path = posixpath.join("/", posixpath.dirname(part), unquote(link.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")
