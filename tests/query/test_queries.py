"""The tables, the API and the commands, on a made-up corpus whose words have known homes."""

import csv
import io
import json
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import jensenshannon

from toposcope import words
from toposcope.cli import main
from toposcope.core.errors import InputError
from toposcope.sphere import distance_km
from toposcope.words.divergence import nearest_regions

TOWNS = {
    "Bergen": ("fjord herring", 60.4, 5.3, 1851),
    "Trondheim": ("skerry cathedral", 63.4, 10.4, 1858),
    "Cairo": ("felucca minaret date palm", 30.1, 31.2, 1872),
    "Lima": ("chicha guano", -12.0, -77.0, 1879),
}


def diary(town, author):
    own = TOWNS[town][0]
    friend = "We met Zebedee there, and Zebedee spoke." * (town == "Lima" and author == "=Ann")
    day = f"We stayed in {town} that morning and saw the {own} by the bank. {friend}\n\n"
    return day * 6


@pytest.fixture(scope="module")
def folder(run_job, tmp_path_factory):
    root = tmp_path_factory.mktemp("it's [a]=b")
    rows = [
        {"doc_id": f"{town}{author}", "text": diary(town, author), "author": author, "year": year}
        for town, (*_, year) in TOWNS.items()
        for author in ("=Ann", "Bob")
    ]
    rows[-1]["text"] += "A lone quipu lay ten leagues north of Lima in the sand all that day."
    rows.append({"doc_id": "nowhere", "text": "A rambling meditation, with an \x1b[2J escape."})
    for row in rows:
        starts = [(at, t) for t in TOWNS for at in range(999) if row["text"].startswith(t, at)]
        row["toponyms"] = [{"start": at, "end": at + len(town)} for at, town in starts]
    corpus = tmp_path_factory.mktemp("diaries") / "diaries.jsonl"
    corpus.write_text("".join(json.dumps(row) + "\n" for row in rows))
    out = tmp_path_factory.mktemp("words") / "out"
    run_job(corpus, out, {"tagging.tagger": "given", "model.passage_words": 20, "model.sweeps": 6})
    return str(out.rename(root / "out"))


def km_from(town, row):
    return distance_km(row["lat"], row["lon"], *TOWNS[town][1:3])


def printed(capsys, *arguments):
    assert main(arguments) == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("column", ["p_region", "p_word", "p_shrunk"])
def test_words_peak_at_home(folder, column):
    peaks = words.sql(
        folder,
        f"SELECT word, arg_max(lat, {column}) lat, arg_max(lon, {column}) lon "
        "FROM word_regions GROUP BY word",
    ).set_index("word")
    for town, (own, *_) in TOWNS.items():
        assert all(km_from(town, peaks.loc[word]) < 300 for word in own.split())


def test_the_probabilities_add_up(folder):
    assert np.allclose(words.sql(folder, "SELECT sum(p_region) FROM word_regions GROUP BY word"), 1)
    assert words.sql(folder, "SELECT sum(p_word) FROM word_regions GROUP BY cell").max().item() <= 1


def test_a_word_has_counts_and_examples(folder):
    report = words.word(folder, " FJORD ")
    assert (report.count, report.passages, report.documents) == (12, 12, 2)
    assert report.regions[0]["label"] == "Bergen, Norway"
    assert len(report.examples) == 5
    assert all("fjord" in row["text"] for row in report.examples)


def test_rare_and_general_words_are_faint(folder):
    local, rare, general = (words.word(folder, word) for word in ("guano", "quipu", "morning"))
    assert local.geographic > 0.6 > 0.2 > rare.geographic > general.geographic
    assert rare.regions[0]["p_shrunk"] < local.regions[0]["p_shrunk"] / 2


def test_a_phrase_is_counted_as_a_word_is(folder):
    phrase, word = words.word(folder, "Date-Palm"), words.word(folder, "palm")
    assert (phrase.count, phrase.passages) == (12, 12)
    assert phrase.geographic == pytest.approx(word.geographic, abs=0.02)
    assert phrase.regions[0]["cell"] == word.regions[0]["cell"]
    assert words.word(folder, "the").documents == 8


def test_unknown_words_suggest_known_ones(folder):
    with pytest.raises(InputError, match="did you mean felucca"):
        words.word(folder, "feluca")
    with pytest.raises(InputError, match="did you mean Bergen"):
        words.place(folder, "Bergn")
    for typed in ("fjor", "'; DROP TABLE words; --", "a(b", "$w \\"):
        with pytest.raises(InputError, match="does not occur"):
            words.word(folder, typed)


def test_a_word_of_a_placeless_document_has_no_regions(folder, capsys):
    assert words.word(folder, "meditation").regions == []
    shown = printed(capsys, "word", folder, "meditation")
    assert "name no place" in shown
    assert "\x1b" not in shown


