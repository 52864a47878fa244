"""Any two pairwise relations: `./spark-submit.sh [options] compare X Y --out DIR`."""

import sys

from toposcope.cli import main

if __name__ == "__main__":
    sys.exit(main(["compare", *sys.argv[1:]]))
