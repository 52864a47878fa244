"""What a run must redo, decided once from what has changed since the last one."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

# Nothing that the model sees has changed; only the changed documents are sampled, and the other
# rows are copied; all are sampled from the last run's counts; all are sampled from nothing.
Sampling = Literal["none", "changed", "warm", "cold"]

_NEED_NO_MODEL = {"rejects", "file names", "atlas"}
_NEED_COLD_START = {"tagger", "gazetteer", "model", "fresh"}
_MOST_CHANGE_FOR_WARM = 0.5


@dataclass(frozen=True)
class Inputs:
    """All that a run's tables depend on."""

    versions: Mapping[str, str]  # Of the `documents`, `tagger`, `gazetteer`, `model` and so on.
    documents: int
    text_bytes: int
    metadata: Mapping[str, str]  # The type of each of the user's own columns.


@dataclass(frozen=True)
class LastRun:
    """What the published run was made from, and what is left of it."""

    inputs: Inputs
    changed_share: float | None  # Since all were last sampled. None if its counts are gone.
    is_whole: bool  # Whether its tables and its tally of words are all there.


@dataclass(frozen=True)
class Changes:
    """What a corpus does to the stored documents."""

    counts: Counter[str]  # How many are `added`, `changed`, `removed` and so on.
    text_bytes: int = 0  # Of the added and changed ones.
    known: int = 0  # How many of those have a text that is tagged already.

    @property
    def incoming(self) -> int:
        return self.counts["added"] + self.counts["changed"]

    @property
    def edits(self) -> int:
        return self.incoming + self.counts["removed"]


@dataclass(frozen=True)
class Plan:
    """`causes` are the inputs that differ from the last run's. With none, nothing is published."""

    inputs: Inputs
    causes: tuple[str, ...]
    retag: bool  # Whether the stored documents are tagged again.
    sampling: Sampling
    changed_share: float = 0.0  # Of the collection, since all of it was sampled.
    keeps_answers: bool = False  # Whether the unchanged documents' last answers are favoured.

    @property
    def names_version(self) -> list[str]:
        """The versions of all that decides the names and their candidates."""
        return [self.inputs.versions[k] for k in ("documents", "tagger", "gazetteer", "toposcope")]


def plan_run(
    last: LastRun | None,
    now: Inputs,
    changes: Changes,
    *,
    fresh: bool = False,
    resample_share: float = 0.0,
    keeps_answers: bool = True,
) -> Plan:
    """The plan for a run, as the table in `docs/nightly.md` gives it.

    Up to `resample_share` of the collection may change before all of it is sampled again. That
    needs a model that `keeps_answers` from run to run.
    """
    before = last.inputs.versions if last else {}
    causes = (*(k for k, v in now.versions.items() if v != before.get(k)), *["fresh"] * fresh)
    if last and set(causes) <= _NEED_NO_MODEL:
        return Plan(now, causes, False, "none")
    cold = Plan(now, causes, bool(last) and "tagger" in causes, "cold")
    if not last or last.changed_share is None or _NEED_COLD_START.intersection(causes):
        return cold
    most_bytes = max(now.text_bytes, last.inputs.text_bytes, 1)
    growth = abs(now.text_bytes - last.inputs.text_bytes) / most_bytes
    share = max(changes.edits / max(now.documents, last.inputs.documents), growth)
    if last.changed_share + share > _MOST_CHANGE_FOR_WARM:
        return cold
    keeps_answers &= last.is_whole and set(causes) <= {"documents", "columns", *_NEED_NO_MODEL}
    if keeps_answers and "columns" not in causes and last.changed_share + share <= resample_share:
        share = max(share, changes.text_bytes / most_bytes)  # A long document was edited.
        if last.changed_share + share <= resample_share:
            return Plan(now, causes, False, "changed", last.changed_share + share)
    return Plan(now, causes, False, "warm", last.changed_share + share, keeps_answers)
