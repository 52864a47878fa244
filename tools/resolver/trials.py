"""The full model on a gold set, in process, with any weights."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd
import pyarrow as pa

from toposcope.corpus.settings import CorpusSettings
from toposcope.evaluation.gold import Gold, read_gold
from toposcope.evaluation.scores import align
from toposcope.resolver.answers import RIGHT_KM
from toposcope.resolver.loglinear import LogLinear
from toposcope.resolver.weights import Weights
from toposcope.sampler.chains import Chain, Problem, Report
from toposcope.sampler.decoding import decode
from toposcope.sampler.local import build_shards, embedded_candidates, fit_locally
from toposcope.sampler.settings import ModelSettings
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch

DATA = Path(os.environ.get("TOPOSCOPE_DATA", Path(__file__).parents[3] / "shared" / "data"))
DEFAULTS = ModelSettings()


@dataclass(frozen=True)
class Trial:
    gold: Gold
    chains: list[Chain]
    problem: Problem
    report: Report

    def table(self, name: str) -> pd.DataFrame:
        tables = (decode(chain, self.problem, self.report)[name] for chain in self.chains)
        return pa.concat_tables(tables).to_pandas()

    def answers(self) -> pd.DataFrame:
        """The answers for the mentions that the peers were scored on, or for all located ones."""
        located = self.gold.mentions.dropna(subset=["lat"])
        scored = located.dropna(subset=self.gold.peers, how="all") if self.gold.peers else located
        rows = align(scored, self.table("mentions"))
        return rows.assign(right=rows["error_km"] <= RIGHT_KM)


@cache
def tagged_gold(name: str) -> tuple[Gold, pa.Table]:
    """A gold set with its given spans. WikToR marks one name per article; the rest are tagged."""
    gold = read_gold([str(DATA / "gold" / f"{name}.jsonl.gz")], CorpusSettings())
    settings = TaggingSettings("given", tag_rest=name == "wiktor")
    batches = [tag_batch(batch, settings) for batch in gold.documents.to_batches(500)]
    return gold, pa.Table.from_batches(batches)


def run_trial(name: str, weights: Weights, settings: ModelSettings = DEFAULTS) -> Trial:
    gold, tagged = tagged_gold(name)
    shards = build_shards(tagged, settings)
    candidates = embedded_candidates(shards, settings.kind, weights)
    chains, problem, fitted = fit_locally(shards, candidates, settings, LogLinear(weights))
    return Trial(gold, chains, problem, fitted.report)
