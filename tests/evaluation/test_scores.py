import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import mannwhitneyu

from toposcope.cli import main
from toposcope.core.errors import InputError
from toposcope.corpus.settings import CorpusSettings
from toposcope.evaluation import measures
from toposcope.evaluation.gold import mask_coordinates, read_gold
from toposcope.evaluation.misses import check_writable
from toposcope.evaluation.report import render
from toposcope.evaluation.scores import OURS, score


def toponym(start, end, lat, lon, place_id=None, **peers):
    return {"start": start, "end": end, "lat": lat, "lon": lon, "geonames_id": place_id} | (
        {"peer_error_km": peers} if peers else {}
    )


GOLD = [
    {
        "doc_id": "a",
        "text": "Oslo and Rome and Zorb",
        "lat": 59.9,
        "lon": 10.7,
        "toponyms": [
            toponym(0, 4, 59.91, 10.75, 3143244, rival=0),
            toponym(9, 13, 34.26, -85.16, 4219762, rival=500),
            toponym(18, 22, None, None),
        ],
    },
    {"doc_id": "b", "text": "Lima", "toponyms": [toponym(0, 4, -12.04, -77.03)]},
]


def test_scores_of_known_answers(write_jsonl):
    gold = read_gold([str(write_jsonl(GOLD))], CorpusSettings())
    columns = ["doc_id", "start_char", "end_char", "place_id", "lat", "lon", "confidence"]
    rows = [
        ("a", 0, 4, 3143244, 59.91, 10.75, 0.9),
        ("a", 9, 13, None, 34, -85, 0.6),
        ("a", 14, 17, 1, 0, 0, 0.1),
    ]
    locations = pd.DataFrame({"doc_id": ["a"], "lat": [60.9], "lon": [10.7]})
    report = score(gold, {OURS: pd.DataFrame(rows, columns=columns)}, locations, seed=0)

    def values(scores):
        return {key: round(v["value"], 3) for key, v in scores.items() if isinstance(v, dict)}

    assert values(report["spans"]) == {"precision": 0.667, "recall": 0.5, "f1": 0.571}
    ours = values(report["resolution"]["systems"][OURS])
    assert (ours["accuracy_161km"], ours["accuracy_161km_places_only"]) == (0.667, 0.333)
    assert (ours["exact_id"], ours["calibration_error"]) == (0.5, 0.25)
    assert ours["mean_error_km"] > 20_039 / 3
    beside = report["resolution_beside_peers"]
    assert (beside["mentions"], values(beside["systems"]["rival"])["toposcope_lead"]) == (2, 0.5)
    assert values(report["document_location"])["median_error_km"] == pytest.approx(111.2, abs=0.1)
    assert "20039" not in render(report).split("Resolution")[0]
    assert ".667 (" in render(report)


def test_weighted_measures_equal_plain_ones_on_repeated_rows():
    generator = np.random.default_rng(0)
    values, right = generator.random(50).round(1), generator.random(50) < 0.6
    weights = generator.integers(4, size=50)
    many, many_right = np.repeat(values, weights), np.repeat(right, weights)
    pairs = many_right.sum() * (~many_right).sum()
    expected = mannwhitneyu(many[many_right], many[~many_right]).statistic / pairs
    assert measures.auroc(values, right)(weights * 1.0) == pytest.approx(expected)
    assert measures.median(values)(weights * 1.0) == np.median(many)


def test_mentions_of_one_document_are_resampled_together():
    right = np.repeat([0.0, 1.0] * 5, 100)
    by_document = measures.Bootstrap(pd.Series(np.arange(1000) // 100), 0).estimate(
        measures.mean(right)
    )
    assert by_document.value == 0.5
    assert by_document.high - by_document.low > 0.4


def test_printed_coordinates_are_masked_in_place():
    text = "It lies at 40°44′27″N 84°6′54″W (40.740700, -84.114997), 12.5 km away."
    masked = mask_coordinates(text)
    assert len(masked) == len(text)
    assert masked.split() == ["It", "lies", "at", "(", "),", "12.5", "km", "away."]


def test_data_without_answers_is_refused(write_jsonl):
    with pytest.raises(InputError, match="marks no toponyms"):
        read_gold([str(write_jsonl([{"text": "Oslo"}]))], CorpusSettings())


def test_the_command_scores_beside_the_baselines(spark, write_jsonl, capsys):
    arguments = ["evaluate", str(write_jsonl(GOLD)), "--tagger", "given", "--json"]
    assert main([*arguments, "--set", "sweeps=2"]) == 0
    systems = json.loads(capsys.readouterr().out)["resolution_beside_peers"]["systems"]
    assert list(systems) == [OURS, "paper", "population", "random", "rival"]
    assert systems["population"]["accuracy_161km"]["value"] == 0.5


def test_the_errors_file_lists_each_miss_and_replaces_only_its_like(spark, write_jsonl, tmp_path):
    homely = {
        "doc_id": "=c",
        "text": "In Perth",
        "home": "Dundee",
        "toponyms": [toponym(3, 8, 56.4, -3.4)],
    }
    gold, file = (
        write_jsonl([*GOLD, homely, homely | {"doc_id": "=d", "home": None}]),
        tmp_path / "misses.csv",
    )
    arguments = ["evaluate", str(gold), "--tagger", "given", "--set", "sweeps=2", "--errors"]
    assert main([*arguments, str(file)]) == 0
    misses = pd.read_csv(file)
    assert misses[["doc_id", "miss", "country", "context"]].values.tolist() == [
        ["a", "wrong place", "IT", "Oslo and [Rome] and Zorb"],
        ["'=d", "wrong place", "AU", "In [Perth]"],
    ]
    assert (misses.gold_place_id[0], misses.error_km[0]) == (4219762, pytest.approx(8100, abs=150))
    check_writable(file)
    before = gold.read_bytes()
    assert main([*arguments, str(gold)]) != 0
    assert gold.read_bytes() == before


def test_a_reference_alone_is_located_by_the_gazetteer(write_jsonl):
    referring = {"doc_id": "c", "text": "Oslo", "toponyms": [toponym(0, 4, None, None, 3143244)]}
    gold = read_gold([str(write_jsonl([*GOLD, referring]))], CorpusSettings())
    assert gold.mentions.lat.iloc[-1] == pytest.approx(59.91, abs=0.01)
