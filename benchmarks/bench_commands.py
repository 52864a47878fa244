"""The commands that read a run, each timed in a new process, as a user waits for it.

They read a run of the books, or the one in TOPOSCOPE_BOOKS_RUN. Arguments choose among them:
`python benchmarks/bench_commands.py word geojson`.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time

from books_run import books_run

COMMANDS = """
status
sql 'SELECT country, count(*) FROM mentions GROUP BY 1'
word camel
word 'ship of the desert'
place Cairo
count --by country --by admin1
count --by title --near Cairo --km 200
count --by country --to countries.png
place Japan --by title
word camel --by title
similar camel
locate 'The gondola slid past the palace'
centre --by doc_id
corrections
vectors --to words.bin
vectors --to words.txt
export --to places.csv
export --to mentions.csv --layer mentions
export --to places.geojson
export --to mentions.geojson --layer mentions
export --to routes.geojson --layer routes
export --to places.gpkg --where 'confidence > 0.8'
export --to mentions.gpkg --layer mentions
export --to mentions.parquet --layer mentions
export --to places.kmz
export --to camel.kml --word camel
export --to atlas.html
export --to places.png
export --to camel.pdf --word camel
""".strip().splitlines()


def timed(command: str, run: str, folder: str) -> str:
    name, *arguments = shlex.split(command)
    started = time.perf_counter()
    words = [sys.executable, "-m", "toposcope", name, run, *arguments]
    process = subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    wall, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{wall:6.2f}{cpu:7.2f}{usage.ru_maxrss >> 10:7,}"


def main() -> None:
    with books_run() as run, tempfile.TemporaryDirectory() as folder:
        print(f"{'':56}{'s':>6}{'CPU s':>7}{'MB':>7}")
        for command in COMMANDS:
            if any(wanted in command for wanted in sys.argv[1:] or [""]):
                print(f"{command:56}{timed(command, os.path.abspath(run), folder)}")


if __name__ == "__main__":
    main()
