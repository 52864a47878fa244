"""The growing collection: every document so far with its toponyms, and how a night changes it."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from toposcope.core.errors import ToposcopeError
from toposcope.corpus.documents import DOCUMENT
from toposcope.corpus.settings import CorpusSettings
from toposcope.files.locations import Location
from toposcope.spark.arrow import spark_schema
from toposcope.spark.parquet import load_frame, save_frame
from toposcope.stages.reading import documents_of
from toposcope.store.carrying import carry_files, parquet_files
from toposcope.store.comparison import INCOMING, STAYING, Comparison, compare, with_digest
from toposcope.store.intake import Intake, Listing, take_in
from toposcope.store.runs import Draft
from toposcope.store.settings import StoreSettings
from toposcope.store.stages import Result
from toposcope.tagging.toponyms import TAGGED

# `absent` is true once a document's file has been read, or has gone, without it.
STORED = pa.schema([*TAGGED, ("digest", pa.string()), ("absent", pa.bool_())])

_TAGS = [name for name in TAGGED.names if name not in DOCUMENT.names]

Tagger = Callable[[DataFrame], DataFrame]


@dataclass(frozen=True)
class Collection:
    """Its folder has the `STORED` rows, and the stamps of the files that they stand for."""

    result: Result
    rows: DataFrame

    @classmethod
    def load(cls, spark: SparkSession, result: Result) -> Collection:
        return cls(result, load_frame(spark, result.folder / "rows", spark_schema(STORED)))

    @property
    def tagged(self) -> DataFrame:
        return self.rows.select(*TAGGED.names)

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
        """The `languages` and `text_bytes` of each file, where they are recorded."""
        return self.result.facts.get("files", {})

    def among_newest(self, ids: DataFrame | None) -> DataFrame:
        """Some of the documents that the last night added or changed. Only its files are read."""
        folder, files = self.result.folder / "rows", self.result.facts["newest"] if ids else []
        rows = load_frame(self.rows.sparkSession, folder, self.rows.schema, files)
        return (rows.join(ids, "doc_id", "left_semi") if ids else rows).select(*TAGGED.names)

    def stamps(self) -> dict[str, str]:
        return (self.result.folder / "stamps.json").read_json()


def stored_collection(spark: SparkSession, draft: Draft) -> Collection | None:
    if not draft.previous:
        return None
    name = draft.state.get("results", {}).get("tag")
    if not name or not (result := draft.stages.named(name)):
        raise ToposcopeError(
            f"the documents that {draft.root} keeps in _toposcope/ are missing. "
            "Restore that folder, or start a collection in a new one"
        )
    return Collection.load(spark, result)


def read_changes(
    spark: SparkSession,
    draft: Draft,
    listing: Listing,
    stored: Collection | None,
    settings: tuple[CorpusSettings, StoreSettings],
) -> tuple[Intake, Comparison]:
    """Read the files that may have changed, and compare their documents with the stored ones."""
    reading, store = settings
    # A table of metadata is checked against the whole corpus.
    known = stored.stamps() if stored and not (store.fresh or reading.metadata) else {}
    unread = {name for name, stamp in listing.stamps.items() if known.get(name) == stamp}
    while True:
        intake = take_in(spark, draft, listing, unread, reading)
        if not stored:
            return intake, Comparison(None, Counter(added=intake.documents))
        comparison = compare(stored.rows, intake, store.sync)
        assert comparison.fates
        draft.closing.callback(comparison.fates.unpersist)
        if not comparison.rivals:
            return intake, comparison
        unread = unread.difference(comparison.rivals)  # The reader decides which one has the id.


def write_collection(
    folder: Location,
    stored: Collection | None,
    changes: tuple[Intake, Comparison] | None,
    tag: Tagger,
    retag: bool,
) -> dict[str, Any]:
    """Write tonight's collection. Only texts that are new are tagged, unless `retag` is set."""
    rows = folder / "rows"
    parts = _parts(stored, changes, None if retag else rows)
    carried = {name: stored.files[name] for name in parquet_files(rows) if stored}
    if retag:
        everything = reduce(
            DataFrame.unionByName, (p.select(*DOCUMENT.names, "absent") for p in parts)
        )
        tagged = [
            _tag(everything.where(f.col("absent") == is_so), tag, is_so) for is_so in (False, True)
        ]
    else:
        tagged = [part if _TAGS[0] in part.columns else _tag(part, tag, False) for part in parts]
    written = reduce(DataFrame.unionByName, (with_digest(part) for part in tagged))
    written = save_frame(written.select(*STORED.names), rows)
    stamps = changes[0].clean if changes else stored and stored.stamps()
    (folder / "stamps.json").write(json.dumps(stamps).encode())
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
    stored: Collection | None, changes: tuple[Intake, Comparison] | None, target: Location | None
) -> list[DataFrame]:
    """The documents to write, each with `absent`, and with its tags where they are known.

    The stored files that tonight leaves as they are go straight to `target`, if there is one.
    """
    if not changes:
        assert stored
        return [stored.rows.drop("digest")]
    intake, comparison = changes
    read = documents_of(intake.rows).withColumn("absent", f.lit(False))
    if not stored:
        return [read]
    kept, fate = stored.rows, f.col("fate")
    touched = comparison.rows("touched").withColumnRenamed("absent", "absent_tonight")
    if target and stored.files:
        folders, ids = (stored.result.folder / "rows", target), comparison.touched and touched
        kept = carry_files(kept.sparkSession, folders, [*stored.files], kept.schema, ids or None)
    kept = kept.join(touched, "doc_id", "left").where(fate.isNull() | fate.isin(*STAYING))
    parts = [kept.select(*TAGGED.names, f.coalesce("absent_tonight", "absent").alias("absent"))]
    if sum(comparison.counts[name] for name in INCOMING) > comparison.known:
        unknown = comparison.rows(fate.isin(*INCOMING) & ~f.col("known"))
        parts.append(read.join(unknown, "doc_id", "left_semi"))
    if comparison.known:
        again = read.join(comparison.rows("known"), "doc_id", "left_semi")
        prints = comparison.small(again.select("fingerprint"))
        tags = stored.rows.join(prints, "fingerprint", "left_semi")
        tags = tags.select("fingerprint", *_TAGS).dropDuplicates(["fingerprint"])
        parts.append(again.join(tags, "fingerprint", "inner"))
    return parts


def _tag(documents: DataFrame, tag: Tagger, absent: bool) -> DataFrame:
    """A tagger passes on no column of ours, so absent documents go through it apart."""
    return tag(documents.select(*DOCUMENT.names)).withColumn("absent", f.lit(absent))
