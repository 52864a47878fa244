"""The appendix at length: coverage of the intervals, and p-values under the null."""

import sys
import tempfile

import toposcope
from toposcope.cli import main

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        options = ["--simulations", "10000", "--sizes", "30", "100", *sys.argv[1:]]
        if code := main(["appendix", "--out", out, *options]):
            sys.exit(code)
        print(toposcope.open(out).table("coverage").set_index("n").T.round(4))
