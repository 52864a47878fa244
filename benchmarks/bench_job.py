"""The whole default job on the 66 books, beside spaCy doing only NER on the same text and cores.

spaCy reads one paragraph in `--sample`, in one process for each core, and its time is scaled up.
Loading its model is not counted. It needs the `spacy` extra and en_core_web_md.
"""

import argparse
import os
import tempfile
import time
from multiprocessing import Pool

from books import BOOKS, read_documents
from usage import measure_job


def spacy_seconds(paragraphs: list[str]) -> float:
    import spacy

    nlp = spacy.load("en_core_web_md", enable=["ner"])
    started = time.perf_counter()
    for _ in nlp.pipe(paragraphs, batch_size=64):
        pass
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, default=20)
    sample, cores = parser.parse_args().sample, os.cpu_count() or 1
    with tempfile.TemporaryDirectory() as out:
        job = measure_job("toposcope", BOOKS, out)
    paragraphs = [part for book in read_documents(BOOKS) for part in book.text.split("\n\n")]
    shares = [paragraphs[core * sample :: cores * sample] for core in range(cores)]
    scale = sum(map(len, paragraphs)) / sum(len(part) for share in shares for part in share)
    os.environ["OMP_NUM_THREADS"] = "1"
    with Pool(cores) as pool:
        seconds = scale * sum(pool.map(spacy_seconds, shares)) / cores
    print(f"spaCy on {cores} cores: {seconds:.0f} s, {seconds / job.wall:.1f} times as long")


if __name__ == "__main__":
    main()
