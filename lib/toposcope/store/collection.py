"""The growing collection: every document so far with its toponyms, and how a night changes it."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from toposcope.core.errors import ToposcopeError
from toposcope.corpus.catalogue import Catalogue
from toposcope.corpus.documents import DOCUMENT
from toposcope.corpus.settings import CorpusSettings
from toposcope.files.locations import Location
from toposcope.spark.arrow import spark_schema
from toposcope.spark.parquet import load_frame, save_frame
from toposcope.stages.reading import open_catalogue
from toposcope.store.carrying import carry_files, parquet_files
from toposcope.store.comparison import Index, write_first_index, write_index
from toposcope.store.intake import Intake, Listing, take_in
from toposcope.store.runs import Draft
from toposcope.store.settings import StoreSettings
from toposcope.store.stages import Result, key_of
from toposcope.tagging.toponyms import TAGGED

_TAGS = [name for name in TAGGED.names if name not in DOCUMENT.names]

Tagger = Callable[[DataFrame], DataFrame]


@dataclass(frozen=True)
class Collection:
    """The `TAGGED` documents, and their index."""

    result: Result
    tagged: DataFrame
    index: Index

    @classmethod
    def load(cls, spark: SparkSession, result: Result, index: Index) -> Collection:
        return cls(result, load_frame(spark, result.folder / "rows", spark_schema(TAGGED)), index)

    @property
    def languages(self) -> Mapping[str, int]:
        """How many documents were tagged in each language."""
        return self.result.facts["languages"]

    @property
    def size(self) -> int:
        return sum(self.languages.values())

    @property
    def text_bytes(self) -> int:
        return self.result.facts["text_bytes"]

    @property
    def files(self) -> Mapping[str, Any]:
        """The `languages` and `text_bytes` of each file."""
        return self.result.facts["files"]

    def among_newest(self, ids: DataFrame | None) -> DataFrame:
        """Some of the documents that the last night added or changed. Only its files are read."""
        folder, files = self.result.folder / "rows", self.result.facts["newest"] if ids else []
        rows = load_frame(self.tagged.sparkSession, folder, self.tagged.schema, files)
        return rows.join(ids, "doc_id", "left_semi") if ids else rows


def stored_collection(spark: SparkSession, draft: Draft) -> Collection | None:
    if not draft.previous:
        return None
    names = draft.state.get("results", {})
    result, index = (draft.stages.named(names.get(stage, stage)) for stage in ("tag", "index"))
    if not result or ("index" in names and not index):
        raise ToposcopeError(
            f"the documents that {draft.root} keeps in _toposcope/ are missing. "
            "Restore that folder, or start a collection in a new one"
        )
    write = partial(write_first_index, spark=spark, rows=result.folder / "rows")
    index = index or draft.stages.save("upgrade", key_of(result.name), write)
    return Collection.load(spark, result, Index.load(spark, index))


def read_changes(
    spark: SparkSession,
    draft: Draft,
    listing: Listing,
    stored: Collection | None,
    settings: tuple[CorpusSettings, StoreSettings],
) -> tuple[Intake, Index]:
    """Read the files that may have changed, and compare their documents with the stored ones."""
    reading, store = settings
    known = stored.index.stamps() if stored and not store.fresh else {}
    unread = sorted(name for name, stamp in listing.stamps.items() if known.get(name) == stamp)
    before = (stored.index, stored.tagged) if stored else None

    def read(catalogue: Catalogue | None) -> tuple[Intake, Index]:
        intake = take_in(spark, draft, listing, unread, reading, catalogue)
        key = key_of(stored and stored.index.result.name, intake.key, store.sync)
        write = partial(write_index, stored=before, intake=intake, sync=store.sync)
        return intake, Index.load(spark, draft.stages.save("index", key, write))

    if not reading.metadata:
        return read(None)
    stored_ids = stored.index.entries.select("doc_id").toArrow()[0].to_pylist() if stored else []
    catalogue = open_catalogue(listing.files, reading, stored_ids)
    intake, index = read(catalogue)
    # The table may know a document that has moved by its stored id, which is only known now.
    moved = index.rows.where(f.col("key").isNotNull() & (f.col("doc_id") != f.col("read_id")))
    rows = moved.select("source", "read_id", "doc_id").collect()
    ids = {(row.source, row.read_id): row.doc_id for row in rows}
    return read(replace(catalogue, stored_ids=ids)) if ids else (intake, index)


def write_collection(
    folder: Location,
    stored: Collection | None,
    changes: tuple[Intake, Index] | None,
    tag: Tagger,
    retag: bool,
) -> dict[str, Any]:
    """Write tonight's collection. Only texts that are new are tagged, unless `retag` is set."""
    rows = folder / "rows"
    parts = _parts(stored, changes, None if retag else rows)
    carried = {name: stored.files[name] for name in parquet_files(rows) if stored}
    if retag:
        parts = [reduce(DataFrame.unionByName, (part.select(*DOCUMENT.names) for part in parts))]
    tagged = [part if _TAGS[0] in part.columns else tag(part) for part in parts]
    written = save_frame(reduce(DataFrame.unionByName, tagged).select(*TAGGED.names), rows)
    newest = [name for name in parquet_files(rows) if name not in carried]
    files = carried | _survey(load_frame(written.sparkSession, rows, written.schema, newest))
    languages = sum((Counter(file["languages"]) for file in files.values()), Counter[str]())
    return {
        "languages": dict(sorted(languages.items())),
        "text_bytes": sum(file["text_bytes"] for file in files.values()),
        "files": files,
        "newest": newest,
    }


def _survey(rows: DataFrame) -> dict[str, Any]:
    """What each file holds."""
    groups = rows.groupBy("_metadata.file_name", "language")
    sizes = groups.agg(f.count("*"), f.sum(f.octet_length("text"))).collect()
    files: dict[str, Any] = {}
    for name, language, count, size in sizes:
        file = files.setdefault(name, {"languages": {}, "text_bytes": 0})
        file["languages"][language] = count
        file["text_bytes"] += size
    return files


def _parts(
    stored: Collection | None, changes: tuple[Intake, Index] | None, target: Location | None
) -> list[DataFrame]:
    """The documents to write, with their tags where they are known.

    The stored files that tonight leaves as they are go straight to `target`, if there is one.
    """
    if not changes:
        assert stored
        return [stored.tagged]
    intake, index = changes
    read = index.documents(intake)
    if not stored:
        return [read]
    kept, gone = stored.tagged, index.ids("changed", "removed")
    if target:
        folders = stored.result.folder / "rows", target
        kept = carry_files(kept.sparkSession, folders, [*stored.files], kept.schema, gone)
    parts = [kept.join(gone, "doc_id", "left_anti") if gone else kept]
    incoming = index.rows.where(f.col("change").isin("added", "changed"))
    if index.counts["added"] + index.counts["changed"] > index.known:
        parts.append(read.join(index.small(incoming.where(~f.col("known"))), "doc_id", "left_semi"))
    if index.known:
        known = index.small(incoming.where("known"))
        tags = stored.tagged.join(known, "fingerprint", "left_semi")
        tags = tags.select("fingerprint", *_TAGS).dropDuplicates(["fingerprint"])
        parts.append(read.join(known, "doc_id", "left_semi").join(tags, "fingerprint", "inner"))
    return parts
