"""Long documents: the setting along the text, guesses, chapters and stops."""

import pytest

from toposcope.gazetteer.corrections import read_corrections
from toposcope.sphere import distance_km

PAGE = " The mules were slow and the dust lay thick on everything that we ate." * 12
PERU = ["Lima", "Huancayo", "Ayacucho", "Abancay", "Cusco", "Sicuani", "Juliaca", "Puno"]


def stay(town, *asides):
    """Three pages at a town, and one for each aside."""
    pages = [f"That evening we reached [{town}].", f"We stayed at [{town}].", *asides]
    return "\n\n".join(page + PAGE for page in [*pages, f"Next morning we left [{town}]."])


def book(asides=None, front=""):
    chapters = (
        f"CHAPTER {number}\n\nThe Stage Number {number}\n\n"
        + stay(town, *(asides or {}).get(town, ()))
        for number, town in enumerate(PERU, 1)
    )
    return front + "\n\n".join(chapters)


@pytest.fixture(scope="module")
def peru(model_tables):
    contents = "".join(f"CHAPTER {n}\n\nTo [{town}]\n\n" for n, town in enumerate(PERU, 1))
    front = f"CONTENTS\n\n{contents}PREFACE\n\nThis was written in [London].{PAGE}\n\n"
    asides = {
        "Huancayo": ["The square is like those of [Madrid], [Toledo], [Segovia] and [Avila]."],
        "Ayacucho": ["We talked of [Quorrybamba], and of going on to [Puno]."],
        "Cusco": ["We rode to [Quorrybamba] and slept at [Quorrybamba]."],
        "Sicuani": ["At noon we passed the village of [Kippenheim]."],
    }
    text = book(asides, front)
    return text.replace("[", "").replace("]", ""), model_tables([text])


def test_stops_are_where_the_traveller_is_and_not_what_is_talked_of(peru):
    text, tables = peru
    stops = tables["stops"]
    assert stops["name"].tolist() == PERU
    assert stops["stop"].tolist() == list(range(1, 9))
    shown = [text[stop.start_char : stop.end_char] for stop in stops.itertuples()]
    assert shown == [f"That evening we reached {town}." for town in PERU]


def test_a_page_about_spain_is_still_set_in_peru(peru):
    tables = peru[1]
    toledo = tables["mentions"].set_index("text").loc["Toledo"]
    assert toledo.country == "ES"
    assert tables["passages"].set_index("passage").place[toledo.passage] == "Huancayo"


def test_an_unknown_name_has_one_estimate_which_is_on_no_town(peru):
    mentions = peru[1]["mentions"]
    guesses = mentions.query("text == 'Quorrybamba'")
    assert guesses.resolved_to.tolist() == ["region"] * 3
    ((lat, lon),) = guesses[["lat", "lon"]].drop_duplicates().values
    assert distance_km(lat, lon, -13.52, -71.97) < min(161, *guesses.radius_km)
    places = mentions.query("resolved_to == 'place'")
    assert distance_km(lat, lon, places.lat, places.lon).min() > 1


def test_a_far_obscure_namesake_loses_to_an_unknown_local_place(peru):
    village = peru[1]["mentions"].set_index("text").loc["Kippenheim"]
    assert village.resolved_to == "region"
    assert distance_km(village.lat, village.lon, -14.27, -71.23) < 161


def test_a_stated_distance_and_bearing_place_an_unknown_name(model_tables):
    told = "We heard of [Quorrybamba], three hundred miles north of [Lima]."
    guess = model_tables([book({"Lima": [told]})])["mentions"].set_index("text").loc["Quorrybamba"]
    assert distance_km(guess.lat, guess.lon, -7.7, -77.03) < 161


def test_a_correction_stands_however_far_it_is_from_the_setting(model_tables, tmp_path):
    file = tmp_path / "corrections.csv"
    file.write_text("name,lat,lon\nQuorrybamba,60.5,100.5\n")
    text = book({"Cusco": ["We arrived at the village of [Quorrybamba]."]})
    tables = model_tables([text], corrections=read_corrections(str(file), ()))
    corrected = tables["mentions"].set_index("text").loc["Quorrybamba"]
    assert (corrected.resolved_to, corrected.lat, corrected.confidence) == ("place", 60.5, 1)


def test_passages_have_their_chapters_and_front_matter_has_no_setting(peru):
    text, tables = peru
    passages = tables["passages"]
    assert passages.passage.tolist() == list(range(1, len(passages) + 1))
    chapters = passages.dropna(subset="chapter").groupby("chapter", sort=False).first()
    assert chapters.index.tolist() == [f"CHAPTER {n} The Stage Number {n}" for n in range(1, 9)]
    assert all(text.startswith("CHAPTER", start) for start in chapters.start_char)
    assert chapters.place.tolist() == PERU
    assert chapters.confidence.min() > 0.5
    front = passages[passages.chapter.isna()]
    assert len(front)
    assert front.place.isna().all()
    assert not tables["passage_regions"].start_char.isin(front.start_char).any()


@pytest.mark.parametrize(
    "text",
    [
        "Cholera has reached [Lima] and [Cusco]. It arrived in [Puno] from [La Paz] in March.",
        "[Lima] is larger than [Cusco], which lies north of [Puno].",
        "\n\n".join(
            f"[{town}] is a city. The trade of [{town}] is wool.{PAGE}" for town in PERU * 3
        ),
        "We stayed at [Lima] and we never left [Lima].",
    ],
)
def test_what_is_no_journey_has_no_stops(model_tables, text):
    assert model_tables([text])["stops"].empty


def test_a_short_letter_has_its_stops(model_tables):
    text = (
        "We left [Lima] at dawn, and thought of [Boston]. We reached [Cusco]. We slept at [Puno]."
    )
    assert model_tables([text])["stops"]["name"].tolist() == ["Lima", "Cusco", "Puno"]


def test_a_book_makes_no_difference_to_the_note_beside_it(model_tables):
    note = "From [Moshi] we drove by [Zorrowe] to [Arusha]."
    alone, beside = (model_tables(texts)["mentions"] for texts in ([note], [note, book()]))
    columns = ["text", "resolved_to", "lat", "lon"]
    assert beside[columns][:3].equals(alone[columns])


def test_a_long_report_is_not_held_to_one_setting(model_tables):
    pages = [f"The trade of [{town}] is wool.{PAGE}" for town in PERU * 3]
    pages[12] = f"Prices fell in [Madrid], [Toledo], [Segovia] and [Avila].{PAGE}"
    passages = model_tables(["\n\n".join(pages)])["passages"]
    assert passages.lat[12] == pytest.approx(40.4, abs=1)
