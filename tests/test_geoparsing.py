import json
import subprocess
import sys

import pandas as pd
import pytest

import toposcope
from toposcope.core.errors import InputError
from toposcope.sphere import distance_km

TEXTS = [
    "The bus runs from Oakville to Hamilton and Toronto.",
    "",
    "Hamilton, New Zealand, lies south of Auckland. Later we came to Zorbington.",
    "Nothing happened.",
    "🦉 Kenya's team landed in Buenos\nAires.",
]


def test_each_result_is_independent_of_the_other_texts():
    together = toposcope.geoparse(TEXTS)
    alone = [toposcope.geoparse([text]).assign(doc_id=at) for at, text in enumerate(TEXTS)]
    pd.testing.assert_frame_equal(
        together, pd.concat([f for f in alone if len(f)], ignore_index=True)
    )
    assert together.query("text == 'Hamilton'").country.tolist() == ["CA", "NZ"]
    for row in together.itertuples():
        assert TEXTS[row.doc_id][row.start_char : row.end_char] == row.text


def test_no_texts_give_the_same_columns():
    assert list(toposcope.geoparse([])) == list(toposcope.geoparse(TEXTS))


@pytest.mark.parametrize(
    ("texts", "ids"),
    [
        (iter(["In Peru.", None, "In Chile."]), [0, 2]),
        ({"z": "In Peru.", "m": float("nan"), "a": "In Chile."}, ["z", "a"]),
        ({("a", 1): "In Peru.", ("a", 2): "In Chile."}, [("a", 1), ("a", 2)]),
        (pd.Series(["In Peru.", pd.NA, "In Chile."], [7, 8, 7], dtype="string"), [7, 7]),
        (pd.DataFrame({"text": ["In Peru.", "In Chile."]}, index=[5, 3]), [5, 3]),
        (pd.DataFrame({"ID": ["b", "a"], "Text": ["In Peru.", "In Chile."], 0: 1}), ["b", "a"]),
        (pd.DataFrame({"doc_id": [2, 1], "text": ["In Peru.", "In Chile."], "lang": None}), [2, 1]),
    ],
)
def test_texts_keep_their_ids_and_a_missing_one_has_no_names(texts, ids):
    found = toposcope.geoparse(texts)
    assert (found.doc_id.tolist(), found.country.tolist()) == (ids, ["PE", "CL"])


def test_a_gazetteer_adds_places_and_a_correction_finds_its_document(tmp_path):
    (tmp_path / "own.csv").write_text("name,lat,lon\nZorbington,10,20\n")
    (tmp_path / "fixes.csv").write_text("name,doc_id,lat,lon\nPerth,b,56.4,-3.43\n")
    texts = {"a": "We left Zorbington for Perth, Australia.", "b": "We left Perth, Australia."}
    files = {"gazetteer": tmp_path / "own.csv", "corrections": tmp_path / "fixes.csv"}
    found = toposcope.geoparse(texts, **files).query("text != 'Australia'")
    assert found.lat.round().tolist() == [10, -32, 56]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("Paris", "a list"),
        (["a", 5], "text 1 is of type int"),
        ({"text": ["Paris"]}, "text 'text' is of type list"),
        (pd.DataFrame({"speech": ["Paris"]}), "no column 'text'; it has: speech"),
    ],
)
def test_what_is_not_a_list_of_strings_is_refused(texts, message):
    with pytest.raises(InputError, match=message):
        toposcope.geoparse(texts)


def test_it_does_not_load_spark(repository):
    code = "import sys, toposcope; toposcope.geoparse(['Rome']); exit('pyspark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=repository / "lib").returncode == 0


def test_a_finished_run_is_a_prior(demo):
    text = "We drove the sleigh through the snow to Windsor for maple sugar."
    without, informed = (toposcope.geoparse([text], prior=prior).iloc[0] for prior in (None, demo))
    assert informed.country == "CA"
    assert without.country != "CA" or informed.confidence > without.confidence
    assert toposcope.geoparse([*TEXTS, text], prior=demo).confidence.iloc[-1] == pytest.approx(
        informed.confidence
    )


