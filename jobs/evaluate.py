"""Scores against gold data: `./spark-submit.sh [spark-submit options] evaluate GOLD...`."""

import sys

from toposcope.cli import main

if __name__ == "__main__":
    sys.exit(main(["evaluate", *sys.argv[1:]]))
