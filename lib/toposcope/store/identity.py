"""Which document is which: the rule that matches what was read to what is stored.

A stored text is replaced only by a new version of itself. `docs/nightly.md` has it as a table.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from toposcope.store.sketches import are_alike

# A file has reused its ids when at least this share of them, and two or more, have unrelated texts.
_REUSED_SHARE = 0.8
_MOST_COMPARED = 50  # Of the documents that share one id, the latest.
_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_/.]?(0[1-9]|1[0-2])(?:[-_/.]?([0-3]\d))?")


@dataclass(frozen=True)
class Version:
    """A document as one file holds it, or held it.

    `key` is a stored document's `doc_id`, or any label for one that was just read.
    """

    key: str
    read_id: str  # The id that the reader gave it.
    source: str  # The file's name within the corpus.
    path: str  # The file's full path. In a store of 0.1.0 it is only `source`.
    text_hash: int
    metadata_hash: int = 0
    sketch: bytes = b""
    modified: int = 0  # The file's time.
    stamp: str = ""  # Changes whenever the file does.
    position: int = 0
    present: bool = False  # Stored, and its file is unchanged or unreadable, so it has not moved.

    @cached_property
    def kind(self) -> Literal["file", "row", "given"]:
        """What identifies it: its file, its content (a row without an id), or a given id."""
        if not f"{self.read_id}/".startswith((f"{self.source}/", f"{self.source}#")):
            return "given"
        return "row" if re.search(r"#\d+$", self.read_id) else "file"

    @cached_property
    def local_id(self) -> str:
        """Its id within its file."""
        return self.read_id if self.kind == "given" else self.read_id.removeprefix(self.source)

    @cached_property
    def slot(self) -> tuple[str, str]:
        """The file's own name, and its id there. Rows without ids share one slot."""
        within = self.local_id.rstrip("0123456789") if self.kind == "row" else self.local_id
        return self.source.rpartition("/")[2], within

    def resembles(self, other: Version) -> bool:
        return self.text_hash == other.text_hash or are_alike(self.sketch, other.sketch)


@dataclass(frozen=True)
class Identities:
    """`doc_ids` has each incoming key, except the versions that a newer one supersedes."""

    doc_ids: Mapping[str, str]
    superseded: Sequence[Version]  # Incoming or stored.
    clashes: Sequence[Version]  # Incoming ones whose own id belongs to another text.


def identify(
    stored: Collection[Version],
    incoming: Collection[Version],
    sync: bool = False,
    unchanged: Mapping[str, int] | None = None,
    taken: Collection[str] = (),
) -> Identities:
    """Give each incoming document the id of the stored one that it is a version of, or a new id.

    Documents that need no decision may be left out: `unchanged` counts them by path, and `taken`
    has their ids. The order of the arguments makes no difference.

    >>> old = Version("books/a.txt", "books/a.txt", "books/a.txt", "/books/a.txt", text_hash=1)
    >>> new = Version("new", "library/a.txt", "library/a.txt", "/library/a.txt", text_hash=1)
    >>> identify([old], [new]).doc_ids
    {'new': 'books/a.txt'}
    """
    pairs = _Pairs(stored, incoming)
    _pair_in_place(pairs)
    _pair_moved(pairs)
    _follow_folders(pairs)
    _pair_edits(pairs, Counter(unchanged))
    documents, superseded = _keep_newest(pairs, sync)
    kept = {
        d.doc_id for d in documents if d.doc_id and (d.is_read or d.version.present or not sync)
    }
    used, clashes = kept | set(taken), []
    for document in documents:
        if not document.doc_id:
            new = document.version
            document.doc_id = _free_id(new, used)
            used.add(document.doc_id)
            clashes += [new] * (document.doc_id != new.read_id and new.kind != "row")
    doc_ids = {d.version.key: d.doc_id for d in documents if d.is_read}
    return Identities(doc_ids, superseded, clashes)


class _Pairs:
    """The stored and incoming versions that are paired so far, and those that are left."""

    def __init__(self, stored: Iterable[Version], incoming: Iterable[Version]) -> None:
        self.new = sorted(incoming, key=lambda v: (v.source, v.path, v.position, v.key))
        paths = {new.source: new.path for new in self.new}
        self.old = [
            replace(old, path=paths.get(old.source, old.path)) if old.path == old.source else old
            for old in sorted(stored, key=lambda v: (-v.modified, len(v.key), v.key))
        ]
        self.found: list[tuple[Version, Version]] = []

    def add(
        self,
        key: Callable[[Version], Hashable],
        fits: Callable[[Version, Version], bool] = lambda old, new: True,
    ) -> None:
        """Pair versions that have the same true `key`, and that fit."""
        waiting: defaultdict[Hashable, deque[Version]] = defaultdict(deque)
        for old in self.old:
            waiting[key(old) or None].append(old)
        waiting.pop(None, None)
        for new in self.new:
            queue = waiting.get(key(new), deque())
            for at in range(min(len(queue), _MOST_COMPARED)):
                if fits(queue[at], new):
                    self.found.append((queue[at], new))
                    del queue[at]
                    break
        stored, read = ({pair[side].key for pair in self.found} for side in (0, 1))
        self.old = [old for old in self.old if old.key not in stored]
        self.new = [new for new in self.new if new.key not in read]


def _pair_in_place(pairs: _Pairs) -> None:
    """The same text in the same file, and then a similar one under the same id."""
    pairs.add(lambda v: (v.path, v.local_id, v.text_hash, v.metadata_hash))
    pairs.add(lambda v: (v.path, v.slot, v.text_hash, v.metadata_hash))
    pairs.add(lambda v: (v.path, v.slot, v.text_hash))
    pairs.add(lambda v: v.kind != "row" and (v.path, v.local_id), Version.resembles)
    # The file is as it was, and another setting or version has read another text from its row.
    pairs.add(lambda v: v.kind == "row" and v.stamp and (v.path, v.local_id, v.stamp))


