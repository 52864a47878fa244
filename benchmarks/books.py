"""The real text that the benchmarks run on."""

import os
from collections.abc import Iterable
from pathlib import Path

import pyarrow as pa

from toposcope.corpus.documents import DOCUMENT, Document, read_batch
from toposcope.corpus.files import list_files
from toposcope.corpus.formats import read_stream
from toposcope.corpus.settings import CorpusSettings
from toposcope.resolver.shards import Shard, build_shard
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch

DATA = Path(os.environ.get("TOPOSCOPE_DATA", Path(__file__).parents[2] / "shared" / "data"))
BOOKS = DATA / "books" / "en"


def read_documents(*corpus: Path) -> list[Document]:
    files = list_files([str(path) for path in corpus])
    items = (item for file in files for item in read_stream(file.open, file.name, CorpusSettings()))
    return [item for item in items if isinstance(item, Document)]


def untagged_shard(documents: Iterable[Document]) -> Shard:
    """The documents' passages and words, for comparisons with plain LDA."""
    batch = read_batch(("", Document(d.doc_id, d.text, lang="en")) for d in documents)
    tagged = tag_batch(batch.select(DOCUMENT.names), TaggingSettings("given"))
    return build_shard(0, pa.table(tagged), 250)
