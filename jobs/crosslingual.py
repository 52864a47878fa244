"""The cross-lingual experiment: `./spark-submit.sh [options] crosslingual DUMP... --out DIR`."""

import sys

from toposcope.cli import main

if __name__ == "__main__":
    sys.exit(main(["crosslingual", *sys.argv[1:]]))
