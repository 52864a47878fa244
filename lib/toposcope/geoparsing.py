"""The tagger and the model in this process, for texts in memory. No JVM."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

from toposcope.corpus.documents import DOCUMENT, Document, read_batch
from toposcope.corpus.in_memory import Texts, split_texts
from toposcope.gazetteer.settings import GazetteerSettings
from toposcope.gazetteer.sources import Gazetteers, open_gazetteers
from toposcope.gazetteer.supplied import match_names
from toposcope.query.priors import prior_of
from toposcope.resolver.answers import mention_table
from toposcope.resolver.candidates import gather_candidates
from toposcope.resolver.groups import group_mentions
from toposcope.resolver.homes import with_homes
from toposcope.resolver.interface import Choices
from toposcope.resolver.narrative.resolver import Narrative
from toposcope.resolver.prior_run import evidence_from
from toposcope.resolver.shards import HOME, build_shard
from toposcope.sampler.settings import ModelSettings
from toposcope.schema.geography import MENTIONS
from toposcope.store.reading import Run, open_run, to_pandas
from toposcope.tagging.amending import amend_batch
from toposcope.tagging.notes import tagging_notes
from toposcope.tagging.settings import TaggingSettings
from toposcope.tagging.taggers import tag_batch

_BATCH_CHARACTERS = 4 << 20
_TEXT_COST = 200  # In characters.


def geoparse(
    texts: Texts,
    *,
    language: str = "",
    prior: Run | str | Path | None = None,
    corrections: str | Path = "",
    gazetteer: str | Path | Sequence[str | Path] = (),
    home: str = "",
) -> pd.DataFrame:
    """Find the place names in texts, and resolve them, in this process and with no JVM.

    No text's result depends on the others.

    Parameters
    ----------
    texts : list, dict, Series or pandas DataFrame
        A DataFrame needs a column `text`. A missing text has no names.
    language : str
        The texts' language, such as "de". By default it is detected.
    prior : Run, str or Path, optional
        A finished run or its folder. Its corpus then says which places are likely, and which words
        go with which regions.
    corrections : str or Path
        A corrections file.
    gazetteer : str, Path or a sequence of those
        Files of further places.
    home : str
        The town, state or country that the texts are from. A DataFrame's column `home` says so of
        each text. All the texts together decide what an ambiguous home means.

    Returns
    -------
    DataFrame
        Rows of the table `mentions`. `doc_id` is the text's position, key or index, or the frame's
        id column.

    Examples
    --------
    >>> found = geoparse(["We flew from Lima to Quito.", "He left Portland, Maine."])
    >>> found[["doc_id", "text", "country"]].values.tolist()
    [[0, 'Lima', 'PE'], [0, 'Quito', 'EC'], [1, 'Portland', 'US'], [1, 'Maine', 'US']]
    """
    run = prior if prior is None or isinstance(prior, Run) else open_run(prior)
    degrees = prior_of(run).grid.degrees if run else GazetteerSettings.cell_degrees
    paths = tuple(map(str, [gazetteer] if isinstance(gazetteer, str | Path) else gazetteer))
    settings = GazetteerSettings(paths, corrections=str(corrections), cell_degrees=degrees)
    ids, bodies, languages, homes = split_texts(texts)
    gazetteers, tagging = (
        _by_position(open_gazetteers(settings), ids),
        TaggingSettings(language=language),
    )
    for note in gazetteers.notes:
        warnings.warn(note, stacklevel=2)
    stated = pa.array(homes, pa.string())
    batches = _batches(bodies, languages)
    tables = [_geoparse(batch, tagging, gazetteers, run, (stated, home)) for batch in batches]
    rows = pa.concat_tables(tables or [MENTIONS.schema.empty_table()])
    return to_pandas(rows).assign(doc_id=ids[rows["doc_id"].cast(pa.int64()).to_numpy()])


def _padded(position: int) -> str:
    """The id under which a text is worked on. It is unique, and sorts in the texts' order."""
    return f"{position:012}"


def _by_position(gazetteers: Gazetteers, ids: pd.Index) -> Gazetteers:
    """The gazetteers, with each correction for one document under that document's padded id."""
    rules = [rule for rule in gazetteers.corrections if not rule.doc_id]
    if scoped := [rule for rule in gazetteers.corrections if rule.doc_id]:
        positions = pd.RangeIndex(len(ids)).groupby(ids.map(str))
        rules += [
            replace(rule, doc_id=_padded(position))
            for rule in scoped
            for position in positions.get(rule.doc_id, ())
        ]
    return replace(gazetteers, corrections=tuple(rules))


def _batches(texts: Sequence[str], languages: Sequence[str | None]) -> Iterable[pa.RecordBatch]:
    documents, size = [], 0
    for position, (text, lang) in enumerate(zip(texts, languages, strict=True)):
        whole = text.encode(errors="replace").decode()  # Half an emoji becomes one question mark.
        documents.append(("", Document(_padded(position), whole, lang=lang)))
        size += len(text) + _TEXT_COST
        if size > _BATCH_CHARACTERS:
            yield read_batch(documents).select(DOCUMENT.names)
            documents, size = [], 0
    if documents:
        yield read_batch(documents).select(DOCUMENT.names)


def _geoparse(
    documents: pa.RecordBatch,
    tagging: TaggingSettings,
    gazetteers: Gazetteers,
    prior: Run | None,
    homes: tuple[pa.Array, str],
) -> pa.Table:
    """`homes` are those of all the texts, and the default."""
    tagged = tag_batch(documents, tagging)
    for note in tagging_notes(Counter(tagged["language"].to_pylist()), tagging):
        warnings.warn(note, skip_file_prefixes=(str(Path(__file__).parent),), stacklevel=2)
    if gazetteers.corrections or gazetteers.new_names:
        tagged = amend_batch(tagged, gazetteers.new_names, gazetteers.corrections, add=True)
    stated = homes[0].take(tagged["doc_id"].cast(pa.int64()))
    shard = build_shard(
        0, pa.table(tagged).append_column(HOME, stated), ModelSettings.passage_words
    )
    matched = match_names(shard.mentions["name"].unique().to_pylist(), gazetteers.files)
    matched = with_homes(matched, stated.unique().to_pylist(), homes[1], gazetteers)
    candidates = gather_candidates(matched, gazetteers, "full")
    groups = group_mentions(shard, candidates)
    evidence = evidence_from(prior_of(prior), shard, groups, candidates) if prior else None
    resolver, choices = Narrative(), Choices(shard, candidates, groups, evidence)
    answers = resolver.answer(choices, resolver.weigh(choices))
    return MENTIONS.of(mention_table(shard, answers, candidates))
