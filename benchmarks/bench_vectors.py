"""What each kind of trained vector gives on the travel books, or on the run that is given."""

import argparse
import tempfile
from pathlib import Path

from books import BOOKS

from toposcope.cities.settings import TRAINED
from toposcope.cli import main
from toposcope.spark.session import spark_session
from toposcope.spark.settings import SparkSettings

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", nargs="?", help="the DIR of a run (default: run the books first)")
    parser.add_argument("--kinds", nargs="+", default=TRAINED)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, spark_session(SparkSettings()):
        corpus = arguments.run or str(Path(folder, "books"))
        if not arguments.run and main(["run", str(BOOKS), "--out", corpus]):
            raise SystemExit(1)
        for kind in arguments.kinds:
            print(kind, flush=True)
            options = ["--vectors", kind, "--from", corpus, "--control", "frequency"]
            if main(["cities", "--out", str(Path(folder, kind)), *options]):
                raise SystemExit(1)
