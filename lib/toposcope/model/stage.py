"""The join stage: from tagged documents to the candidates that the model chooses among."""

from pyspark.sql import DataFrame

from toposcope.gazetteer.join import join_gazetteers
from toposcope.gazetteer.sources import Gazetteers
from toposcope.model.candidates import Candidates, gather_candidates
from toposcope.model.settings import ModelSettings


def find_candidates(
    tagged: DataFrame, gazetteers: Gazetteers, settings: ModelSettings
) -> Candidates:
    matched = join_gazetteers(tagged, gazetteers.files, gazetteers.replace).toArrow()
    return gather_candidates(matched, gazetteers.grid, areas=settings.kind == "full")
