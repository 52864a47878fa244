from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import toposcope
from toposcope.gazetteer.embedded import DATA
from toposcope.gazetteer.matching import match_embedded
from toposcope.gazetteer.spelling import spelling_costs


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("amoor", "Amur River"),
        ("koom", "Qom"),
        ("cosseir", "Al Quşayr"),
        ("couentry", "Coventry"),
        ("nottin•ham", "Nottingham"),
        ("cābridge", "Cambridge"),
        ("blrmlngliam", "Birmingham"),
        ("brlftoi", "Bristol"),
        ("rnanchester", "Manchester"),
    ],
)
def test_an_old_spelling_has_its_place_among_its_candidates(written, name):
    found = match_embedded([written]).to_pandas().query("name == @name")
    assert found.spelling.min() > 0


def test_a_respelling_is_trusted_as_far_as_the_context_supports_it():
    texts = ["We rode from Tehran to Koom and Kashan.", "We drove from Dallas to Koom and Waco."]
    persia, texas = toposcope.geoparse(texts).query("text == 'Koom'").itertuples()
    assert (persia.name, persia.country) == ("Qom", "IR")
    assert texas.country != "IR" or texas.confidence < 0.5


@pytest.mark.parametrize(
    ("written", "name"),
    [
        pytest.param(
            "île d'elbe",
            "Elba",
            marks=pytest.mark.xfail(strict=True, reason="listed islands have few French names"),
        ),
        ("île d'ouessant", "Ushant"),
        ("città di palermo", "Palermo"),
        ("insel rügen", "Rügen"),
        ("halle a. d. saale", "Halle (Saale)"),
        ("mouth of the orinoco", "Orinoco River"),
    ],
)
def test_the_words_around_a_name_may_be_left_out(written, name):
    assert name in match_embedded([written])["name"].to_pylist()


def test_one_languages_wording_does_not_cut_anothers_names():
    assert "Arthur" not in match_embedded(["port arthur"])["name"].to_pylist()


def test_a_name_has_the_same_candidates_whatever_else_is_asked():
    def candidates(names):
        found = match_embedded(names).to_pandas().query("toponym == 'kooma'")
        return sorted(zip(found.place_id, found.spelling, strict=True))

    others = [first + "a" + second + "oo" for first in "bdgkp" for second in "bdfgklmnprst"]
    assert candidates(["kooma"]) == candidates([*others, "kooma"])


def test_the_costs_are_those_of_a_plain_search():
    rows = pq.read_table(DATA / "spellings.parquet").to_pylist()
    rules = {(row["written"], row["known"]): row["cost"] for row in rows}

    @cache
    def cost(written, known):
        if not (written and known):
            return np.inf if written or known else 0
        steps = [(i, j) for i in (1, 2) for j in (1, 2) if i <= len(written) and j <= len(known)]
        costs = [
            rules.get((written[:i], known[:j]), np.inf) + cost(written[i:], known[j:])
            for i, j in steps
        ]
        return min(*costs, cost(written[1:], known[1:]) if written[0] == known[0] else np.inf)

    random = np.random.default_rng(0)
    left, right = (
        ["".join(random.choice(list("aouckhs"), random.integers(1, 7))) for _ in range(300)]
        for _ in range(2)
    )
    exact = np.array([cost(f"_{a}_", f"_{b}_") for a, b in zip(left, right, strict=True)])
    found = spelling_costs(pa.array(left), pa.array(right), 12.005)
    assert found == pytest.approx(np.where(exact <= 12.005, exact, np.inf), abs=1e-4)
    assert 30 < np.isfinite(found).sum() < 270
