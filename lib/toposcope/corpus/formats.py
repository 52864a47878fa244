"""Which reader a file goes to."""

import bz2
import mimetypes
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import BinaryIO

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document, Reject
from toposcope.corpus.markup import root_tag
from toposcope.corpus.mediawiki import read_mediawiki
from toposcope.corpus.own_files import OWN_FILE, is_own_file
from toposcope.corpus.plain import is_prose
from toposcope.corpus.printed.mets_links import pages_of_mets
from toposcope.corpus.readers import Format, formats_for
from toposcope.corpus.settings import CorpusSettings
from toposcope.corpus.source import WHOLE, Companions, Items, Part, Source
from toposcope.corpus.splitting import split_text
from toposcope.corpus.wikimedia import BESIDE_A_DUMP, GEO_TAGS_NAME
from toposcope.files.archives import ARCHIVES, Unpacker
from toposcope.files.compression import DECOMPRESSORS

_XML_HEAD = 1 << 20  # A DTD may come before the root element.
_TO_CONVERT = frozenset(".xls .ods .7z .rar .djvu .mobi .azw3 .pages .wpd".split())
# These may hold prose, but are not meant as texts. Python knows the suffixes of many more.
_OTHER_KINDS = """.bak .old .orig .backup .tmp .temp .swp .part .partial .crdownload .download
    .log .lock .bib .ris .tex .ini .cfg .toml .yml .yaml .dtd .ann .kml .kmz .geojson .crc .r
    .sql .ipynb"""
_HOUSEKEEPING = re.compile(
    r"(^|/)(\.[^/]*|~\$[^/]*|thumbs\.db|desktop\.ini|_success|_(common_)?metadata)$"
    r"|/(\.[^/.][^/]*|__macosx|_temporary)/",
    re.IGNORECASE,
)
# Wikimedia adds a page range to some dumps' suffix. A number, as in `letter.1862`, is no suffix.
_SUFFIX = re.compile(r"(\.[a-z][a-z0-9_]{0,11}|\.7z)(-p\d+p\d+)?$", re.IGNORECASE)
_SHORT_FORMS = {".tgz": ".tar", ".tbz2": ".tar", ".txz": ".tar"}


def read_stream(
    open_stream: Callable[[], BinaryIO],
    name: str,
    settings: CorpusSettings,
    part: Part = WHOLE,
    tally: Counter[str] | None = None,
    companions: Companions | None = None,
) -> Items:
    """The documents of one file. If it cannot be read, or only in part, a reject says why."""
    tally = Counter() if tally is None else tally
    return _read(open_stream, name, settings, part, tally, companions or {})


def most_parts(name: str) -> int:
    """How many tasks can usefully share a file with this name."""
    stem, suffix = split_suffix(name)
    if suffix == ".zip" or (suffix, split_suffix(stem)[1]) == (".bz2", ".xml"):
        return 1 << 20
    return max((one.parts for one in formats_for(suffix)), default=1)


def may_be_read(name: str) -> bool:
    return _refusal(name, name) is None


def holds_one_document(name: str) -> bool:
    """Whether the name alone says that the file is one document, with the name as its id."""
    return _holds(name) == "text"


def holds_rows(name: str) -> bool:
    return _holds(name) == "rows"


def _holds(name: str) -> str:
    suffix = split_suffix(name)[1]
    formats = formats_for("" if _is_part_of_name(suffix) else suffix)
    return next((one.holds for one in formats if not (one.roots or one.fits)), "")


def _is_part_of_name(suffix: str) -> bool:
    """Whether no kind of file has this suffix, as in `Vol.II` and `St.Petersburg`."""
    return not formats_for(suffix) and suffix not in _other_suffixes()


@cache
def _other_suffixes() -> frozenset[str]:
    known = (*mimetypes.MimeTypes().types_map, _OTHER_KINDS.split(), _TO_CONVERT, DECOMPRESSORS)
    return frozenset(ARCHIVES).union(*known)


def split_suffix(name: str) -> tuple[str, str]:
    found = _SUFFIX.search(name)
    return (name[: found.start()], found[1].lower()) if found else (name, "")


def _read(
    open_stream: Callable[[], BinaryIO],
    name: str,
    settings: CorpusSettings,
    part: Part,
    tally: Counter[str],
    companions: Companions,
    unpacker: Unpacker | None = None,
) -> Items:
    try:
        if reject := _refusal(name, name):
            yield from [reject] * (part.index == 0)
            return
        with open_stream() as stream:
            source = Source(stream, name, settings, part, tally, companions)
            unpacker = unpacker or Unpacker(source.size(), source.longest)
            yield from _read_as(name, replace(source, unpacker=unpacker))
    except Exception as error:  # Whatever one file does to its parser, the run goes on.
        yield Reject(name, getattr(error, "strerror", None) or str(error) or type(error).__name__)


