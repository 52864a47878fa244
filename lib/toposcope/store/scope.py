"""What a night models: the documents that changed, or all of them from a warm or a cold start."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pyspark.sql import DataFrame
from pyspark.sql import functions as f

from toposcope.corpus.metadata import metadata_types
from toposcope.files.locations import Location
from toposcope.sampler.warm import Memory, read_memory
from toposcope.schema.geography import MENTIONS
from toposcope.settings import Settings
from toposcope.stages.sampling.sharding import shard_count
from toposcope.store.collection import Collection
from toposcope.store.comparison import Index
from toposcope.store.runs import Draft
from toposcope.store.standing import Standing

_REFITTING = {"tagger", "gazetteer", "model", "fresh"}  # These leave nothing to start warm from.
_MOST_CHANGE_FOR_WARM = 0.5


@dataclass(frozen=True)
class Scope:
    """The `TAGGED` documents to model. The rows of the others are `standing`."""

    tagged: DataFrame
    documents: int
    text_bytes: int
    metadata: Mapping[str, str]  # The types of the whole collection's own columns.
    memory: Memory | None = None
    standing: Standing | None = None
    answers: DataFrame | None = None  # Where all are modelled: the unchanged ones' last `mentions`.

    @property
    def facts(self) -> dict[str, Any]:
        """What the next night needs to know of this one."""
        change = self.memory.change if self.memory and self.standing else 0
        return {"change": change, "metadata": self.metadata}


def choose_scope(
    draft: Draft,
    causes: Sequence[str],
    collections: tuple[Collection | None, Collection],
    index: Index | None,
    settings: Settings,
) -> Scope:
    """`collections` are the last night's and tonight's."""
    before, now = collections
    whole = Scope(now.tagged, now.size, now.text_bytes, metadata_types(now.tagged))
    counts = before and draft.stages.named(draft.state["results"]["counts"])
    if not (before and counts and index) or _REFITTING.intersection(causes):
        return whole
    fates, most_bytes = index.counts, max(now.text_bytes, before.text_bytes, 1)
    tonight = max(
        index.edits / max(now.size, before.size),
        abs(now.text_bytes - before.text_bytes) / most_bytes,
    )
    change = counts.facts.get("change", 0) + tonight
    if change > _MOST_CHANGE_FOR_WARM:
        return whole
    # The published model's words are its sampler's counts, and its answers are its sampler's draws.
    is_as_before = set(causes) <= {"documents", "rejects"} and settings.model.kind == "full"
    standing = _standing(draft, now, index) if is_as_before else None
    if (
        standing
        and (settings.model.shards or shard_count(now.text_bytes)) > 1  # One takes only seconds.
        and change <= settings.store.resample_share
        and counts.facts["metadata"] == whole.metadata
    ):
        tagged = now.among_newest(index.ids("added", "changed"))
        size = tagged.agg(f.sum(f.octet_length("text"))).collect()[0][0] or 0
        change += max(size / most_bytes - tonight, 0)  # A long document was edited.
        if change <= settings.store.resample_share:
            memory = read_memory(counts.folder, counts.facts, change, stands=True)
            documents = fates["added"] + fates["changed"]
            return Scope(tagged, documents, size, whole.metadata, memory, standing)
    memory = read_memory(counts.folder, counts.facts, change, stands=False)
    return replace(whole, memory=memory, answers=standing.kept(MENTIONS) if standing else None)


def _standing(draft: Draft, now: Collection, index: Index) -> Standing | None:
    """The last run's rows, unless someone has deleted a part of them."""
    assert draft.previous
    folder, files = Location.of(draft.previous.folder), draft.previous_files
    tables = {file for file in files if file.endswith(".parquet")}
    if not tables <= set(folder.files()) or not draft.stages.named(draft.state["results"]["tally"]):
        return None
    return Standing(now.tagged.sparkSession, folder, files, index.ids("changed", "removed"))
