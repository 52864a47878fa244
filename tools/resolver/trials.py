"""The full model on a gold set, in process, with any weights.

A set's name may end in `:sentences`. It is then cut into sentences and each is resolved alone, as
`geoparse` would, which stands in for short posts. With `:home`, each article's town is its home,
and with `:sample` only every third document is taken.
"""

import os
import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from toposcope.corpus.documents import DOCUMENT, Document, Span, read_batch
from toposcope.corpus.settings import CorpusSettings
from toposcope.evaluation.gold import Gold, read_gold
from toposcope.evaluation.scores import align
from toposcope.gazetteer.matching import match_embedded
from toposcope.gazetteer.settings import GazetteerSettings
from toposcope.gazetteer.sources import Gazetteers
from toposcope.resolver.answers import RIGHT_KM, mention_table
from toposcope.resolver.candidates import gather_candidates
from toposcope.resolver.groups import group_mentions
from toposcope.resolver.homes import with_homes
from toposcope.resolver.interface import Choices
from toposcope.resolver.loglinear import LogLinear
from toposcope.resolver.narrative.resolver import Narrative
from toposcope.resolver.shards import HOME, Shard
from toposcope.resolver.weights import Weights
from toposcope.sampler.chains import choices_of
from toposcope.sampler.local import build_shards, fit_locally
from toposcope.sampler.settings import ModelSettings
from toposcope.schema.geography import MENTIONS
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch

DATA = Path(os.environ.get("TOPOSCOPE_DATA", Path(__file__).parents[3] / "shared" / "data"))
DEFAULTS = ModelSettings()

_EMBEDDED = Gazetteers(GazetteerSettings().grid)
_SENTENCE_END = re.compile(r"(?<=[a-z]{4}[.!?])\s+(?=[A-Z“\"])")


@dataclass(frozen=True)
class Trial:
    gold: Gold
    sections: LogLinear
    shards: list[Choices]

    def answers(self) -> pd.DataFrame:
        """The answers for the mentions that the peers were scored on, or for all located ones."""
        located = self.gold.mentions.dropna(subset=["lat"])
        scored = located.dropna(subset=self.gold.peers, how="all") if self.gold.peers else located
        rows = align(scored, pa.concat_tables(map(self._mentions, self.shards)).to_pandas())
        return rows.assign(right=rows["error_km"] <= RIGHT_KM)

    def _mentions(self, choices: Choices) -> pa.Table:
        resolver = Narrative(self.sections)
        answers = resolver.answer(choices, resolver.weigh(choices))
        return MENTIONS.of(mention_table(choices.shard, answers, choices.candidates))


def run_trial(name: str, weights: Weights, settings: ModelSettings = DEFAULTS) -> Trial:
    shards, matched = _matched(name, settings.shards)
    candidates = gather_candidates(matched, _EMBEDDED, "full", weights)
    sections = LogLinear(weights)
    if name.endswith(":sentences"):
        choices = [Choices(one, candidates, group_mentions(one, candidates)) for one in shards]
    else:
        chains, problem, fitted = fit_locally(shards, candidates, settings, Narrative(sections))
        choices = [choices_of(chain, problem, fitted.report) for chain in chains]
    return Trial(tagged_gold(name)[0], sections, choices)


@cache
def tagged_gold(name: str) -> tuple[Gold, pa.Table]:
    """A gold set with its given spans. WikToR marks one name per article; the rest are tagged."""
    corpus, _, form = name.partition(":")
    file = DATA / "gold" / f"{corpus}.jsonl.gz"
    gold = read_gold([str(file)], CorpusSettings())
    if form == "sentences":
        gold = _cut(gold)
    if form == "sample":
        documents = gold.documents.take(np.arange(0, len(gold.documents), 3))
        kept = gold.mentions["doc_id"].isin(documents["doc_id"].to_pylist())
        gold = replace(gold, documents=documents, mentions=gold.mentions[kept])
    settings = TaggingSettings("given", tag_rest=corpus == "wiktor")
    batches = [tag_batch(batch, settings) for batch in gold.documents.to_batches(500)]
    tagged = pa.Table.from_batches(batches)
    if form == "home":
        towns = pd.read_json(file, lines=True, dtype=False)["published_in"]
        tagged = tagged.append_column(HOME, [pa.array(towns.tolist(), pa.string())])
    return gold, tagged


@cache
def _matched(name: str, count: int) -> tuple[list[Shard], pa.Table]:
    shards = build_shards(tagged_gold(name)[1], ModelSettings(shards=count))
    names = {name for shard in shards for name in shard.mentions["name"].unique().to_pylist()}
    homes = {home for shard in shards for home in shard.homes.to_pylist()}
    return shards, with_homes(match_embedded(sorted(names)), homes, "", _EMBEDDED)


def _cut(gold: Gold) -> Gold:
    """Each sentence that has a mention as a document of its own."""
    sources = gold.documents.select(["doc_id", "text", "lang"]).to_pandas().set_index("doc_id")
    documents, rows = [], []
    for doc_id, own in gold.mentions.groupby("doc_id"):
        text, lang = sources.loc[doc_id]
        cuts = np.array([0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)])
        for number, inside in own.groupby(np.searchsorted(cuts, own["start_char"], "right") - 1):
            start, end = cuts[number], max(cuts[number + 1], inside["end_char"].max())
            moved = inside[["start_char", "end_char"]] - start
            spans = tuple(Span(*pair) for pair in moved.to_numpy().tolist())
            documents.append(
                Document(f"{doc_id} {number}", text[start:end], lang=lang, spans=spans)
            )
            rows.append(inside.assign(doc_id=documents[-1].doc_id, **moved))
    table = pa.table(read_batch(("", document) for document in documents)).select(DOCUMENT.names)
    return replace(gold, documents=table, mentions=pd.concat(rows, ignore_index=True))
