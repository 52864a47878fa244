"""What each kind of trained vector gives on the books, or on the run in TOPOSCOPE_BOOKS_RUN.

Arguments choose among the kinds. Each starts its own Spark, as the command does.
"""

import subprocess
import sys
import tempfile

from books_run import books_run

from toposcope.cities.settings import TRAINED

if __name__ == "__main__":
    with books_run() as corpus, tempfile.TemporaryDirectory() as folder:
        for kind in sys.argv[1:] or TRAINED:
            print(kind, flush=True)
            options = ["--vectors", kind, "--from", corpus, "--control", "frequency"]
            command = [sys.executable, "-m", "toposcope", "cities", "--out", f"{folder}/{kind}"]
            subprocess.run([*command, *options], check=True)
