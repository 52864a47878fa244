"""Tonight's corpus: which files need reading, and what could and could not be read."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as f

from toposcope.core.errors import InputError
from toposcope.corpus.documents import READ
from toposcope.corpus.files import CorpusFile, list_files
from toposcope.corpus.settings import CorpusSettings
from toposcope.files.locations import Location
from toposcope.spark.arrow import empty_frame, spark_schema
from toposcope.spark.parquet import load_frame, save_frame
from toposcope.stages.reading import read_corpus
from toposcope.store.runs import Draft
from toposcope.store.stages import key_of
from toposcope.store.versions import code_version, file_version

Corpus = Sequence[str | Path] | DataFrame

_EXAMPLES = 3


@dataclass(frozen=True)
class Listing:
    """The corpus's files, and for each name a stamp of all that its documents depend on."""

    files: Sequence[CorpusFile]
    stamps: Mapping[str, str]


@dataclass(frozen=True)
class Intake:
    """`rows` are the `READ` rows of the files that were read. The rest are sets of file names."""

    key: str
    rows: DataFrame
    unread: Collection[str]  # As they were when their documents were stored.
    failed: Collection[str]  # They may hold documents that could not be read.
    clean: Mapping[str, str]  # The stamps of those that gave nothing but documents.
    documents: int
    text_bytes: int
    problems: Mapping[str, Any]  # For `rejects` and `skipped`: a count, a digest and examples.


def list_corpus(corpus: Corpus, draft: Draft, settings: CorpusSettings) -> Listing:
    if isinstance(corpus, DataFrame):
        files = _spill(corpus, draft)
    else:
        files = list_files(corpus, draft.root)
    reader = key_of(asdict(settings), file_version(settings.metadata), code_version())
    stamps: dict[str, str] = {}
    for file in files:  # Two arguments can give the same name.
        stamps[file.name] = key_of(stamps.get(file.name, reader), file.size, file.stamp)
    return Listing(files, stamps)


def take_in(
    spark: SparkSession,
    draft: Draft,
    listing: Listing,
    unread: Collection[str],
    settings: CorpusSettings,
) -> Intake:
    """Read every file but the `unread` ones."""
    files = [file for file in listing.files if file.name not in unread]
    key = key_of(listing.stamps, sorted(unread))

    def read(folder: Location) -> dict[str, Any]:
        facts = _survey(save_frame(read_corpus(spark, files, settings), folder), listing.stamps)
        if not facts["documents"] and not unread:  # Raised here, so that it is never kept.
            examples = [line for kind in facts["problems"].values() for line in kind["examples"]]
            raise InputError("\n  ".join(["nothing in the corpus could be read", *examples]))
        return facts

    if files:
        result = draft.stages.find("read", key)
        if not result or result.facts["failed"]:  # The cause may have passed.
            result = draft.stages.save("read", key, read)
        rows, facts = load_frame(spark, result.folder, spark_schema(READ)), result.facts
    else:
        rows, facts = empty_frame(spark, READ), _facts([], {})
    flawed = set(facts["flawed"])
    clean = {name: stamp for name, stamp in listing.stamps.items() if name not in flawed}
    sizes = facts["documents"], facts["text_bytes"]
    key = key_of(key, facts)
    return Intake(key, rows, unread, facts["failed"], clean, *sizes, facts["problems"])


def _spill(frame: DataFrame, draft: Draft) -> list[CorpusFile]:
    """A user's DataFrame as Parquet files, which are then read like any others."""
    missing = {"doc_id", "text"} - {name.strip().lower() for name in frame.columns}
    if missing:
        raise InputError(
            f"the DataFrame has no column {' or '.join(sorted(missing))}, "
            f"only: {', '.join(frame.columns)}"
        )
    spilt = draft.stages.save("input", draft.run_id, lambda to: frame.write.parquet(to.uri))
    parts = [file for file in list_files([str(spilt.folder)]) if file.name.endswith(".parquet")]
    return [replace(file, name="dataframe.parquet", stamp=draft.run_id) for file in parts]


def _survey(rows: DataFrame, names: Collection[str]) -> dict[str, Any]:
    is_problem = f.col("reason").isNotNull()
    groups = rows.groupBy(
        f.when(is_problem, f.regexp_replace("source", r"#\d+$", "")).alias("file"),
        f.when(~is_problem, "documents")
        .when(f.col("skipped"), "skipped")
        .otherwise("rejects")
        .alias("kind"),
    )
    found = groups.agg(
        f.count("*").alias("number"),
        f.sum(f.octet_length("text")).alias("bytes"),
        f.max(f.col("doc_id").isNull()).alias("nameless"),
        f.min(f.when(is_problem, f.concat_ws(": ", "source", "reason"))).alias("example"),
        f.sum(f.when(is_problem, f.hash("source", "reason"))).alias("digest"),
    )
    return _facts(found.collect(), names)


def _facts(groups: Sequence[Any], names: Collection[str]) -> dict[str, Any]:
    def of(kind: str) -> list[Any]:
        return [group for group in groups if group.kind == kind]

    def files(problems: Sequence[Any]) -> list[str]:
        return sorted({n for group in problems for n in _prefixes(group.file) if n in names})

    problems = of("rejects") + of("skipped")
    return {
        "documents": sum(group.number for group in of("documents")),
        "text_bytes": sum(group.bytes for group in of("documents")),
        "flawed": files(problems),
        "failed": files([group for group in problems if group.nameless]),
        "problems": {
            kind: {
                "count": sum(group.number for group in of(kind)),
                "digest": sum(group.digest for group in of(kind)),
                "examples": sorted(group.example for group in of(kind))[:_EXAMPLES],
            }
            for kind in ("rejects", "skipped")
        },
    }


def _prefixes(source: str) -> Iterator[str]:
    """The files that a reject's source may lie in: `a.zip/b.txt` lies in `a.zip`."""
    return (source[: joint.start()] for joint in re.finditer(r"[/#!:]|\Z", source))
