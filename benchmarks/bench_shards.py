"""What AD-LDA's stale counts cost: the default job on the books with 1, 8 and 64 shards.

python benchmarks/bench_shards.py [BACKGROUND_TOPICS]
"""

import sys
import tempfile
from pathlib import Path

from books import BOOKS

import toposcope
from toposcope.evaluation.gold import SPAN
from toposcope.sampler.settings import ModelSettings
from toposcope.spark.session import spark_session
from toposcope.spark.settings import SparkSettings


def main(backgrounds: object = ModelSettings.background_topics) -> None:
    first = None
    with tempfile.TemporaryDirectory() as name, spark_session(SparkSettings()):
        for shards, seed in ((1, 0), (1, 1), (8, 0), (64, 0)):
            chosen = {"shards": shards, "seed": seed, "background_topics": backgrounds}
            settings = toposcope.load_settings(None, chosen | {"fresh": True})
            run = toposcope.run(BOOKS, Path(name), settings).run
            likelihood = run.table("trace").sort_values("round").log_likelihood.iloc[-1]
            places = run.table("mentions").set_index(SPAN).place_id.fillna(0).sort_index()
            first = first or (likelihood, places)
            print(
                f"{shards} shards, seed {seed}: log-likelihood {likelihood:,.0f}, "
                f"{(likelihood - first[0]) / -first[0]:+.2%}; "
                f"{(places == first[1]).mean():.1%} of the mentions keep their place",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
