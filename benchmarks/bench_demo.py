"""The demo beside stock Spark starting and writing one small table. Each is the best of three."""

import sys
import tempfile
from pathlib import Path

from usage import Usage, measure

STOCK = """
import os, sys
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[*]").getOrCreate()
spark.createDataFrame([(1, "a")], "n int, s string").write.parquet(sys.argv[1])
"""


def best(*words: object) -> Usage:
    with tempfile.TemporaryDirectory() as work:
        runs = [measure([sys.executable, *words, Path(work, str(turn))]) for turn in range(3)]
    return min(runs, key=lambda usage: usage.wall)


if __name__ == "__main__":
    stock = best("-c", STOCK)
    own = best("-m", "toposcope", "run", Path(__file__).parents[1] / "examples/corpus", "--out")
    print(f"stock Spark: {stock}\nthe demo: {own}, {own.wall / stock.wall:.1f}x")