def test_the_reported_kinds_of_text(shared_data):
    cases = [json.loads(line) for line in (shared_data / "cases.jsonl").read_text().splitlines()]
    found, failed = toposcope.geoparse([case["text"] for case in cases]), []
    for at, case in enumerate(cases):
        mentions = found[found.doc_id == at]
        failed += [
            (case["kind"], name) for name in case["not_places"] if name in set(mentions.text)
        ]
        for place in case["places"]:
            named = mentions[mentions.text == place["text"]]
            if not (
                distance_km(named.lat, named.lon, place["lat"], place["lon"]) <= place["km"]
            ).any():
                failed.append((case["kind"], place["text"]))
    assert not failed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Trucks ran from Athens, OH to Naples, Maine.", {"Athens": "US", "Naples": "US"}),
        ("DUBLIN, Calif. (Reuters) - Prices rose.", {"DUBLIN": "US", "Reuters": None}),
        ("STORM HITS ST. LOUIS, MO. AND TULSA, OKLA.", {"ST. LOUIS": "US", "STORM": None}),
        ("He moved to Indiana.", {"Indiana": "US"}),
        ("Nevada passed the bill.", {"Nevada": "US"}),
        ("He moved from Japan to the U.K. in May.", {"U.K.": "GB", "May": None}),
        ("Chilean miners went on strike.", {"Chilean": "CL"}),
        ("Dr. Paul York, Ph.D., quoted Virginia Woolf.", {"York": None, "Virginia": None}),
        (
            "Nice work. Mobile phones are off, or so it says.",
            {"Nice": None, "Mobile": None},
        ),
        ("We drove from Malaga to Vila Nova de Gaia.", {"Malaga": "ES", "Vila Nova de Gaia": "PT"}),
        (
            "Bath time is over. Mobile phones are off, or so it says.",
            {"Bath": None, "Mobile": None},
        ),
        pytest.param(
            "Traders from Mali, Quorvistan and Chad met.",
            {"Mali": "ML", "Chad": "TD"},
            marks=pytest.mark.xfail(strict=True, reason="Chad is taken for a person"),
        ),
        ("The ferry from Hamilton called at Oakville and Toronto.", {"Hamilton": "CA"}),
        ("Traders from Mali, Quorvistan and Ghana met.", {"Mali": "ML", "Ghana": "GH"}),
        ("Norway’s fleet (based at Bergen) beat Iceland's.", {"Norway": "NO", "Iceland": "IS"}),
        ("🎉🇫🇷 We are in Lyon.", {"Lyon": "FR"}),
        ("We came to New\r\nOrleans from _Memphis_.", {"New\r\nOrleans": "US", "Memphis": "US"}),
        ("It was dry in Swakopmund.", {"Swakopmund": "NA"}),
        (
            "We went from Smyrna to Peking by way of Siam.",
            {"Smyrna": "TR", "Peking": "CN", "Siam": "TH"},
        ),
        ("Trains link Newcastle with Maitland, Gosford and Sydney.", {"Newcastle": "AU"}),
        ("She left Birmingham, England, for Birmingham, Alabama.", {"Birmingham": "US"}),
        ("From Paris, France, and Lyon he flew to Paris, Texas.", {"Paris": "US"}),
        ("Both Moscow, Russia, and Moscow, Idaho, had snow.", {"Moscow": "US"}),
    ],
)
def test_kinds_of_text_that_trouble_geoparsers(text, expected):
    found = toposcope.geoparse([text])
    countries = dict(zip(found.text, found.country.fillna(""), strict=True))
    assert {name: countries.get(name) for name in expected} == expected


@pytest.mark.parametrize(
    ("text", "demonym", "country"),
    [
        ("Le gouvernement italien a signé le traité.", "italien", "IT"),
        ("La empresa japonesa no quiso vender.", "japonesa", "JP"),
        ("Il governo francese non ha risposto.", "francese", "FR"),
        ("De Duitse regering heeft het niet gedaan.", "Duitse", "DE"),
        ("Die spanische Flotte ist nicht gekommen.", "spanische", "ES"),
        ("O governo francês não respondeu.", "francês", "FR"),
        pytest.param(
            "O navio inglês não chegou a tempo.",
            "inglês",
            "GB",
            marks=pytest.mark.xfail(strict=True, reason="it is taken for the language"),
        ),
    ],
)
def test_every_language_has_demonyms(text, demonym, country):
    found = toposcope.geoparse([text])
    assert found[["text", "demonym", "country"]].values.tolist() == [[demonym, True, country]]


@pytest.mark.parametrize("text", ["Мы приехали в Москву вечером.", "我们昨天到了北京。"])
def test_another_language_gets_a_warning(text):
    with pytest.warns(UserWarning, match="unknown language was tagged by the gazetteer's names"):
        toposcope.geoparse([text])
