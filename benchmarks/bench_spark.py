"""What Spark costs: the demo against stock Spark, and the sampler's rounds against its kernel.

python benchmarks/bench_spark.py [COPIES [BOOKS]]
"""

import pickle
import sys
import tempfile
import time
from pathlib import Path

from bench_scale import write_copies
from books import BOOKS, read_documents
from pyspark.sql import functions as f
from usage import measure

from toposcope.corpus.files import list_files
from toposcope.corpus.reading import documents_of, read_corpus
from toposcope.gazetteer.sources import open_gazetteers
from toposcope.model import distributed
from toposcope.model.stage import find_candidates
from toposcope.settings import Settings
from toposcope.spark.parquet import save_frame
from toposcope.spark.session import spark_session
from toposcope.store.locations import Location
from toposcope.tagging.stage import tag_documents

STOCK = """
import os, sys
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[*]").getOrCreate()
spark.createDataFrame([(1, "a")], "n int, s string").write.parquet(sys.argv[1])
"""


def demo(work: Path) -> None:
    stock = measure([sys.executable, "-c", STOCK, work / "stock"])
    corpus = Path(__file__).parents[1] / "examples" / "corpus"
    own = measure([sys.executable, "-m", "toposcope", "run", corpus, "--out", work / "demo"])
    print(f"stock Spark: {stock}\nthe demo: {own}, {own.wall / stock.wall:.1f}x", flush=True)


def rounds(work: Path, copies: int, books: int) -> None:
    texts = [book.text for book in read_documents(*sorted(BOOKS.iterdir())[:books])]
    write_copies(texts, copies, work / "corpus")
    settings, advance = Settings(), distributed.SparkChains.advance

    def timed(chains, step, corpus):  # noqa: ANN001, ANN202
        started, before = time.perf_counter(), chains.sampling.value
        reports = advance(chains, step, corpus)
        wall, inside = time.perf_counter() - started, chains.sampling.value - before
        sent, received = (len(pickle.dumps(value)) / 1e6 for value in (corpus, reports))
        times.append((wall, inside / min(cores, len(reports))))
        print(
            f"round {step.number}, {step.sweeps} sweeps: {wall:.1f} s, {times[-1][1]:.1f} s of it "
            f"sampling; {sent:.1f} MB out, {received:.1f} MB back from {len(reports)} tasks",
            flush=True,
        )
        return reports

    times: list[tuple[float, float]] = []
    distributed.SparkChains.advance = timed
    with spark_session(settings.spark) as spark:
        cores = spark.sparkContext.defaultParallelism
        read = documents_of(read_corpus(spark, list_files([work / "corpus"]), settings.corpus))
        tagged = save_frame(tag_documents(read, settings.tagging), Location.of(work / "tagged"))
        size = tagged.agg(f.sum(f.octet_length("text"))).first()[0]
        found = find_candidates(tagged, open_gazetteers(settings.gazetteer), settings.model)
        model = distributed.fit_model(tagged, size, found, settings.model, lambda _: None)
    wall, inside = map(sum, zip(*times, strict=True))
    counts = model.fit.report.counts
    print(f"{size / 1e6:.0f} MB of text, {counts.sum():,} tokens, {counts.nnz:,} counts")
    print(f"Spark's overhead is {(wall - inside) / inside:.0%} of the sampling time")


def main(copies: int = 10, books: int = 66) -> None:
    with tempfile.TemporaryDirectory() as name:
        demo(Path(name))
        rounds(Path(name), copies, books)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
