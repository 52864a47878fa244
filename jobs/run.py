"""The main job: `./spark-submit.sh [spark-submit options] run CORPUS... --out DIR`."""

import sys

from toposcope.cli import main

if __name__ == "__main__":
    sys.exit(main(["run", *sys.argv[1:]]))
