"""What tonight's corpus does to each stored document."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from toposcope.corpus.documents import DOCUMENT
from toposcope.stages.reading import documents_of
from toposcope.store.intake import Intake

# A document that was read tonight is `added`, `changed`, `moved` to another file, or `unchanged`.
# One that was not is `unreadable` if its file or row failed, and otherwise `absent` or `removed`.
INCOMING = ("added", "changed", "moved")
STAYING = ("unchanged", "absent", "unreadable")

_BROADCAST_IDS = 500_000


@dataclass(frozen=True)
class Comparison:
    """`fates` has `doc_id`, `fate`, `absent` (after tonight), `touched`: whether its stored row
    must change, and `known`: whether the same text is tagged already. It is cached, and it is None
    on the first night.
    """

    fates: DataFrame | None
    counts: Counter[str]
    known: int = 0
    rivals: Collection[str] = ()  # Unread files with an id that another file has tonight.
    touched: int = 0

    def rows(self, condition: Column | str) -> DataFrame:
        """Some of the documents that are not plainly unchanged, as the small side of a join."""
        assert self.fates
        return self.small(self.fates.where(condition))

    def small(self, rows: DataFrame) -> DataFrame:
        """With few changes, a join to their `rows` leaves the stored text unshuffled."""
        is_few = self.touched + self.counts["added"] <= _BROADCAST_IDS
        return f.broadcast(rows) if is_few else rows

    def ids(self, *fates: str) -> DataFrame | None:
        """The `doc_id` of the documents with these fates, or None if there are none."""
        if not any(self.counts[fate] for fate in fates):
            return None
        return self.rows(f.col("fate").isin(*fates)).select("doc_id")


def compare(stored: DataFrame, intake: Intake, sync: bool) -> Comparison:
    """Compare ids and digests. No text is read."""
    new = with_digest(documents_of(intake.rows)).select("doc_id", "source", "digest", "fingerprint")
    texts = stored.select("fingerprint", f.lit(True).alias("known")).distinct()
    refused = intake.rows.where(f.col("reason").isNotNull() & f.col("doc_id").isNotNull())
    old = stored.select("doc_id", "source", "absent", f.col("digest").alias("old_digest"))
    old = old.join(f.broadcast(_files(stored, intake)), "source", "left")
    both = (
        old.withColumnRenamed("source", "old_source")
        .join(refused.select("doc_id", f.lit(True).alias("refused")).distinct(), "doc_id", "left")
        .join(new.join(texts, "fingerprint", "left"), "doc_id", "full")
    )
    was_read, is_standing = f.col("digest").isNotNull(), f.col("unread") & ~f.col("absent")
    fate = (
        f.when(f.col("old_digest").isNull(), "added")
        .when(was_read & (f.col("digest") != f.col("old_digest")), "changed")
        .when(was_read & (f.col("source") != f.col("old_source")), "moved")
        .when(was_read | is_standing, "unchanged")
        .when(f.col("refused") | ~f.col("unread"), "unreadable")
        .otherwise("removed" if sync else "absent")
    )
    is_absent = (fate == "absent") | ((fate == "unreadable") & f.col("absent"))
    is_touched = fate.isin("changed", "moved", "removed") | (is_absent != f.col("absent"))
    fates = both.select(
        "doc_id",
        fate.alias("fate"),
        is_absent.alias("absent"),
        is_touched.eqNullSafe(True).alias("touched"),
        (fate.isin(*INCOMING) & f.col("known").isNotNull()).alias("known"),
        f.when((was_read | f.col("refused")) & is_standing, f.col("old_source")).alias("rival"),
    ).persist()
    counts: Counter[str] = Counter()
    groups = fates.groupBy("fate", "known", "touched", "rival").count().collect()
    for group in groups:
        counts[group.fate] += group["count"]
    known, touched = (sum(g["count"] for g in groups if g[flag]) for flag in ("known", "touched"))
    return Comparison(fates, counts, known, {g.rival for g in groups if g.rival}, touched)


def with_digest(documents: DataFrame) -> DataFrame:
    """Add a digest of all that the tables show of a document. `fingerprint` covers its text."""
    shown = [name for name in DOCUMENT.names if name not in ("source", "text")]
    return documents.withColumn("digest", f.md5(f.to_json(f.struct(*shown))))


def _files(like: DataFrame, intake: Intake) -> DataFrame:
    """`unread` is true for a file that is as it was, and false for one that failed."""
    names = [*intake.unread, *intake.failed]
    unread = [True] * len(intake.unread) + [False] * len(intake.failed)
    columns = {"source": pa.array(names, pa.string()), "unread": pa.array(unread, pa.bool_())}
    return like.sparkSession.createDataFrame(pa.table(columns))