def test_context_chooses_among_a_words_regions(folder):
    for town, context in (("Cairo", "felucca"), ("Lima", "the guano")):
        assert km_from(town, words.word(folder, "bank", context=context).regions[0]) < 300


def test_a_place_has_mentions_and_its_own_words(folder):
    report = words.place(folder, "lima, Peru", mentions=3)
    assert (report.place["country"], report.place["mentions"]) == ("PE", 13)
    assert {row["word"] for row in report.words[:2]} == {"chicha", "guano"}
    assert [("Lima" in row["text"]) for row in report.mentions] == [True] * 3
    assert words.place(folder, report.place["place_id"]).place == report.place
    with pytest.raises(InputError, match="only Lima, PE"):
        words.place(folder, "Lima, Ohio")


def test_only_the_nearby_measure_sees_neighbours(folder):
    def score(measure):
        rows = words.similar(folder, "fjord", measure=measure, top=99)
        return {row["word"]: row["similarity"] for row in rows}

    for measure in ("cosine", "jaccard", "nearby"):
        assert score(measure)["herring"] == pytest.approx(1, abs=1e-4)
        assert "guano" not in score(measure)
    assert score("nearby")["skerry"] > 0.2 + score("cosine").get("skerry", 0)


def test_a_new_text_is_located_by_its_words(folder):
    rows = words.locate(folder, ["A minaret, that morning.", "xyzzy", "Herring!"], top=1)
    assert [row["text"] for row in rows] == [0, 2]
    assert km_from("Cairo", rows[0]) < 300 > km_from("Bergen", rows[1])
    assert rows[0]["clues"].startswith("minaret")


def test_centres_follow_the_metadata(folder):
    early, late = words.centre(folder, by="decade")
    assert (early["group"], early["documents"], late["group"]) == (1850, 4, 1870)
    assert early["label"].endswith("Norway")
    assert sum(row["share"] for row in late["regions"]) == pytest.approx(1)
    assert km_from("Lima", words.centre(folder, where="year = 1879")[0]) < 300
    with pytest.raises(InputError, match="authr"):
        words.centre(folder, by="authr")


def test_vectors_are_saved_in_both_word2vec_formats(folder, tmp_path):
    found = words.vectors(folder)
    found.save(tmp_path / "v.txt")
    found.save(tmp_path / "v.bin")
    head, *lines = (tmp_path / "v.txt").read_text().splitlines()
    assert head == f"{len(found.words)} {len(found.regions)}"
    vector = np.array({w: v for w, *v in map(str.split, lines)}["fjord"], float)
    assert found.regions[vector.argmax()]["label"] == "Bergen, Norway"
    stored = (tmp_path / "v.bin").read_bytes().split(b"\nfjord ")[1]
    assert np.allclose(np.frombuffer(stored, "<f4", len(vector)), vector, atol=1e-4)


def test_expressions_have_their_table(folder):
    (row,) = words.sql(folder, "FROM expressions").to_dict("records")
    assert row["text"] == "ten leagues north of Lima"
    assert row["lat"] == pytest.approx(-11.61, abs=0.02)


def test_answers_come_as_json_and_as_harmless_csv(folder, capsys):
    query = "SELECT DISTINCT author, -1 AS n, 'nan'::DOUBLE AS x FROM documents ORDER BY 1 LIMIT 1"
    rows = list(csv.reader(io.StringIO(printed(capsys, "sql", folder, query, "--csv"))))
    assert rows == [["author", "n", "x"], ["'=Ann", "-1", ""]]
    answer = json.loads(printed(capsys, "sql", folder, query, "--format", "json"))
    assert answer == [{"author": "=Ann", "n": -1, "x": None}]
    assert main(["sql", folder, "FROM nothing"]) == 2
    assert "word_regions" in capsys.readouterr().err


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_every_command_prints_in_every_form(folder, capsys, form):
    for command, *rest in (
        ("word", "date", "palm"),
        ("place", "Cairo"),
        ("similar", "felucca"),
        ("locate", "a minaret"),
        ("centre", "--by", "author", "--regions", "all"),
    ):
        assert "Cairo" in printed(capsys, command, folder, *rest, "--format", form)


def test_the_commands_load_nothing_slow(folder):
    code = (
        "import sys; from toposcope.cli import main\n"
        "for name in 'word', 'place', 'similar', 'locate': main([name, sys.argv[1], 'Cairo'])\n"
        "assert not {'pyspark', 'numba', 'pandas'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, folder], check=True, capture_output=True)


def test_the_divergence_is_jensen_shannons():
    rng = np.random.default_rng(0)
    counts = rng.random((6, 30)) * (rng.random((6, 30)) < 0.5)
    region, rank, other, divergence = nearest_regions(sparse.csr_array(counts), 5)
    assert np.allclose(divergence, jensenshannon(counts[region], counts[other], 2, axis=1) ** 2)
    assert (np.diff(divergence)[rank[1:] > 1] >= 0).all()
    assert len(region) == 30
