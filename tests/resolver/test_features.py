import pytest

from toposcope.sphere import distance_km


@pytest.fixture
def answer(model_tables):
    return lambda text, name: model_tables([text])["mentions"].query("text == @name").iloc[0]


@pytest.mark.parametrize(
    ("text", "name", "kind"),
    [
        ("Ships sail from [Liverpool] to [New York] weekly.", "New York", "town"),
        ("Voters in [Vermont], [New York] and [Ohio] were polled.", "New York", "state"),
        ("[New York] lawmakers have gone home.", "New York", "state"),
        ("We lay a week at [Bahia], taking in water.", "Bahia", "town"),
        ("Cattle graze in [Bahia], [Piauí] and [Ceará].", "Bahia", "state"),
        ("The steamer runs from [Montreal] to [Quebec].", "Quebec", "town"),
        ("Taxes rose in [Ontario] and [Quebec].", "Quebec", "state"),
        ("The provinces of [Mendoza], [Salta] and [San Luis] voted.", "San Luis", "state"),
        ("A mill in [Bessemer], [Alabama] has closed.", "Alabama", "state"),
        ("We rafted down the [Colorado] for a week.", "Colorado", "river"),
        ("From [Toledo] and [Dayton] they retired to [Florida].", "Florida", "state"),
        pytest.param(
            "From [Pittsburgh] and [Uniontown] they retired to [California].",
            "California",
            "state",
            marks=pytest.mark.xfail(strict=True, reason="a town of that name lies between the two"),
        ),
    ],
)
def test_a_city_its_province_and_its_river_are_told_apart(answer, text, name, kind):
    assert answer(text, name).kind == kind


@pytest.mark.parametrize(
    ("text", "name", "lat", "lon"),
    [
        ("Write to 4 Mill Lane, [Newport] NP20 4AX, [Wales].", "Newport", 51.59, -3.0),
        ("Box 9, [Richmond] [VIC] 3121, [Australia].", "Richmond", -37.82, 145.0),
        ("Box 9, [Salem], 01970 [Massachusetts].", "Salem", 42.52, -70.9),
        ("Paul wrote from [Ephesus] to [Philippi] and [Corinth].", "Philippi", 41.01, 24.29),
        ("The priests of [Memphis] crowned the young pharaoh.", "Memphis", 29.85, 31.25),
        ("The barge left [Memphis] for [Vicksburg].", "Memphis", 35.15, -90.05),
        ("The canal joins [Troy], [Utica] and [Syracuse] to [Buffalo].", "Utica", 43.1, -75.23),
        ("Prices have doubled in [Bali].", "Bali", -8.4, 115.2),
        ("News of [Egypt] has reached [Slough] and [Maidenhead].", "Egypt", 26.5, 30),
        ("Coaches run from [Woodstock] by [London] to [Sarnia].", "London", 42.98, -81.23),
        ("Coaches run from [Woodstock] by [Oxford] to [London].", "London", 51.51, -0.13),
    ],
)
def test_postcodes_periods_and_neighbours_decide(answer, text, name, lat, lon):
    mention = answer(text, name)
    assert distance_km(mention.lat, mention.lon, lat, lon) < 161


def test_the_demo_knows_its_two_londons(demo):
    londons = demo.table("mentions").query("text == 'London' and doc_id.str.startswith('letter')")
    countries = londons.groupby("doc_id").country.agg(set).to_dict()
    assert countries == {"letter-england": {"GB"}, "letter-ontario": {"CA"}}