def _refusal(form: str, name: str) -> Reject | None:
    """Why a file need not be opened, if its name says so."""
    suffix = split_suffix(form)[1]
    if _HOUSEKEEPING.search(name):
        return Reject(name, "it is a hidden or system file", skipped=True)
    if BESIDE_A_DUMP.search(name) or GEO_TAGS_NAME.search(name):
        return Reject(name, "it comes with a MediaWiki dump, and holds no articles", skipped=True)
    if (
        formats_for(suffix)
        or suffix in DECOMPRESSORS
        or suffix in ARCHIVES
        or _is_part_of_name(suffix)
    ):
        return None
    if suffix in _TO_CONVERT:
        return Reject(name, f"there is no reader for {suffix} files; convert or unpack it first")
    return _unknown(name, suffix)


def _unknown(name: str, suffix: str) -> Reject:
    return Reject(name, f"there is no reader for {suffix} files", skipped=True)


def _read_as(form: str, source: Source) -> Items:
    """Read a source as a file called `form`, which is its name less any compression undone."""
    stem, suffix = split_suffix(form)
    if suffix in ARCHIVES:
        yield from _read_archive(source, suffix)
    elif suffix == ".bz2" and split_suffix(stem)[1] == ".xml" and (head := _dump_head(source)):
        yield from read_mediawiki(source, bzip2_head=head)
    elif suffix in DECOMPRESSORS:
        form = stem + _SHORT_FORMS.get(suffix, "")
        if reject := _refusal(form, source.name):
            yield reject
        elif source.part.index == 0:
            with source.unpacker.decompressed(source.stream, suffix) as stream:
                yield from _read_as(form, replace(source, stream=stream, part=WHOLE))
    elif is_own_file(suffix, source.head()):
        yield from [Reject(source.name, OWN_FILE, skipped=True)] * (source.part.index == 0)
    elif _is_part_of_name(suffix):
        is_text = is_prose(source.first_lines)
        yield from _read_as("", source) if is_text else [_unknown(source.name, suffix)]
    elif not (found := _format(suffix, source)):
        root = root_tag(source.head(_XML_HEAD))
        problem = f"its root element is <{root}>" if root else "it is not XML"
        reason = f"{problem}; XML must be TEI, ALTO, PAGE, METS, MediaWiki, TR-CoNLL, LGL or XHTML"
        yield from [Reject(source.name, reason)] * (source.part.index == 0)
    elif source.part.index == 0 or found.parts > 1:
        for item in found.read(source):
            is_text = found.holds == "text" and isinstance(item, Document)
            yield from split_text(item) if is_text else [item]  # type: ignore[arg-type]


def _read_archive(source: Source, suffix: str) -> Items:
    """Its files are named as if it were a folder. A METS file takes its pages with it."""
    with source.unpacker.members(source.stream, suffix) as members:
        named = [(f"{source.name}/{member.path}", member) for member in members]
        by_name = dict(named)
        streams = {name: member.stream for name, member in named}
        pages = pages_of_mets(streams, cheap=streams if suffix == ".zip" else ())
        taken = {page for own in pages.values() for page in own}
        named = [(name, member) for name, member in named if name not in taken]
        for name, member in (named[at] for at in source.part.of(len(named))):
            own = {page: by_name[page].open for page in pages.get(name, ())}
            settings, tally = source.settings, source.tally
            yield from _read(member.open, name, settings, WHOLE, tally, own, source.unpacker)


def _format(suffix: str, source: Source) -> Format | None:
    formats = formats_for(suffix)
    root = root_tag(source.head(_XML_HEAD)) if any(one.roots for one in formats) else ""
    fitting = (one for one in formats if not one.roots or root in one.roots.split())
    return next((one for one in fitting if not one.fits or one.fits(source.first_lines)), None)


def _dump_head(source: Source) -> bytes | None:
    """How a compressed MediaWiki dump begins. Any other file gives None."""
    try:
        head = bz2.BZ2File(source.stream).read(1 << 16)
    except (OSError, EOFError) as error:
        raise InputError(f"it cannot be decompressed: {error}") from error
    source.stream.seek(0)
    return head if root_tag(head) == "mediawiki" else None
