"""The simulation that checks the intervals: `./spark-submit.sh [options] appendix --out DIR`."""

import sys

from toposcope.cli import main

if __name__ == "__main__":
    sys.exit(main(["appendix", *sys.argv[1:]]))
