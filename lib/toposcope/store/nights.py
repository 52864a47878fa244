"""One night of a collection: what has changed since the last run, and so what must be redone."""

import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

from toposcope.core.errors import InputError
from toposcope.corpus.files import require_present
from toposcope.files.locations import Location
from toposcope.gazetteer.sources import Gazetteers, open_gazetteers
from toposcope.resolver.candidates import Candidates
from toposcope.sampler.warm import write_memory
from toposcope.schema.corpus import REJECTS
from toposcope.settings import Settings, chosen_values, load_settings, non_defaults, values_of
from toposcope.spark.parquet import load_frame
from toposcope.spark.session import spark_session
from toposcope.stages.reading import rejects_of
from toposcope.stages.sampling.checkpoints import Checkpoints
from toposcope.stages.sampling.distributed import Model, Outset
from toposcope.stages.tagging import spark_properties, tagging_notes
from toposcope.store.collection import (
    Collection,
    Tagger,
    read_changes,
    stored_collection,
    write_collection,
)
from toposcope.store.comparison import Index
from toposcope.store.intake import Corpus, Intake, list_corpus
from toposcope.store.reading import Run
from toposcope.store.remembered import Recalled, lasting, recall_settings
from toposcope.store.runs import Draft, new_run
from toposcope.store.scope import Scope, choose_scope
from toposcope.store.stages import key_of
from toposcope.store.summary import Summary
from toposcope.store.unmatched import scope_corrections, unused_corrections, unused_metadata
from toposcope.store.versions import versions_of
from toposcope.tagging.settings import TaggingSettings
from toposcope.words.keeping import Tallied, read_tally, write_tally

JOB = "run"

_FATES = ("added", "changed", "removed", "unchanged", "absent", "unreadable", "superseded")
_NAMING = ("documents", "tagger", "gazetteer")  # These decide the names and their candidates.


@contextmanager
def new_night(corpus: Corpus, out: str | Path, settings: Settings) -> Iterator[Night]:
    """Lock the collection and start Spark."""
    own = corpus.sparkSession if isinstance(corpus, DataFrame) else None
    if not isinstance(corpus, DataFrame):
        require_present(corpus)
        if not corpus and (settings.store.sync or not settings.store.fresh):
            raise InputError("name a CORPUS; only --fresh, without --sync, can do without one")
    with ExitStack() as stack:

        def start(tagging: TaggingSettings) -> SparkSession:
            return stack.enter_context(
                spark_session(settings.spark, spark_properties(tagging), own)
            )

        # A local lock refuses a second run at once. A remote one is reached through Spark.
        spark = None if Location.of(out).is_local else start(settings.tagging)
        draft = stack.enter_context(new_run(out, settings.store, JOB))
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        state = {"settings": _released_settings(draft)} | dict(draft.state)
        recalled = recall_settings(chosen_values(settings), state, scratch)
        settings = load_settings(None, recalled.values)
        gazetteers = open_gazetteers(settings.gazetteer)
        spark = spark or start(settings.tagging)
        with draft.closing:
            yield Night(spark, draft, settings, gazetteers, recalled)


def _released_settings(draft: Draft) -> dict[str, Any]:
    """Version 0.1.0 kept its settings only in the manifest, and its corrections apart."""
    if not draft.previous or "settings" in draft.state:
        return {}
    sections = draft.previous.manifest["settings"]
    values = {f"{name}.{k}": v for name, section in sections.items() for k, v in section.items()}
    values["gazetteer.corrections"] = draft.state["corrections"].get("path", "")
    known = values_of(Settings())
    return lasting(non_defaults({key: value for key, value in values.items() if key in known}))


