import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.languages.offsets.grammar import read_offset
from toposcope.sphere import destination, distance_km
from toposcope.words.expressions.finding import Landmark, find_expressions

MILE = 1.609344
PLACES = {
    "Austin": (1, "town", 30.27, -97.74),
    "Houston": (2, "town", 29.76, -95.36),
    "Texas": (3, "state", 31.25, -99.25),
    "Suva": (4, "town", -18.14, 178.44),
    "Apia": (5, "town", -13.83, -171.77),
    "France": (6, "country", 46, 2),
    "Spain": (7, "country", 40, -4),
}


def found(text):
    spans = [(text.index(name), name) for name in PLACES if name in text]
    landmarks = [Landmark(at, at + len(name), *PLACES[name]) for at, name in sorted(spans)]
    return list(find_expressions(text, "en", landmarks, {3: 470.0}))


@pytest.mark.parametrize(
    ("before", "km", "bearing"),
    [
        ("60 miles east of", 60 * MILE, 90),
        ("ten leagues north-west of", 48.28, 315),
        ("five-and-twenty versts to the S.S.E. of", 26.67, 157.5),
        ("a hundred and fifty miles due south of", 150 * MILE, 180),
        ("two thousand three hundred and six km west of", 2306, 270),
        ("a league and a half from", 7.242, None),
        ("two and a half miles northeast of the town of", 2.5 * MILE, 45),
        ("half a mile above", 0.5 * MILE, None),
        ("three-quarters of a mile to the westward of", 0.75 * MILE, 270),
        ("two or three hundred miles N. by E. of", 250 * MILE, 11.25),
        ("between ten and twelve miles from", 11 * MILE, None),
        ("10-12km SW of", 11, 225),
        ("1,200 nautical miles south of", 1200 * 1.852, 180),
        ("2½ miles north of", 2.5 * MILE, 0),
        ("2 1/2 miles north of", 2.5 * MILE, 0),
        ("in 1850 20 miles north of", 20 * MILE, 0),
        ("50 miles (80 km) west of", 50 * MILE, 270),
        ("a dozen li from", 6.6, None),
        ("three days’ journey\nsouth of", 90, 180),
        ("fünfundzwanzig Kilometer nordöstlich von", 25, 45),
        ("vinte e cinco quilómetros a sudoeste de", 25, 225),
    ],
)
def test_distances_and_bearings_are_read(before, km, bearing):
    offset = read_offset(f"It lies {before} ", "en")
    assert (offset.km, offset.bearing) == (pytest.approx(km, rel=1e-3), bearing)


def test_a_decimal_comma_follows_the_language():
    assert read_offset("1.200 km östlich von ", "de").km == 1200
    assert read_offset("2,5 km östlich von ", "de").km == 2.5


@pytest.mark.parametrize(
    "text",
    [
        "Ten men from Austin came.",
        "We rode ten miles. East of Austin it rained.",
        "The south of France is warm.",
        "The rivalry between Austin and Houston grew.",
        "All was well between France and Spain.",
        "It is 99,999 miles east of Austin.",
    ],
)
def test_other_phrases_are_no_expressions(text):
    assert found(text) == []


def test_an_offset_leads_to_a_point_and_keeps_its_span():
    text = "A  barbecue 😀 _sixty_\n miles east of Austin."
    (row,) = found(text)
    assert text[row["start_char"] : row["end_char"]] == "sixty_\n miles east of Austin"
    assert (row["lat"], row["lon"]) == pytest.approx((30.266, -96.735), abs=0.005)
    assert 10 < row["radius_km"] < 50


def test_a_distance_from_an_area_counts_from_its_edge():
    (row,) = found("ten miles north of Texas")
    assert distance_km(row["lat"], row["lon"], 31.25, -99.25) == pytest.approx(470 + 10 * MILE)


def test_between_covers_both_ends_and_halfway_is_surer():
    (wide,) = found("a farm between Austin, Texas, and Houston")
    (narrow,) = found("midway between Austin and Houston")
    assert (wide["lat"], wide["lon"]) == pytest.approx((30.02, -96.55), abs=0.01)
    assert wide["radius_km"] == pytest.approx(118, abs=1)
    assert narrow["radius_km"] < 40
    assert found("between Suva and Apia")[0]["lon"] == pytest.approx(-176.6, abs=0.1)


@given(st.floats(-89, 89), st.floats(-180, 180), st.floats(0, 360), st.floats(0, 15000))
def test_a_destination_is_as_far_as_was_asked(lat, lon, bearing, km):
    assert distance_km(lat, lon, *destination(lat, lon, bearing, km)) == pytest.approx(km, abs=0.01)


@given(st.lists(st.sampled_from("a half of 0 1/0 .5 1,2 ½ or and few dozen - ten n e".split())))
def test_any_heap_of_number_words_is_read_or_passed_over(words):
    offset = read_offset(" ".join([*words[:12], "miles n. by n. of "]), "en")
    assert offset is None or offset.km > 0
