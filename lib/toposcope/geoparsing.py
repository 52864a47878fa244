"""The tagger and the model in this process, for a list of strings. No JVM."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa

from toposcope.core.errors import InputError
from toposcope.corpus.documents import DOCUMENT, Document, read_batch
from toposcope.gazetteer.matching import match_embedded
from toposcope.gazetteer.settings import GazetteerSettings
from toposcope.gazetteer.sources import Gazetteers, open_gazetteers
from toposcope.query.priors import prior_of
from toposcope.resolver.answers import mention_table
from toposcope.resolver.candidates import gather_candidates
from toposcope.resolver.groups import group_mentions
from toposcope.resolver.interface import Choices
from toposcope.resolver.loglinear import LogLinear
from toposcope.resolver.prior_run import evidence_from
from toposcope.resolver.shards import build_shard
from toposcope.sampler.settings import ModelSettings
from toposcope.schema.geography import MENTIONS
from toposcope.store.reading import Run, open_run, to_pandas
from toposcope.tagging.amending import amend_batch
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch

_BATCH_CHARACTERS = 4 << 20
_TEXT_COST = 200  # In characters.


def geoparse(
    texts: Iterable[str],
    *,
    language: str = "",
    prior: Run | str | Path | None = None,
    corrections: str | Path = "",
) -> pd.DataFrame:
    """The place names in each text, as rows of the table `mentions`.

    `doc_id` is the text's position, and no text's result depends on the others. `prior` is a
    finished run or its folder: its corpus then says which places are likely, and which words go
    with which regions. `corrections` is a corrections file.

    >>> found = geoparse(["We flew from Lima to Quito.", "He left Portland, Maine."])
    >>> found[["doc_id", "text", "country"]].values.tolist()
    [[0, 'Lima', 'PE'], [0, 'Quito', 'EC'], [1, 'Portland', 'US'], [1, 'Maine', 'US']]
    """
    run = prior if prior is None or isinstance(prior, Run) else open_run(prior)
    degrees = prior_of(run).grid.degrees if run else GazetteerSettings.cell_degrees
    settings = GazetteerSettings(corrections=str(corrections), cell_degrees=degrees)
    gazetteers, tagging = open_gazetteers(settings), TaggingSettings(language=language)
    tables = [_geoparse(batch, tagging, gazetteers, run) for batch in _batches(texts)]
    rows = pa.concat_tables(tables or [MENTIONS.schema.empty_table()])
    return to_pandas(rows.set_column(0, "doc_id", rows["doc_id"].cast(pa.int64())))


def _batches(texts: Iterable[str]) -> Iterable[pa.RecordBatch]:
    if isinstance(texts, str | bytes):
        raise InputError("geoparse takes a list of strings; for one text, call geoparse([text])")
    documents, size = [], 0
    for position, text in enumerate(texts):
        if not isinstance(text, str):
            raise InputError(f"text {position} is of type {type(text).__name__}, not a string")
        # Ids are padded so that they sort in order. Half an emoji becomes one question mark.
        documents.append(("", Document(f"{position:012}", text.encode(errors="replace").decode())))
        size += len(text) + _TEXT_COST
        if size > _BATCH_CHARACTERS:
            yield read_batch(documents).select(DOCUMENT.names)
            documents, size = [], 0
    if documents:
        yield read_batch(documents).select(DOCUMENT.names)


def _geoparse(
    documents: pa.RecordBatch, tagging: TaggingSettings, gazetteers: Gazetteers, prior: Run | None
) -> pa.Table:
    tagged = tag_batch(documents, tagging)
    if gazetteers.corrections:
        tagged = amend_batch(tagged, (), gazetteers.corrections, add=True)
    shard = build_shard(0, pa.table(tagged), ModelSettings.passage_words)
    matched = match_embedded(shard.mentions["name"].unique().to_pylist())
    candidates = gather_candidates(matched, gazetteers, "full")
    groups = group_mentions(shard, candidates)
    evidence = evidence_from(prior_of(prior), shard, groups, candidates) if prior else None
    resolver, choices = LogLinear(), Choices(shard, candidates, groups, evidence)
    answers = resolver.answer(choices, resolver.weigh(choices))
    return MENTIONS.of(mention_table(shard, answers, candidates))
