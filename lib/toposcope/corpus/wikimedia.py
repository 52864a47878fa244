"""The files that Wikimedia publishes beside a dump, of which `geo_tags` is of use."""

import gzip
import posixpath
import re
import zlib
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from toposcope.core.arrays import Floats, Indices
from toposcope.core.errors import InputError

DUMP_NAME = re.compile(r"(?:^|/)(([a-z]{2,3}|simple)wik[a-z]+)[-.][^/]*$")
GEO_TAGS_NAME = re.compile(r"geo_tags\.sql(\.gz)?$", re.IGNORECASE)
# They have the suffixes of texts, and hold none.
BESIDE_A_DUMP = re.compile(
    r"multistream-index\d*\.txt[^/]*$|(^|/)dump(status|runinfo)\.(json|txt)$"
    r"|wik[a-z]+-(\d{8}|latest)-"
    r"(all-titles|(md5|sha1)sums|siteinfo|stub-|pages-logging|[^/]*-rss\.xml)[^/]*$"
)

# Since its first version, the table starts with: id, page, globe, primary, latitude, longitude.
_PRIMARY = re.compile(rb"\(\d+,(\d+),(?:_binary )?'[Ee]arth',1,(-?[\d.e-]+),(-?[\d.e-]+)[,)]")


@dataclass(frozen=True)
class GeoTags:
    """The point of each page, in order of the pages' ids."""

    pages: Indices
    points: Floats

    def of(self, page: str) -> tuple[float, float] | None:
        at = np.searchsorted(self.pages, int(page)) if page.isdecimal() else len(self.pages)
        if at == len(self.pages) or self.pages[at] != int(page):
            return None
        lat, lon = self.points[at].tolist()
        return round(lat, 6), round(lon, 6)


def geo_tags_for(dump: str, files: Iterable[str]) -> str | None:
    """The newest table of the dump's wiki. Where either name lacks a wiki, they share a folder."""

    def is_near(table: str) -> bool:
        return posixpath.dirname(table) == posixpath.dirname(dump)

    def fits(table: str) -> bool:
        ours, theirs = DUMP_NAME.search(dump), DUMP_NAME.search(table)
        return ours[1] == theirs[1] if ours and theirs else is_near(table)

    tables = filter(fits, filter(GEO_TAGS_NAME.search, files))
    return max(tables, key=lambda table: (is_near(table), posixpath.basename(table)), default=None)


def read_geo_tags(stream: BinaryIO, name: str) -> GeoTags:
    """The primary coordinates on Earth in a MySQL dump of the GeoData extension's table."""
    numbers = array("d")
    try:
        for line in gzip.GzipFile(fileobj=stream) if name.lower().endswith(".gz") else stream:
            numbers.extend(float(number) for row in _PRIMARY.findall(line) for number in row)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise InputError(f"its geotags in {name} cannot be read: {error}") from None
    rows = np.array(numbers).reshape(-1, 3)
    rows = rows[(np.abs(rows[:, 1:]) <= (90, 180)).all(axis=1)]
    rows = rows[np.argsort(rows[:, 0], kind="stable")]
    return GeoTags(rows[:, 0].astype(np.int64), rows[:, 1:])
