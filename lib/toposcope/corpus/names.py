"""The names by which users call a document, in a table of metadata or of corrections."""

import unicodedata
from collections.abc import Collection, Iterator, Mapping

from rapidfuzz import fuzz, process

from toposcope.corpus.formats import holds_rows, split_suffix

_EXAMPLES = 3


def normal_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")


def short_names(path: str) -> Iterator[str]:
    """Each end of a path, with and without its suffix, the most exact first.

    >>> list(short_names("books/tour.txt"))
    ['books/tour.txt', 'tour.txt', 'books/tour', 'tour']
    """
    path = normal_name(path)
    stem = split_suffix(path)[0]
    # The name 7 means the row with that id, and not every row of 7.csv.
    forms = [path] if holds_rows(path) else [path, stem, split_suffix(stem)[0]]
    for form in dict.fromkeys(forms):
        parts = form.split("/")
        yield from ("/".join(parts[at:]) for at in range(len(parts)))


def unmatched_note(what: str, unmatched: Mapping[str, Collection[str]]) -> list[str]:
    """A note on the names that match nothing. Each comes with those that it may have meant."""
    examples = []
    for name in list(unmatched)[:_EXAMPLES]:
        nearest = process.extractOne(name, sorted(unmatched[name]), scorer=fuzz.ratio)
        examples.append(f"{name!r} (nearest: {nearest[0]!r})" if nearest else repr(name))
    more = ", ..." * (len(unmatched) > _EXAMPLES)
    return [f"{what}: {len(unmatched):,}, {', '.join(examples)}{more}"] if unmatched else []