class Night:
    """`pipeline.run` calls these methods in the order in which they stand."""

    def __init__(
        self,
        spark: SparkSession,
        draft: Draft,
        settings: Settings,
        gazetteers: Gazetteers,
        recalled: Recalled,
    ) -> None:
        self.draft, self.gazetteers = draft, gazetteers
        self._spark, self.settings = spark, settings
        self._recalled, self._notes = recalled, list(recalled.notes)
        self._unused: list[str] = draft.state.get("unused", [])
        self._stored = stored_collection(spark, draft)
        self._before: Mapping[str, str] = draft.state.get("versions", {})
        self._results: dict[str, str] = dict(draft.state.get("results", {}))
        self._changes: tuple[Intake, Index] | None = None
        self._last: Mapping[str, Any] = draft.previous.manifest if draft.previous else {}

    def read(self, corpus: Corpus) -> None:
        """Read what may be new, and set `causes`: the inputs that differ from the last run's."""
        settings = self.settings
        if isinstance(corpus, DataFrame) or corpus:
            own = [
                settings.corpus.metadata,
                settings.gazetteer.corrections,
                *settings.gazetteer.paths,
            ]
            listing = list_corpus(corpus, self.draft, settings.corpus, list(filter(None, own)))
            sections = settings.corpus, settings.store
            self._changes = read_changes(self._spark, self.draft, listing, self._stored, sections)
            intake, index = self._changes
            self._fates, self._problems = index.counts, intake.problems
            self._notes += index.result.facts["notes"]
            self._notes += unused_metadata(
                intake.catalogue.rows if intake.catalogue else (), index.entries
            )
        elif self._stored:
            index, self._problems = self._stored.index, self._last["problems"]
            self._fates = Counter(unchanged=self._stored.size)
        else:
            raise InputError(f"{self.draft.root} has no documents to refit; name a CORPUS")
        self._index, self._results["index"] = index, index.result.name
        corrections, notes = scope_corrections(self.gazetteers.corrections, index.entries)
        self.gazetteers, self._notes = (
            replace(self.gazetteers, corrections=corrections),
            self._notes + notes,
        )
        self._versions = {**self._before, **versions_of(settings, self.gazetteers)}
        self._edits = sum(self._fates[fate] for fate in ("added", "changed", "removed"))
        if self._edits:
            self._versions["documents"] = self._collection_key()
        self._versions["rejects"] = key_of(self._problems["rejects"])
        now = self._versions | ({"fresh": "asked for"} if settings.store.fresh else {})
        self.causes = [name for name, version in now.items() if version != self._before.get(name)]

    @property
    def needs_model(self) -> bool:
        return bool(set(self.causes) - {"rejects"})

    def grow(self, tag: Tagger) -> None:
        """Write tonight's collection. `tag` gets only the documents that need it."""
        stored, self._tagged = self._stored, 0
        retag = bool(stored) and "tagger" in self.causes
        if not stored or retag or self._edits:
            result = self.draft.stages.once(
                "tag",
                self._collection_key(),
                lambda folder: write_collection(folder, stored, self._changes, tag, retag),
            )
            stored, self._results["tag"] = (
                Collection.load(self._spark, result, self._index),
                result.name,
            )
            incoming = sum(self._fates[fate] for fate in ("added", "changed"))
            known = self._changes[1].known if self._changes else 0
            self._tagged = stored.size if retag else incoming - known
        self._collection = stored

    def withdraw(self) -> Summary:
        """End a night on which nothing has changed."""
        return Summary(self.draft.withdraw(self._state()), self._report())

    def choose(self, amend: Callable[[DataFrame], DataFrame]) -> Scope:
        """The documents that the model is to see. The stored ones stay the tagger's."""
        comparison = self._changes and self._changes[1]
        collections = self._stored, self._collection
        scope = self._scope = choose_scope(
            self.draft, self.causes, collections, comparison, self.settings
        )
        self.draft.standing = scope.standing
        if (amended := amend(scope.tagged)) is scope.tagged:
            return scope
        inputs = [self._versions[name] for name in (*_NAMING, "toposcope")]
        key = key_of(inputs, bool(scope.standing))
        result = self.draft.stages.once("amend", key, lambda to: amended.write.parquet(to.uri))
        return replace(scope, tagged=load_frame(self._spark, result.folder, amended.schema))

    def join(self, find: Callable[[], Candidates]) -> Candidates:
        """The last run's candidates, if nothing that they depend on has changed."""
        inputs = [self._versions[name] for name in _NAMING]
        key = key_of(inputs, self.settings.model.kind, self._versions["toposcope"])
        self._results["join"] = f"join-{key}"
        return self.draft.stages.value("join", key, find)

    def outset(self) -> Outset:
        """Where the sampler starts: at a killed run's checkpoint, warm, or cold."""
        memory = self._scope.memory
        inputs = {name: version for name, version in self._versions.items() if name != "rejects"}
        key = key_of(inputs, memory and (self._results["counts"], memory.stands))
        checkpoints = Checkpoints(self.draft.stages, key, self.settings.store.checkpoint_seconds)
        return Outset(memory, self._scope.answers, checkpoints, self.draft.closing)

    def remember(self, model: Model, mentions: DataFrame, places: pa.Table) -> None:
        """Keep the counts for the next run, and the figures for the manifest."""
        scope, corrections = self._scope, self.gazetteers.corrections
        self._unused = unused_corrections(corrections, self._collection.tagged, mentions)

        def write(folder: Location) -> dict[str, Any]:
            return write_memory(model.problem, model.fit.report, folder) | scope.facts

        self._results["counts"] = self.draft.stages.save("counts", self.draft.run_id, write).name
        sampler = {"start": "warm" if scope.memory else "cold", "sweeps": model.fit.trace[-1][1]}
        self._last = {
            "shards": model.shards,
            "sampler": sampler | {"documents": scope.documents},
            "counts": {"mentions": mentions.count(), "places": len(places)},
            "top_places": [(row["name"], row["mentions"]) for row in places[:8].to_pylist()],
        }

    def standing_tally(self) -> Tallied | None:
        """The last run's tally of words, where its rows stand."""
        result = self.draft.standing and self.draft.stages.named(self._results["tally"])
        return read_tally(result.folder) if result else None

    def keep_tally(self, tallied: Tallied) -> None:
        write = partial(write_tally, tallied)
        self._results["tally"] = self.draft.stages.save("tally", self.draft.run_id, write).name

    def preview(self) -> Run:
        """Complete the tables. Where only the rejects have changed, the rest are the last run's."""
        self._write_rejects()
        if not self.needs_model:
            self.draft.carry_over()
        return self.draft.preview(self._manifest({}))

    def publish(self, seconds: Mapping[str, float]) -> Summary:
        return Summary(self.draft.publish(self._manifest(seconds), self._state()))

    def _collection_key(self) -> str:
        before = self.draft.state.get("results", {}).get("tag")
        return key_of(before, self._index.result.name, self._versions["tagger"])

    def _write_rejects(self) -> None:
        if not self._changes:
            self.draft.carry_over(REJECTS.name)
        elif self._problems["rejects"]["count"]:
            self.draft.write(REJECTS.name, rejects_of(self._changes[0].rows).coalesce(1))
        else:
            self.draft.write_arrow(REJECTS.name, REJECTS.schema.empty_table())

    def _state(self) -> dict[str, Any]:
        return {
            "versions": self._versions,
            "results": self._results,
            "unused": self._unused,
            **self._recalled.state,
        }

    def _report(self) -> dict[str, Any]:
        """What the night found, whether or not it publishes."""
        fates = self._fates + Counter(unchanged=self._fates["renamed"])
        moved = f"{fates['renamed']:,} documents have moved to other files, and keep their ids"
        return {
            "changes": {fate: fates[fate] for fate in _FATES} | {"tagged": self._tagged},
            "remembered": non_defaults(self._recalled.remembered),
            "problems": self._problems,
            "notes": [
                *self._notes,
                *[moved] * bool(fates["renamed"]),
                *self._unused,
                *tagging_notes(self._collection.languages, self.settings.tagging),
            ],
        }

    def _manifest(self, seconds: Mapping[str, float]) -> dict[str, Any]:
        counts = {"documents": 0} | self._last["counts"] | {"documents": self._collection.size}
        return self._report() | {
            "settings": {k: v for k, v in asdict(self.settings).items() if k != "given"},
            "seed": self.settings.model.seed,
            "shards": self._last["shards"],
            "sampler": self._last["sampler"] if self.needs_model else None,
            "counts": counts | {"rejects": self._problems["rejects"]["count"]},
            "top_places": self._last["top_places"],
            "causes": self.causes if self.draft.previous else ["first run"],
            "reused": self.draft.stages.reused,
            "seconds": seconds,
        }