def _pair_moved(pairs: _Pairs) -> None:
    """The same text in another file, when it has left its own."""
    keys: list[Callable[[Version], Hashable]] = [
        lambda v: (v.slot, v.metadata_hash),
        lambda v: v.slot,
        lambda v: v.kind != "given" and (v.kind, v.metadata_hash),
        lambda v: v.kind == "file" or (v.kind == "given" and v.read_id),
    ]
    for key in keys:
        pairs.add(lambda v, key=key: not v.present and key(v) and (key(v), v.text_hash))  # type: ignore[misc]


def _follow_folders(pairs: _Pairs) -> None:
    """Where more texts have moved with a file or folder than differ in it, the rest have too."""
    votes = Counter(
        _differing_parts(old.path, new.path)
        for old, new in pairs.found
        if old.path != new.path and (old.slot == new.slot or old.kind == "given")
    )
    targets = defaultdict(list)
    for before, after in sorted(votes):
        targets[before].append(after)
    incoming = {(f"{new.path}/", new.local_id): new for new in pairs.new if new.kind != "row"}
    moves = []
    for old in (old for old in pairs.old if not old.present):
        path = f"{old.path}/"
        for before in (path[: slash.start()] for slash in re.finditer("^|(?<=/)", path)):
            for after in targets.get(before, ()):
                new = incoming.get((after + path[len(before) :], old.local_id))
                if new and not (new.kind == "given" and _dates(old) > _dates(new) > []):
                    votes[before, after] -= not old.resembles(new)
                    moves.append((old.key, new.path, (before, after)))
    paths = {key: path for key, path, folders in moves if votes[folders] > 0}
    pairs.old = [
        replace(old, path=paths[old.key]) if old.key in paths else old for old in pairs.old
    ]
    pairs.add(lambda v: v.kind != "row" and (v.path, v.local_id), Version.resembles)


def _differing_parts(before: str, after: str) -> tuple[str, str]:
    """Two paths without the folders and the name that they both end in."""
    old, new = before.split("/"), after.split("/")
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    return "/".join([*old, ""]), "/".join([*new, ""])


def _pair_edits(pairs: _Pairs, continued: Counter[str]) -> None:
    """An unrelated text under its own id in its own file, unless that file reuses its ids."""
    continued.update(new.path for _, new in pairs.found)
    holders = Counter((old.path, old.local_id) for old in pairs.old if old.kind != "row")
    rewritten: Counter[str] = Counter()
    for new in pairs.new:  # An id that has had two texts before counts twice.
        rewritten[new.path] += min(holders[new.path, new.local_id], 2)
    reusing = {
        path
        for path, count in rewritten.items()
        if count >= max(2, _REUSED_SHARE * (count + continued[path]))
    }
    pairs.add(lambda v: v.kind != "row" and v.path not in reusing and (v.path, v.local_id))


@dataclass
class _Document:
    doc_id: str  # Empty for a new one.
    version: Version
    is_read: bool


def _keep_newest(pairs: _Pairs, sync: bool) -> tuple[list[_Document], list[Version]]:
    """Every document with its newest version, and the versions that are superseded."""
    documents = [_Document(old.key, old, False) for old in reversed(pairs.old)]
    documents += [_Document(old.key, new, True) for old, new in pairs.found]
    by_id, by_text, superseded = defaultdict(list), {}, []

    def index(document: _Document) -> None:
        if document.version.kind == "given":
            by_id[document.version.read_id].append(document)
            by_text[document.version.read_id, document.version.text_hash] = document

    for document in documents:
        index(document)
    for new in sorted(pairs.new, key=lambda v: (_dates(v), v.modified)):
        others = [
            by_text.get((new.read_id, new.text_hash)),
            *by_id[new.read_id][:-_MOST_COMPARED:-1],
        ]
        same = next((d for d in others if d and _is_version_of(new, d.version)), None)
        if not same:
            documents.append(same := _Document("", new, True))
        else:
            old, is_there = same.version, same.is_read or same.version.present
            has_moved = not is_there and (sync or old.text_hash == new.text_hash)
            if not has_moved and not _is_newer(new, old):
                superseded.append(new)
                continue
            superseded += [old] * is_there
            same.version, same.is_read = new, True
        index(same)
    return documents, superseded


def _is_version_of(new: Version, old: Version) -> bool:
    """For two texts under one given id. Within one file, only a repeated row is a version."""
    if new.path == old.path:
        return (new.text_hash, new.metadata_hash) == (old.text_hash, old.metadata_hash)
    return new.kind == "given" and new.resembles(old)


def _is_newer(new: Version, old: Version) -> bool:
    """By the dates in their paths, since copying changes a file's time, or else by that time."""
    dates = _dates(new), _dates(old)
    if all(dates) and dates[0] != dates[1]:
        return dates[0] > dates[1]
    return (new.modified, new.source) > (old.modified, old.source)


def _dates(version: Version) -> list[tuple[str, str, str]]:
    return _DATE.findall(version.path)[::-1]


def _free_id(version: Version, used: Collection[str]) -> str:
    doc_id, marked = version.read_id, f"{version.read_id}~{version.text_hash & 0xFFFFFFFF:08x}"
    number = 1
    while doc_id in used:
        doc_id, number = marked + f"-{number}" * (number > 1), number + 1
    return doc_id
