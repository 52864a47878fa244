import pyarrow as pa
import pytest

from toposcope.corpus.settings import CorpusSettings
from toposcope.evaluation.gold import read_gold
from toposcope.evaluation.scores import align
from toposcope.resolver.answers import RIGHT_KM
from toposcope.sampler.decoding import decode
from toposcope.sampler.local import build_shards, embedded_candidates, fit_locally
from toposcope.sampler.settings import ModelSettings
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch


# Each floor is about a point under the figure in docs/accuracy.md, since seeds differ by half that.
@pytest.mark.parametrize(
    ("name", "floor"),
    [("lgl", 0.91), ("geovirus", 0.905), ("wotr_train", 0.84), ("topres19th", 0.835)],
)
def test_accuracy_on_a_gold_set_does_not_drop(shared_data, name, floor):
    gold = read_gold([str(shared_data / "gold" / f"{name}.jsonl.gz")], CorpusSettings())
    batches = [tag_batch(batch, TaggingSettings("given")) for batch in gold.documents.to_batches()]
    shards = build_shards(pa.Table.from_batches(batches), ModelSettings())
    (chain,), problem, fit = fit_locally(shards, embedded_candidates(shards), ModelSettings())
    scored = gold.mentions.dropna(subset=["lat"]).dropna(subset=gold.peers, how="all")
    answers = align(scored, decode(chain, problem, fit.report)["mentions"].to_pandas())
    assert (answers.error_km <= RIGHT_KM).mean() >= floor
