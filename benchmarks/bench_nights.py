"""Ten nights of additions, edits and removals on a gold set, against a run from scratch.

python benchmarks/bench_nights.py [GOLD [SHARDS]]
"""

import gzip
import json
import random
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from books import DATA

import toposcope
from toposcope.evaluation.gold import SPAN
from toposcope.spark.session import spark_session
from toposcope.sphere import EARTH_RADIUS_KM, unit_vectors
from toposcope.store.reading import Run

NIGHTS = 10


def accuracy(run: Run, documents: list[dict]) -> float:
    """The share of the gold mentions that are placed within 161 km."""
    rows = [
        (document["doc_id"], span["start"], span["end"], span["lat"], span["lon"])
        for document in documents
        for span in document["toponyms"]
        if span["lat"] is not None
    ]
    gold = pd.DataFrame(rows, columns=[*SPAN, "y", "x"]).merge(run.table("mentions"), "left", SPAN)
    true, found = (unit_vectors(*gold[pair].to_numpy().T) for pair in (["y", "x"], ["lat", "lon"]))
    return float(np.mean((true * found).sum(axis=1) >= np.cos(161 / EARTH_RADIUS_KM)))


def main(gold: str = "lgl", shards: str = "0") -> None:
    waiting = list(
        map(json.loads, gzip.decompress((DATA / f"gold/{gold}.jsonl.gz").read_bytes()).splitlines())
    )
    chance, step = random.Random(0), len(waiting) // 30
    chance.shuffle(waiting)
    present = [waiting.pop() for _ in range(len(waiting) - NIGHTS * step)]
    settings = toposcope.load_settings(None, {"tagger": "given", "sync": True, "shards": shards})
    with tempfile.TemporaryDirectory() as name, spark_session(settings.spark):

        def publish(out: str) -> Run:
            corpus = Path(name, "corpus.jsonl")
            corpus.write_text("".join(json.dumps(document) + "\n" for document in present))
            return toposcope.run(corpus, Path(name, out), settings).run

        run = publish("nightly")
        for night in range(1, NIGHTS + 1):
            before = run.table("mentions")
            chance.shuffle(present)
            del present[: step // 3]
            edited = present[: step // 3]
            for document in edited:
                document["text"] += " This story was updated."
            present += [waiting.pop() for _ in range(step)]
            run = publish("nightly")
            both = before.merge(run.table("mentions"), on=SPAN)
            both = both[~both.doc_id.isin([document["doc_id"] for document in edited])]
            moved = both.place_id_x.fillna(0) != both.place_id_y.fillna(0)
            shifted = moved | (both.cell_x.fillna(-1) != both.cell_y.fillna(-1))
            files = sum(1 for _ in Path(run.folder).rglob("*.parquet"))
            print(
                f"night {night}: {moved.mean():.2%} of {len(both):,} mentions change place, "
                f"{shifted.mean():.2%} place or cell; {files} Parquet files; "
                f"{run.manifest['sampler']['documents']} of {len(present)} documents sampled",
                flush=True,
            )
        scores = accuracy(run, present), accuracy(publish("scratch"), present)
        print("within 161 km: {:.2%} nightly, {:.2%} from scratch".format(*scores))


if __name__ == "__main__":
    main(*sys.argv[1:])
