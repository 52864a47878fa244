"""The corpus's files: which need reading, and what could and could not be read."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.core.digests import code_version, key_of
from toposcope.core.errors import InputError
from toposcope.corpus.catalogue import Catalogue
from toposcope.corpus.files import CorpusFile, list_files
from toposcope.corpus.formats import holds_one_document, may_be_read, split_suffix
from toposcope.corpus.own_files import OWN_FILE
from toposcope.corpus.source import BLANK
from toposcope.files.locations import Location
from toposcope.spark.arrow import empty_frame, restore_nulls, spark_schema
from toposcope.spark.parquet import load_frame, save_frame
from toposcope.stages.reading import PLACED, read_corpus
from toposcope.stages.starting import Corpus, Job
from toposcope.store.runs import Draft

DATAFRAME = "dataframe.parquet"  # The name of a corpus that was given as a DataFrame.

_EXAMPLES = 3


@dataclass(frozen=True)
class Listing:
    """The corpus's files, and for each name a stamp of all that its documents depend on."""

    files: Sequence[CorpusFile]
    stamps: Mapping[str, str]


@dataclass(frozen=True)
class Reading:
    """`rows` are the `PLACED` rows of the files that were read. The rest are sets of file names."""

    key: str
    rows: DataFrame
    unread: Collection[str]  # As they were when their documents were stored.
    failed: Collection[str]  # The files and archives' members that could not be read in full.
    unsure: Collection[str]  # The files in which a document with a given id may have failed.
    clean: Mapping[str, str]  # The stamps of those that gave nothing but documents.
    problems: Mapping[str, Any]  # For `rejects` and `skipped`: a count, a digest and examples.
    tally: Mapping[str, Any]  # The `encodings` of files, `blank_rows` and `skipped_suffixes`.


def list_corpus(job: Job, corpus: Corpus) -> Listing:
    """The files and folders that the settings name are no part of the corpus."""
    settings, gazetteer = job.settings.corpus, job.settings.gazetteer
    if isinstance(corpus, DataFrame):
        files = _save_as_files(corpus, job.draft)
    else:
        named = settings.metadata, gazetteer.corrections, *gazetteer.paths
        own = [Location.of(path) for path in named if path]
        files = [f for f in list_files(corpus, job.draft.root) if not any(_is(f, p) for p in own)]
    reader = key_of(asdict(settings) | {"metadata": _digest(settings.metadata)}, code_version())
    return Listing(files, {f.name: key_of(reader, f.location, f.size, f.stamp) for f in files})


def _is(file: CorpusFile, path: Location) -> bool:
    """Whether a file is the one at `path` or a moved copy of it, or lies in that folder."""
    if Path(file.location).name == Path(path.path).name and file.size == path.info().size:
        return _digest(file.location) == _digest(str(path))
    return file.location.startswith(f"{path}/")


def _digest(path: str) -> str:
    """Of a file that a setting names. Its reader reports it if it is missing."""
    file = Location.of(path)
    return hashlib.sha256(file.read()).hexdigest() if path and file.info().is_file else ""


def read_files(
    job: Job, listing: Listing, unread: Collection[str], catalogue: Catalogue | None
) -> Reading:
    """Read every file but the `unread` ones."""
    spark, cache, wanted = job.spark, job.draft.cache, listing.stamps.keys() - unread
    files = [file for file in listing.files if file.name in wanted]
    key = key_of(listing.stamps, unread, catalogue and sorted(catalogue.stored_ids.items()))

    def read(folder: Location) -> dict[str, Any]:
        rows = read_corpus(spark, files, job.settings.corpus, catalogue)
        facts = _survey(save_frame(rows, folder), listing.stamps)
        if not facts["documents"] and not unread:  # Raised here, so that it is never kept.
            examples = [line for kind in facts["problems"].values() for line in kind["examples"]]
            raise InputError("\n  ".join(["nothing in the corpus could be read", *examples]))
        return facts

    if files:
        result = cache.find("read", key)
        if not result or result.facts["failed"]:  # The cause may have passed.
            result = cache.save("read", key, read)
        rows, facts = load_frame(spark, result.folder, spark_schema(PLACED)), result.facts
    else:
        rows, facts = empty_frame(spark, PLACED), _facts([], {})
    flawed = set(facts["flawed"])
    clean = {name: stamp for name, stamp in listing.stamps.items() if name not in flawed}
    key = key_of(key, facts)
    failed = facts["failed"], facts["unsure"]
    return Reading(key, rows, unread, *failed, clean, facts["problems"], facts["tally"])


