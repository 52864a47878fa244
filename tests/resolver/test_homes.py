import pandas as pd
import pytest

from toposcope import geoparse
from toposcope.core.errors import InputError

FAIR = "The fair at Boston opens on Monday."


@pytest.mark.parametrize(
    ("text", "home", "countries"),
    [
        (FAIR, "", ["US"]),
        (FAIR, "Boston, Lincolnshire", ["GB"]),
        (FAIR, "boston (UK)", ["GB"]),
        (FAIR, "Boston", ["US"]),
        (FAIR, "Skegness", ["GB"]),
        ("Snow closed the schools of London.", "London, Ontario", ["CA"]),
        ("He has moved to Perth.", "Scotland", ["GB"]),
        ("The old bridge at Toledo is shut.", "Spain", ["ES"]),
        ("The old bridge at Toledo is shut.", "Ohio", ["US"]),
        ("The treaty was signed in Paris and in Moscow.", "Houston", ["FR", "RU"]),
        ("Ships sail weekly to New York.", "Manchester, England", ["US"]),
        ("She flew to Boston, Massachusetts.", "Boston, Lincolnshire", ["US", "US"]),
    ],
)
def test_a_home_favours_its_own_places_within_reason(text, home, countries):
    assert geoparse([text], home=home).country.tolist() == countries


def test_a_texts_own_home_beats_the_default_unless_it_is_no_place():
    homes = ["Salem, Massachusetts", None, "", "https://example.org/~me", 7]
    found = geoparse(pd.DataFrame({"text": FAIR, "Home": homes}), home="Skegness")
    assert found.country.tolist() == ["US", "GB", "GB", "GB", "GB"]


@pytest.mark.parametrize(
    ("others", "country"),
    [("Bridport and Blandford Forum", "GB"), ("Nantucket and Chicopee", "US")],
)
def test_an_ambiguous_home_is_the_one_near_which_the_texts_name_places(others, country):
    found = geoparse(
        ["The mayor of Weymouth is ill.", f"Rain fell in {others}."], home="Dorchester"
    )
    assert found.country[0] == country


def test_an_unknown_place_is_put_near_home():
    (lat,) = geoparse(["A fire broke out at Quillfeather Green."], home="Dundee").lat
    assert lat == pytest.approx(56.5, abs=0.3)


@pytest.mark.parametrize("home", ["Xqzzt", "Boston, Xqzzt", ","])
def test_a_default_home_that_is_no_place_is_refused(home):
    with pytest.raises(InputError, match="is not in the gazetteer"):
        geoparse([FAIR], home=home)


def test_the_job_takes_the_setting_and_the_column(run_job, write_jsonl, tmp_path):
    rows = [{"doc_id": "a", "text": FAIR}, {"doc_id": "b", "text": FAIR, "Home": "Salem, Mass."}]
    run = run_job(write_jsonl(rows), tmp_path / "out", {"home": "Skegness"})
    assert run.table("mentions").sort_values("doc_id").country.tolist() == ["GB", "US"]
