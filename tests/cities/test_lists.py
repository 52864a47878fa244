import pandas as pd
import pytest

from toposcope.cities.city import LeftOut
from toposcope.cities.lists import read_cities
from toposcope.cities.towns import country_code, most_populous
from toposcope.core.errors import InputError


def test_the_default_cities_are_whole_cities(us_cities):
    names = {city.name for city in us_cities}
    assert len(us_cities) == 100
    assert {"New York City", "Newark", "Jersey City", "North Las Vegas", "Lexington"} <= names
    assert not names & {"Brooklyn", "Staten Island", "South Boston", "Lexington-Fayette"}


def test_the_default_cities_are_the_reference_ones(us_cities, shared_data):
    reference = pd.read_csv(shared_data / "stats" / "us_cities_minilm.csv")["geonameid"]
    assert {city.place_id for city in us_cities} == set(reference)


def test_other_countries_and_the_world():
    assert [country_code(name) for name in ("de", "Germany", "UK", "World")] == [
        "DE",
        "DE",
        "GB",
        "",
    ]
    assert not [city for city in most_populous("FR", 30) if city.name.startswith("Paris ")]
    assert len({city.country for city in most_populous("", 30)}) > 10
    with pytest.raises(InputError, match="no country 'Narnia'"):
        country_code("Narnia")


def test_a_list_may_say_little_or_much(tmp_path):
    (tmp_path / "list.csv").write_text(
        "My cities\nCity;State;Latitude;Longitude;place_id\n"
        "Portland;Maine;;;\nPortland, OR;;;;\nNew York[d];;;;\nSpringfield;;;;\n"
        "Paris;;33,66;-95,55;\nHobbiton;;-37,87;175,68;\nMordor;;;;\nBoston;MA;;;2988507\n"
    )
    maine, oregon, york, springfield, paris, own, mordor, boston = read_cities(
        str(tmp_path / "list.csv"), ""
    )
    assert [city.admin1 for city in (maine, oregon, york, paris, boston)] == [
        "ME", "OR", "NY", "TX", "MA"
    ]  # fmt: skip
    assert (maine.note, paris.lat, own.lon) == ("", 33.66, 175.68)
    assert springfield.note.startswith("taken to be Springfield, ")
    assert mordor == LeftOut("Mordor", "not in the gazetteer; give its lat and lon")
