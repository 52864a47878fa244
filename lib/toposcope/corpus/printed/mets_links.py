"""Finding the files of pages that a METS file lists, which are then read with it."""

import html
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import BinaryIO
from urllib.parse import unquote

from toposcope.corpus.markup import root_tag

_LINK = re.compile(rb"""FLocat\b[^<>]{0,500}?href\s*=\s*["']([^"'<>]+)""", re.IGNORECASE)
_PAGE_SUFFIXES = (".xml", ".alto", ".hocr", ".html", ".xhtml")
_HEAD, _MOST = 1 << 12, 1 << 24


def is_page_link(link: str) -> bool:
    return link.lower().endswith(_PAGE_SUFFIXES)


class PageFiles:
    """A link leads to the file at its relative path, or else to the only one of that name below."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._below: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name in self._names:
            folder, file = posixpath.split(name)
            for above in {folder, posixpath.dirname(folder)}:
                self._below[above, file].append(name)

    def find(self, mets: str, link: str) -> str | None:
        path = re.sub(r"^file:/*", "", unquote(link).replace("\\", "/"))
        folder = posixpath.dirname(mets)
        exact = posixpath.normpath(posixpath.join(folder, path))
        alike = self._below.get((folder, posixpath.basename(path)), [])
        return exact if exact in self._names else alike[0] if len(alike) == 1 else None


def pages_of_mets(
    files: Mapping[str, Callable[[], BinaryIO]], cheap: Collection[str]
) -> dict[str, list[str]]:
    """The pages of each METS file. One that is not `cheap` to open must have `mets` in its name."""
    xml = [name for name in files if name.lower().endswith((".xml", ".mets"))]
    named = (name for name in xml if name in cheap or "mets" in posixpath.basename(name).lower())
    links = {name: found for name in named if (found := _links(files[name]))}
    pages = PageFiles(files.keys() - links.keys() if links else ())
    return {
        name: sorted({page for link in found if (page := pages.find(name, link))})
        for name, found in links.items()
    }


def _links(open_file: Callable[[], BinaryIO]) -> list[str]:
    try:
        with open_file() as stream:
            head = stream.read(_HEAD)
            if b"mets" not in head or root_tag(head) != "mets":
                return []
            links = _LINK.findall(head + stream.read(_MOST))
    except Exception:  # Reading the file will report it.
        return []
    return list(filter(is_page_link, (html.unescape(a.decode(errors="replace")) for a in links)))
