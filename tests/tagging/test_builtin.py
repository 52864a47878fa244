import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.tagging.builtin import network


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They moved from Paris, Texas to Salem, OR last year.", ["Paris", "Texas", "Salem", "OR"]),
        ("MACON, Ga. (Reuters) - A jury was chosen on Monday.", ["MACON", "Ga."]),
        ("STORMS BATTER NORWAY AND SWEDEN", ["NORWAY", "SWEDEN"]),
        ("Ohio raised taxes on Tuesday.", ["Ohio"]),
        ("She lives in Gary, IN and works nearby.", ["Gary", "IN"]),
        ("Jack London never lived in London.", ["London"]),
        ("We marched to Mbwanzila, a village on the river.", ["Mbwanzila"]),
        ("They came at last to New\nOrleans and to _Natchez_.", ["New\nOrleans", "Natchez"]),
        ("The ship sailed for Liver-\npool on Friday.", ["Liver-\npool"]),
        ("He was born at Manchcster in 1820.", ["Manchcster"]),
        ("Oslo\nBergen\nTrondheim", ["Oslo", "Bergen", "Trondheim"]),
        ("Peru’s coast is longer than Ecuador's.", ["Peru", "Ecuador"]),
        ("Der Zug fuhr von Winter¬ thur nach München.", ["Winter¬ thur", "München"]),
        ("O comboio partiu de Coimbra para o Porto.", ["Coimbra", "Porto"]),
        ("Nous sommes partis de Marseille et le train est arrivé à Lyon.", ["Marseille", "Lyon"]),
    ],
)
def test_kinds_of_text(names, text, expected):
    assert names(text) == expected


@pytest.mark.xfail(strict=True, reason="a common word that opens a sentence is taken for a town")
def test_reported_cases(names, shared_data):
    for case in map(json.loads, (shared_data / "cases.jsonl").read_text().splitlines()):
        found = set(names(case["text"]))
        assert {place["text"] for place in case["places"]} <= found, case["text"]
        assert found.isdisjoint(case["not_places"]), case["text"]


PARTS = ["Rome", "ROME", "rome", "St", "of", "San", "Ro-\nme", "in", "5th", "é", "Ж", "北", "😀"]
PARTS += [" ", " ", " ", "\n", "\n\n", ".", ",", "-", "¬", "'s", "_", "\t", "\0", "river"]


@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=25).map("".join), max_size=5))
def test_any_text_gives_ordered_spans_whatever_the_batch(tag, texts):
    rows = tag(texts)
    assert [row["toponyms"] for row in rows] == [tag([text])[0]["toponyms"] for text in texts]
    for text, row in zip(texts, rows, strict=True):
        done = 0
        for toponym in row["toponyms"]:
            assert done <= toponym["start"] < toponym["end"] <= len(text)
            assert "\n\n" not in toponym["text"]
            done = toponym["end"]


def test_the_model_is_small():
    assert sum(file.stat().st_size for file in (network.FILE, *network.FILES.values())) < 25e6


def test_tagging_imports_no_spark():
    check = "import sys, toposcope.tagging.taggers; sys.exit('pyspark' in sys.modules)"
    root = network.FILE.parents[4]
    assert subprocess.run([sys.executable, "-c", check], cwd=root, check=False).returncode == 0
