"""The names that are most worth a scholar's time, ranked by the damage that they may do."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from toposcope.schema.geography import DOUBTFUL_NAMES
from toposcope.spark.arrow import map_batches

_MOST_NAMES = 100_000
_USUAL_DOUBT = 0.05  # Even England has this much, and a thousand times that is no reason to look.
_GUESS_HARM, _MISSING_HARM = 0.5, 0.3  # Beside a wrong place, which is counted and drawn as sure.
_UNIT = 1_000_000  # Whole numbers add up the same in any order, so ranks do not depend on cores.
_CONTEXT_CHARACTERS = 60
_CONTEXT = pa.schema([("row", pa.int64()), ("context", pa.string())])


def doubtful_names(mentions: DataFrame, documents: DataFrame) -> pa.Table:
    """The rows of `doubtful_names`."""
    names = _ranked(mentions).toArrow().sort_by([("damage", "descending"), ("key", "ascending")])
    wanted = defaultdict(list)
    for row, (doc_id, *span) in enumerate(
        zip(
            *(names[name].to_pylist() for name in ("doc_id", "start_char", "end_char")), strict=True
        )
    ):
        wanted[doc_id].append((row, *span))
    texts = documents.select("doc_id", "text")
    lines = map_batches(texts, partial(_contexts, wanted=dict(wanted)), _CONTEXT).toArrow()
    columns = dict(zip(names.column_names, names.columns, strict=True))
    ranks = pa.arange(1, len(names) + 1)
    return DOUBTFUL_NAMES.of(columns | {"rank": ranks, "context": lines.sort_by("row")["context"]})


def _damage() -> Column:
    """A mention's chance of being wrong, times the harm of that."""
    doubt, how = 1 - f.col("confidence"), f.col("resolved_to")
    harm = f.when(how == "place", doubt - _USUAL_DOUBT).otherwise(
        f.when(how == "region", _MISSING_HARM / 2 + _GUESS_HARM * doubt).otherwise(_MISSING_HARM)
    )
    return f.round(harm * _UNIT).cast("long")


def _ranked(mentions: DataFrame) -> DataFrame:
    written = f.trim(f.regexp_replace("text", r"[\s_]+", " "))
    doubtful = mentions.withColumns({"damage": _damage(), "written": written}).where(
        ~f.col("demonym") & ~f.col("listed") & (f.col("damage") > 0)
    )
    answer = f.struct("resolved_to", "place_id", f.col("name").alias("place"), "lat", "lon")
    worst = f.struct("damage", -f.col("start_char"), "start_char", "end_char")
    in_documents = doubtful.groupBy(f.lower("written").alias("key"), "doc_id").agg(
        f.mode("written", deterministic=True).alias("name"),
        f.mode(answer, deterministic=True).alias("answer"),
        f.max(worst).alias("worst"),
        f.count("*").alias("mentions"),
        f.sum(f.round(f.col("confidence") * _UNIT).cast("long")).alias("confidence"),
        f.sum("damage").alias("damage"),
    )
    names = in_documents.groupBy("key").agg(
        f.max(f.struct("damage", "doc_id", "name", "answer", "worst")).alias("shown"),
        f.sum("mentions").alias("mentions"),
        f.count("*").alias("documents"),
        (f.sum("confidence") / f.sum("mentions") / _UNIT).alias("confidence"),
        (f.sum("damage") / _UNIT).alias("damage"),
    )
    shown = "doc_id", "name", "answer.*", "worst.start_char", "worst.end_char"
    names = names.orderBy(f.desc("damage"), "key").limit(_MOST_NAMES)
    return names.select("*", *(f"shown.{name}" for name in shown)).drop("shown")


def _contexts(
    documents: pa.RecordBatch, wanted: Mapping[str, list[tuple[int, ...]]]
) -> Iterator[pa.Table]:
    lines = []
    for at, doc_id in enumerate(documents["doc_id"].to_pylist()):
        text = documents["text"][at].as_py() if doc_id in wanted else ""
        lines += [
            {"row": row, "context": _line(text, *span)} for row, *span in wanted.get(doc_id, ())
        ]
    yield pa.Table.from_pylist(lines, _CONTEXT)


def _line(text: str, start: int, end: int) -> str:
    """The whole words around a span, on one line."""
    low, high = max(start - _CONTEXT_CHARACTERS, 0), end + _CONTEXT_CHARACTERS
    before, after = text[low:start], text[end:high]
    before = before.partition(" ")[2] if low and " " in before else before
    after = after.rpartition(" ")[0] if high < len(text) and " " in after else after
    return " ".join(f"{before}{text[start:end]}{after}".split())
