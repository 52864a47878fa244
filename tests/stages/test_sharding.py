from toposcope.sampler import local
from toposcope.sampler.settings import ModelSettings
from toposcope.stages.sampling import sharding


def test_the_job_and_the_studies_deal_documents_to_the_same_shards(spark, tagged_of):
    tagged = tagged_of(["Gulls at [Hull]."] * 40)
    ids = [f"böök/{'x' * number}" for number in range(40)]
    tagged = tagged.set_column(tagged.schema.names.index("doc_id"), "doc_id", [ids])
    on_spark = sharding.build_shards(spark.createDataFrame(tagged), None, 6, 250).collect()
    here = local.build_shards(tagged, ModelSettings(shards=6))
    assert len(here) == 6
    assert {s.number: s.doc_ids for s in on_spark} == {s.number: s.doc_ids for s in here}
