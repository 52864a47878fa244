import gzip
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.tagging.builtin import network
from toposcope.tagging.entities import are_demonyms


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
        ("We halted at Ta-chien-lu, and left for Ch'eng-tu.", ["Ta-chien-lu", "Ch'eng-tu"]),
        ("We rode from K[=a]sh[=a]n to [=A]gra.", ["K[=a]sh[=a]n", "[=A]gra"]),
        ("He was buried at Nottin•ham.", ["Nottin•ham"]),
        ("we drove from san antonio to tulsa in a day", ["san antonio", "tulsa"]),
        ("Her sister now teaches in Sri lanka.", ["Sri lanka"]),
        ("The Zulus came down to trade at Durban.", ["Durban"]),
        pytest.param(
            "Il a traversé le golfe de Gascogne avec Martin.",
            ["golfe de Gascogne"],
            marks=pytest.mark.xfail(strict=True, reason="Martin is taken for a town"),
        ),
        ("Su amiga Carmen se mudó de Bilbao a Nueva York.", ["Bilbao", "Nueva York"]),
        ("Lorenzo è partito da Firenze per la Germania.", ["Firenze", "Germania"]),
        ("Willem is van Zwolle naar Frankrijk verhuisd.", ["Zwolle", "Frankrijk"]),
        ("Nous sommes partis de Marseille et le train est arrivé à Lyon.", ["Marseille", "Lyon"]),
    ],
)
def test_kinds_of_text(names, text, expected):
    assert names(text) == expected


USES = """{0} laughed at this. I told {0} to load the guns. {0} said that he was tired, and I paid
{0} his wages. Then {0} and his wife cooked our dinner. "No," answered {0}. I sent for {0} again."""


def test_a_name_is_judged_by_all_its_uses(names):
    sentence = "We thought of Bombay."
    assert names(sentence) == ["Bombay"]
    assert names(f"{USES.format('Bombay')} {sentence}") == []


def test_indian_is_a_demonym_only_where_india_is_meant(tag):
    american = "An Indian village stood by the river. An Indian boy led us to the Indian camp."
    rows = tag([american, f"We landed in India. {american}"])
    found = [[(one["text"], one["demonym"]) for one in row["toponyms"]] for row in rows]
    assert found == [[], [("India", False), *[("Indian", True)] * 3]]


def test_languages_may_share_a_batch(tag):
    texts = ["Nous allons à Brest.", "We went to Hull.", "Мы в Москве.", "Wij wonen in Delft."]
    assert [row["toponyms"] for row in tag(texts)] == [tag([t])[0]["toponyms"] for t in texts]


def test_reported_cases(names, shared_data):
    for case in map(json.loads, (shared_data / "cases.jsonl").read_text().splitlines()):
        found = set(names(case["text"]))
        assert {place["text"] for place in case["places"]} <= found, case["text"]
        assert found.isdisjoint(case["not_places"]), case["text"]


PARTS = ["Rome", "ROME", "rome", "St", "of", "San", "Ro-\nme", "in", "5th", "é", "Ж", "北", "😀"]
PARTS += [" ", " ", " ", "\n", "\n\n", ".", ",", "-", "¬", "'s", "_", "\t", "\0", "river"]
PARTS += ["[=a]", "[", "]", "•", "rue", "de", "le", "französisch"]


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


# Each floor is about two points under the figure in docs/tagging.md.
@pytest.mark.parametrize(
    ("name", "change", "floor"),
    [
        ("gold/lgl", str, 0.79),
        ("gold/geovirus", str.lower, 0.85),
        ("spans/italy_travel", str, 0.82),
        ("spans/hipe2020_de", str, 0.70),
        *((f"spans/wikineural_{code}", str, 0.815) for code in ("fr", "es", "it", "nl")),
    ],
)
def test_accuracy_on_a_gold_set_does_not_drop(tag, shared_data, name, change, floor):
    with gzip.open(shared_data / f"{name}.jsonl.gz", "rt") as lines:
        rows = list(map(json.loads, lines))
    tagged = tag([change(row["text"]) for row in rows], language=rows[0]["lang"])

    def places(rows):
        spans = [(at, one) for at, row in enumerate(rows) for one in row["toponyms"]]
        listed = are_demonyms([one["text"] for _, one in spans])
        kept = (pair for pair, skip in zip(spans, listed, strict=True) if not skip)
        return {(at, one["start"], one["end"]) for at, one in kept if not one.get("demonym")}

    gold, found = places(rows), places(tagged)
    assert 2 * len(gold & found) / (len(gold) + len(found)) >= floor
