"""The main job on the books, on several times as much text, and on 1% more than that.

The first two runs also show Spark's overhead in the sampler stage, and the bytes of a round.

python benchmarks/bench_scale.py [--scale 10] [--books 66] [--dump 13000000] [--big-book 50]
"""

import os
import re
import sys
import tempfile
import zlib
from argparse import ArgumentParser
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from books import BOOKS, read_documents
from usage import Usage, measure_job

import toposcope

WORD = re.compile(r"(\b[a-z]{4,}\b)")


def write_copies(texts: list[str], copies: int, folder: Path) -> None:
    """Each copy respells some rare words, so that the vocabulary grows as the root of the size."""
    pieces = [WORD.split(text) for text in texts]
    counts = Counter(word for parts in pieces for word in parts[1::2])
    rare = [word for word, count in counts.items() if count <= 5]
    folder.mkdir()
    for copy in range(copies):
        wanted = len(counts) * ((copy + 1) ** 0.5 - copy**0.5) if copy else 0
        chosen = sorted(rare, key=lambda word: zlib.crc32(f"{word}{copy}".encode()))[: int(wanted)]
        suffix = "q" + "".join(chr(97 + int(digit)) for digit in str(copy))
        respelt = {word: word + suffix for word in chosen}
        for number, parts in enumerate(pieces):
            text = "".join([respelt.get(part, part) for part in parts])
            (folder / f"{copy}-{number}.txt").write_text(f"Copy {copy}.\n\n{text}", "utf-8")


def write_dump(rows: int, file: Path) -> None:
    """Places in GeoNames' layout, with made-up names."""
    lat, lon = np.random.default_rng(0).uniform((-60, -180), (70, 180), (10_007, 2)).T.round(4)
    points = [f"{y}\t{x}" for y, x in zip(lat, lon, strict=True)]
    letters = str.maketrans("0123456789", "abdekilorn")
    with file.open("w") as dump:
        for row in range(rows):
            name = "Z" + str(row).translate(letters)
            dump.write(
                f"{20_000_000 + row}\t{name}\t{name}\t{name}a,{name} Town\t{points[row % 10_007]}"
                "\tP\tPPL\tUS\t\tTX\t\t\t\t0\t\t0\tUTC\t2020-01-01\n"
            )


def run_clocked(label: str, corpus: Path, out: Path) -> Usage:
    """The overhead is the part of the stage for which the cores are not inside the model."""
    file, properties = out.with_suffix(".clock"), out.with_suffix(".properties")
    properties.write_text("spark.python.daemon.module clocked_daemon")
    paths = str(Path(__file__).parent), *sys.path
    os.environ.update(CLOCK_FILE=str(file), PYTHONPATH=os.pathsep.join(paths))
    usage = measure_job(label, corpus, out, "--set", f"spark.properties_file={properties}")
    logged = defaultdict(list)
    for name, value in map(str.split, file.read_text().splitlines()):
        logged[name].append(float(value))
    reports, cores = logged.pop("merge_reports_bytes"), os.cpu_count() or 1
    seconds = {name: round(sum(values) / cores, 1) for name, values in logged.items()}
    kernel, stage = seconds.pop("sweep"), toposcope.open(out).manifest["seconds"]["sample"]
    overhead, words = stage - sum(seconds.values()), len(toposcope.open(out).table("words"))
    print(
        f"  the sampler stage: {kernel} s in the kernel, which is part of run_round; {seconds}\n"
        f"  Spark's overhead: {overhead:.1f} s, {overhead / kernel:.0%} of the kernel's time\n"
        f"  a task's report: {reports[0] / 1e6:.1f} MB at first, {reports[-1] / 1e6:.1f} MB at last"
        f"; {words:,} distinct words"
    )
    return usage


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=10)
    parser.add_argument("--books", type=int, default=66)
    parser.add_argument("--dump", type=int, default=13_000_000, help="its rows; 0 leaves it out")
    parser.add_argument("--big-book", type=int, default=50, help="its MB; 0 leaves it out")
    given = parser.parse_args()
    texts = [book.text for book in read_documents(*sorted(BOOKS.iterdir())[: given.books])]
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        for folder, copies in (("one", 1), ("many", given.scale)):
            write_copies(texts, copies, work / folder)
        one = run_clocked("the books", work / "one", work / "one.out")
        many = run_clocked(f"{given.scale} times the books", work / "many", work / "many.out")
        print(f"  {many.wall / one.wall:.1f}x the time, {many.cpu / one.cpu:.1f}x the CPU")
        for number, text in enumerate(texts[::10]):
            share = sum(map(len, texts)) * given.scale // 100 // len(texts[::10])
            added = (text * (share // len(text) + 1))[:share]
            (work / "many" / f"new-{number}.txt").write_text(f"New.\n\n{added}", "utf-8")
        more = measure_job("1% more", work / "many", work / "many.out")
        print(f"  {more.wall / many.wall:.0%} of the time, {more.cpu / many.cpu:.0%} of the CPU")
        for file in sorted((work / "many").iterdir())[::100]:
            file.write_text(file.read_text("utf-8") + "\nRevised.", "utf-8")
        edited = measure_job("1% edited", work / "many", work / "many.out")
        print(f"  {edited.wall / many.wall:.0%} of the time")
        (work / "many/last.txt").write_text("We came to Lisbon.")
        whole = "--set", "store.resample_share=0"
        warm = measure_job("all sampled again, warm", work / "many", work / "many.out", *whole)
        print(f"  {warm.wall / many.wall:.0%} of the time")
        if given.dump:
            write_dump(given.dump, work / "dump.txt")
            label = f"the books with a dump of {given.dump:,} rows"
            measure_job(label, work / "one", work / "dump.out", "--gazetteer", work / "dump.txt")
        if given.big_book:
            (work / "mixed").mkdir()
            for number, text in enumerate(texts):
                (work / "mixed" / f"{number}.txt").write_text(text[:5000], "utf-8")
            (work / "mixed/big.txt").write_text("".join(texts)[: given.big_book * 10**6], "utf-8")
            measure_job(
                f"a book of {given.big_book} MB among small files", work / "mixed", work / "big.out"
            )


if __name__ == "__main__":
    main()
