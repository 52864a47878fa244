import pytest

from toposcope.sphere import distance_km

FILLER = "We rose early and the day went by as the others had done. " * 18 + "\n\n"


def test_a_document_is_at_one_of_its_places_and_never_between_them(model_tables):
    texts = [
        "[Lisbon] and [Porto] write to [Boston], and [Lisbon] writes again to [New York City].",
        "We sailed from [Suva] to [Apia] and home to [Suva].",
    ]
    assert model_tables(texts)["document_locations"].place.tolist() == ["Lisbon", "Suva"]


def test_one_book_visits_two_londons_and_its_passages_follow(model_tables):
    england = f"We left [London] for [Oxford] and [Reading]. {FILLER}{FILLER}" * 16
    ontario = f"We left [London] for [Guelph] and [Kitchener]. {FILLER}{FILLER}" * 16
    tables = model_tables([england + ontario])
    londons = tables["mentions"].query("text == 'London'").country.tolist()
    assert londons[:12] + londons[-12:] == ["GB"] * 12 + ["CA"] * 12
    passages = tables["passages"]
    assert (passages.lon[:28] > -3).all()
    assert (passages.lon[-28:] < -79).all()
    assert passages.start_char[1:].tolist() == passages.end_char[:-1].tolist()
    assert passages.end_char.max() == len((england + ontario).replace("[", "").replace("]", ""))


def test_a_passage_that_only_thinks_of_home_stays_where_it_is_set(model_tables):
    there = f"We rode from [Shiraz] to [Kazerun] and back to [Shiraz]. {FILLER}"
    passages = model_tables([f"{there * 3}I thought of [England]. {FILLER}{there * 3}"])["passages"]
    assert (distance_km(passages.lat, passages.lon, 29.6, 52.5) < 150).all()


@pytest.mark.parametrize(
    "template",
    [
        "CONTENTS.\n\n"
        + "CHAPTER I. [Oslo]--The quays--[Bergen]--A storm--[Oslo] again\n\n" * 8
        + "{}",
        "{}INDEX\n\n" + "[Bergen], its rain, 12\n[Oslo], harbour of, 3, 41\n" * 8,
    ],
    ids=["contents", "index"],
)
def test_an_index_or_table_of_contents_is_no_visit(model_tables, template):
    body = f"We came at last to the town of [Quito], where we stayed for a year. {FILLER}"
    tables = model_tables([template.format(body)])
    assert tables["mentions"].listed.tolist() == (tables["mentions"].text != "Quito").tolist()
    assert tables["document_locations"].place[0] == "Quito"
    assert tables["document_regions"].share.max() > 0.8


def test_a_country_is_evidence_for_the_cells_that_it_covers(model_tables):
    tables = model_tables(["[Seattle] and [Tacoma] lie in the [United States]. " * 3 + FILLER])
    country = tables["mentions"].query("kind == 'country'").iloc[0]
    shares = tables["document_regions"].set_index("cell").share
    assert country.cell not in shares.index
    assert shares.sum() == pytest.approx(1)
    assert shares.idxmax() == tables["mentions"].cell[0]


def test_a_person_called_after_a_city_does_not_move_the_book(model_tables):
    day = f"I told [Memphis] to load the mules, and [Memphis] grumbled. {FILLER}"
    passages = model_tables([f"We camped at [Tabora]. {day * 15}We came to [Kigoma]."])["passages"]
    assert set(passages.place) == {"Tabora", "Kigoma"}


def test_every_page_of_an_index_is_listed_and_the_prose_after_it_is_not(model_tables):
    page = "\nINDEX\n\n" + "[Bergen], its rain\n[Oslo], its harbour\n" * 20
    body = f"\nWe came at last to the town of [Quito], where we stayed for a year. {FILLER}\n"
    mentions = model_tables([body + page * 3 + body + page, body])["mentions"]
    assert mentions.listed.tolist() == (mentions.text != "Quito").tolist()
