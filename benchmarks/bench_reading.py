"""How fast each format is read: by one core with no Spark, then by the reading stage.

The corpora are made from the shared books and Wikipedia samples, in a temporary folder.
"""

import bz2
import csv
import json
import sys
import tempfile
import time
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from books import BOOKS, DATA, read_documents

from toposcope.corpus.files import list_files
from toposcope.corpus.settings import CorpusSettings
from toposcope.spark.session import spark_session
from toposcope.spark.settings import SparkSettings
from toposcope.stages.reading import documents_of, read_corpus

SETTINGS = CorpusSettings()


def make_corpora(folder: Path) -> dict[str, Path]:
    books = read_documents(BOOKS)
    texts = [text for book in books for text in book.text.split("\n\n") if text.strip()]
    rows = [{"doc_id": str(n), "text": text, "year": 1800 + n % 99} for n, text in enumerate(texts)]
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    pq.write_table(pa.Table.from_pylist(rows), folder / "rows.parquet", row_group_size=10_000)
    with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    (folder / "small").mkdir()
    for number, text in enumerate(texts[:10_000]):
        (folder / "small" / f"{number}.txt").write_text(text, "utf-8")
    sample = DATA / "formats" / "wikipedia" / "enwiki-gensim-shortened.xml.bz2"
    dump = bz2.decompress(sample.read_bytes())
    copies = (dump.replace(b"<title>", b"<title>%d" % copy) for copy in range(3))
    (folder / "enwiki-1.xml.bz2").write_bytes(bz2.compress(b"".join(copies)))
    return {
        "66 books": BOOKS,
        "small files": folder / "small",
        "JSON Lines": folder / "rows.jsonl",
        "CSV": folder / "rows.csv",
        "Parquet": folder / "rows.parquet",
        "TEI": DATA / "formats" / "tei",
        "MediaWiki bz2": folder / "enwiki-1.xml.bz2",
    }


def main() -> None:
    if not DATA.is_dir():
        sys.exit(f"the real data is absent: there is no {DATA}")
    with tempfile.TemporaryDirectory() as folder, spark_session(SparkSettings()) as spark:
        corpora = make_corpora(Path(folder))
        read_corpus(spark, list_files([str(corpora["TEI"])]), SETTINGS).count()  # Warms Spark up.
        print(f"{'':14}{'documents':>10}{'MB of text':>12}{'CPU s':>8}{'stage s':>9}")
        for name, corpus in corpora.items():
            start = time.process_time()
            lengths = [len(document.text) for document in read_documents(corpus)]
            alone, start = time.process_time() - start, time.perf_counter()
            read = documents_of(read_corpus(spark, list_files([str(corpus)]), SETTINGS))
            read.write.format("noop").mode("overwrite").save()
            stage = time.perf_counter() - start
            print(f"{name:14}{len(lengths):10,}{sum(lengths) / 1e6:12.1f}{alone:8.2f}{stage:9.1f}")


if __name__ == "__main__":
    main()