def _save_as_files(frame: DataFrame, draft: Draft) -> list[CorpusFile]:
    """A user's DataFrame as Parquet files, which are then read like any others."""
    missing = {"doc_id", "text"} - {name.strip().lower() for name in frame.columns}
    if missing:
        raise InputError(
            f"the DataFrame has no column {' or '.join(sorted(missing))}, "
            f"only: {', '.join(frame.columns)}"
        )
    frame = restore_nulls(frame)
    saved = draft.cache.save("input", draft.run_id, lambda to: frame.write.parquet(to.uri))
    parts = [file for file in list_files([str(saved.folder)]) if file.name.endswith(".parquet")]
    return [replace(file, name=DATAFRAME, stamp=draft.run_id) for file in parts]


def _survey(rows: DataFrame, names: Collection[str]) -> dict[str, Any]:
    is_problem = f.col("reason").isNotNull()
    groups = rows.groupBy(
        f.when(is_problem, f.regexp_replace("source", r"#\d+$", "")).alias("file"),
        f.when(~is_problem, "documents")
        .when(f.col("skipped"), "skipped")
        .otherwise("rejects")
        .alias("kind"),
        "tally",
    )
    found = groups.agg(
        f.count("*").alias("number"),
        f.max(f.col("doc_id").isNull() & (f.col("reason") != OWN_FILE)).alias("nameless"),
        f.min(f.when(is_problem, f.concat_ws(": ", "source", "reason"))).alias("example"),
        f.sum(f.when(is_problem, f.hash("source", "reason"))).alias("digest"),
    )
    return _facts(found.collect(), names)


def _facts(groups: Sequence[Any], names: Collection[str]) -> dict[str, Any]:
    def of(kind: str) -> list[Any]:
        return [group for group in groups if group.kind == kind]

    def files(problems: Sequence[Any]) -> list[str]:
        return sorted({n for group in problems for n in _prefixes(group.file) if n in names})

    tally = Counter[str]()
    for group in groups:
        tally.update({key: n * group.number for key, n in json.loads(group.tally or "{}").items()})
    problems = of("rejects") + of("skipped")
    failed = [group for group in problems if group.nameless and may_be_read(group.file)]
    skipped = sorted({group.file for group in of("skipped")})
    # A member that is one text has no given ids.
    unsure = [g for g in failed if "#" in g.file or not holds_one_document(g.file)]
    return {
        "documents": sum(group.number for group in of("documents")),
        "tally": {
            "blank_rows": tally.pop(BLANK, 0),
            "encodings": dict(sorted(tally.items())),
            "skipped_suffixes": dict(Counter(map(_kind, skipped)).most_common()),
        },
        "flawed": files(problems),
        "failed": sorted({group.file for group in failed}),
        "unsure": files(unsure),
        "problems": {
            kind: {
                "count": sum(group.number for group in of(kind)),
                "digest": sum(group.digest for group in of(kind)),
                "examples": sorted(group.example for group in of(kind))[:_EXAMPLES],
            }
            for kind in ("rejects", "skipped")
        },
    }


def _kind(name: str) -> str:
    return split_suffix(name)[1] or "with no suffix"


def _prefixes(source: str) -> Iterator[str]:
    """The files that a reject's source may lie in: `a.zip/b.txt` lies in `a.zip`."""
    return (source[: joint.start()] for joint in re.finditer(r"[/#!:]|\Z", source))
