"""Each row of the manual's table of what is redone."""

from collections import Counter
from dataclasses import replace

import pytest

from toposcope.store.plan import Changes, Inputs, LastRun, plan_run

NAMES = "documents", "columns", "rejects", "tagger", "gazetteer", "model", "toposcope"
LAST = LastRun(Inputs(dict.fromkeys(NAMES, "old"), 100, 1000, {"year": "bigint"}), 0.0, True)


def plan(*causes, edited=0, text_bytes=10, last=LAST, **options):
    versions = LAST.inputs.versions | dict.fromkeys(causes, "new")
    now = replace(LAST.inputs, versions=versions)
    changes = Changes(Counter(changed=edited), text_bytes)
    return plan_run(last, now, changes, resample_share=0.1, **options)


@pytest.mark.parametrize(
    ("causes", "edited", "sampling"),
    [
        ((), 0, "none"),
        (("rejects",), 0, "none"),
        (("documents",), 10, "changed"),
        (("file names",), 0, "none"),
        (("documents", "columns"), 1, "warm"),
        (("documents",), 11, "warm"),
        (("documents",), 51, "cold"),
        (("tagger",), 0, "cold"),
        (("gazetteer",), 0, "cold"),
        (("model",), 0, "cold"),
        (("toposcope",), 0, "warm"),
    ],
)
def test_each_change_redoes_what_it_must(causes, edited, sampling):
    found = plan(*causes, edited=edited)
    assert (found.causes, found.sampling, found.retag) == (causes, sampling, "tagger" in causes)


def test_a_first_or_fresh_run_starts_cold():
    for found in (plan(last=None), plan(fresh=True)):
        assert (found.sampling, found.retag) == ("cold", False)


def test_changes_add_up_from_run_to_run():
    assert plan("documents", edited=3, last=replace(LAST, changed_share=0.05)).changed_share == 0.08
    assert plan("documents", edited=3, last=replace(LAST, changed_share=0.08)).sampling == "warm"


@pytest.mark.parametrize(
    ("options", "sampling", "keeps_answers"),
    [
        ({"text_bytes": 500}, "warm", True),
        ({"keeps_answers": False}, "warm", False),
        ({"last": replace(LAST, is_whole=False)}, "warm", False),
        ({"last": replace(LAST, changed_share=None)}, "cold", False),
    ],
)
def test_rows_are_copied_only_where_they_still_hold(options, sampling, keeps_answers):
    found = plan("documents", edited=1, **options)
    assert (found.sampling, found.keeps_answers) == (sampling, keeps_answers)
