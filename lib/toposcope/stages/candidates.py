"""The join stage: from tagged documents to the candidates that the model chooses among."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.gazetteer.sources import Gazetteers
from toposcope.resolver.candidates import Candidates, gather_candidates
from toposcope.resolver.homes import with_homes
from toposcope.sampler.settings import ModelSettings
from toposcope.schema.geography import MENTIONS
from toposcope.spark.arrow import map_batches
from toposcope.stages.join import join_gazetteers
from toposcope.stages.sampling.sharding import stated_home
from toposcope.stages.unchanged import UnchangedRows
from toposcope.tagging.amending import amend_batch
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.toponyms import TAGGED


def amend_toponyms(
    tagged: DataFrame, gazetteers: Gazetteers, tagging: TaggingSettings
) -> DataFrame:
    """Apply the scholar's corrections and own names. With neither, `tagged` itself comes back."""
    names, corrections = gazetteers.new_names, gazetteers.corrections
    if not names and not corrections:
        return tagged
    add = tagging.tagger != "given" or tagging.tag_rest
    documents = tagged.select(*TAGGED.names)
    return map_batches(documents, lambda rows: [amend_batch(rows, names, corrections, add)], TAGGED)


def find_candidates(
    tagged: DataFrame,
    gazetteers: Gazetteers,
    settings: ModelSettings,
    copied: UnchangedRows | None = None,
) -> Candidates:
    """The candidates of the names in the tagged documents, and in the `copied` mentions."""
    toponyms = tagged.select(f.explode("toponyms.text").alias("text"))
    if copied:
        toponyms = toponyms.unionByName(copied.rows(MENTIONS).select("text"))
    matched = join_gazetteers(toponyms, gazetteers.files, gazetteers.replace)
    homes = [home for (home,) in tagged.select(stated_home()).distinct().collect()]
    matched = with_homes(matched, homes, settings.home, gazetteers)
    return gather_candidates(matched, gazetteers, settings.kind)
