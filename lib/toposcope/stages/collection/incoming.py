"""The reading stage of a collection: what the corpus brings, set against what is stored."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pyspark.sql import DataFrame

from toposcope.core.digests import key_of
from toposcope.core.errors import InputError
from toposcope.corpus.catalogue import Catalogue
from toposcope.gazetteer.sources import Gazetteers
from toposcope.stages.collection.documents import Collection
from toposcope.stages.collection.files import Reading, list_corpus, read_files
from toposcope.stages.collection.index import Index, write_index
from toposcope.stages.collection.unmatched import scope_corrections, unused_metadata
from toposcope.stages.reading import open_catalogue
from toposcope.stages.starting import Corpus, Job
from toposcope.store.plan import Changes


@dataclass(frozen=True)
class Incoming:
    """`index` is that of the collection with the `changes` made."""

    reading: Reading | None  # None for a run without a corpus.
    index: Index
    changes: Changes
    problems: Mapping[str, Any]
    gazetteers: Gazetteers  # Their corrections name each document by its full id.
    notes: Sequence[str]


def read_incoming(job: Job, corpus: Corpus, stored: Collection | None) -> Incoming:
    """Read the files that may have changed, and match their documents to the stored ones."""
    if isinstance(corpus, DataFrame) or corpus:
        reading, index, notes = _read_and_match(job, corpus, stored)
        changes, problems = index.changes, reading.problems
    elif stored and job.draft.previous:
        reading, index, notes = None, stored.index, []
        changes = Changes(Counter(unchanged=stored.size))
        problems = job.draft.previous.manifest["problems"]
    else:
        raise InputError(f"{job.draft.root} has no documents to refit; name a CORPUS")
    corrections, unmatched = scope_corrections(job.gazetteers.corrections, index.entries)
    gazetteers = replace(job.gazetteers, corrections=corrections)
    return Incoming(reading, index, changes, problems, gazetteers, notes + unmatched)


def _read_and_match(
    job: Job, corpus: Corpus, stored: Collection | None
) -> tuple[Reading, Index, list[str]]:
    listing, store = list_corpus(job, corpus), job.settings.store
    known = stored.index.stamps() if stored and not store.fresh else {}
    unread = sorted(name for name, stamp in listing.stamps.items() if known.get(name) == stamp)
    before = (stored.index, stored.tagged) if stored else None

    def read(catalogue: Catalogue | None) -> tuple[Reading, Index]:
        reading = read_files(job, listing, unread, catalogue)
        key = key_of(stored and stored.index.result.name, reading.key, store.sync)
        write = partial(write_index, stored=before, reading=reading, sync=store.sync)
        return reading, Index.load(job.spark, job.draft.cache.save("index", key, write))

    if not job.settings.corpus.metadata:
        reading, index = read(None)
        return reading, index, index.notes
    stored_ids = stored.index.entries.select("doc_id").toArrow()[0].to_pylist() if stored else []
    catalogue = open_catalogue(listing.files, job.settings.corpus, stored_ids)
    reading, index = read(catalogue)
    # The table may know a document that has moved by its stored id, which is only known now.
    moved = index.other_ids()
    if any(catalogue.key_of(new) != catalogue.key_of(old) for (_, new), old in moved.items()):
        reading, index = read(replace(catalogue, stored_ids=moved))
    return reading, index, index.notes + unused_metadata(catalogue.rows, index.entries)
