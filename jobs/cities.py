"""The city analysis: `./spark-submit.sh [options] cities --out DIR --vectors SOURCE`."""

import sys

from toposcope.cli import main

if __name__ == "__main__":
    sys.exit(main(["cities", *sys.argv[1:]]))
