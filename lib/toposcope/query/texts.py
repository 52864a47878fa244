"""Documents' texts, a few at a time. DuckDB would hold thousands of books at once."""

from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from toposcope.store.reading import Run


class Text(NamedTuple):
    doc_id: str
    title: str | None
    text: str


def read_texts(run: Run, doc_ids: AbstractSet[str] | None, pattern: str = "") -> Iterator[Text]:
    """The documents with those ids, or all, that have a match of an RE2 `pattern`, in any order."""
    import pyarrow.compute as pc

    for rows in run.batches("documents", list(Text._fields), doc_ids):
        fits = pc.match_substring_regex(rows["text"], pattern).to_pylist()
        for at, doc_id in enumerate(rows["doc_id"].to_pylist()):
            if fits[at] and (doc_ids is None or doc_id in doc_ids):
                yield Text(doc_id, rows["title"][at].as_py(), rows["text"][at].as_py())
