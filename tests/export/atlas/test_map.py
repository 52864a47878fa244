"""What the map draws, and what a click on it opens."""

import math

import pytest

from toposcope.export.palette import SEA

pytestmark = pytest.mark.heavy


def test_areas_open_on_both_sides_of_the_antimeridian(reader):
    reader.open({"view": "28,31,5", "demonyms": "yes"})
    reader.click_map(23, 26)
    assert reader.texts("h2") == ["Egypt"]
    reader.open({"view": "-18,-179,3"})
    for name, point in {"Coral Sea": (-24, 157), "Apia": (-13.83, -171.77)}.items():
        reader.click_map(*point)
        assert reader.texts("h2") == [name]


@pytest.mark.parametrize(
    "point", [(9.7, 46.0), (35.25, 33.6), (-80.0, 60.0)], ids=["Somaliland", "Cyprus", "Antarctica"]
)
def test_land_is_not_drawn_as_sea(reader, point):
    reader.open({"view": f"{point[0]},{point[1]},7"})
    assert reader.colour_at(*point) != SEA


def test_a_sea_has_no_edge_in_open_water(reader):
    reader.open({"view": "-22,160,4"})
    assert {reader.colour_at(lat, 158) for lat in (-26, -29, -32)} == {SEA}


def test_a_click_on_a_large_dot_opens_it_and_not_a_small_one_within(reader):
    reader.open({"view": "42,12.5,6"})
    reader.click_map(41.902, 12.454)
    assert reader.texts("h2") == ["Rome"]


@pytest.mark.parametrize("zoom", [2, 3.5, 5])
def test_the_leading_places_have_labels_and_none_hides_a_dot(reader, zoom):
    reader.open({"view": f"38,20,{zoom}"})
    painted = reader.evaluate(
        "map/panes", "(({labels, dots}) => ({labels, dots}))(it.panes[0].painter)"
    )
    assert {"Rome", "Cairo"} <= {label["item"]["text"] for label in painted["labels"]}
    for box in (label["box"] for label in painted["labels"]):
        for dot in (dot for dot in painted["dots"] if dot["radius"] >= 3):
            across = max(box["left"] - dot["x"], dot["x"] - box["right"], 0)
            down = max(box["top"] - dot["y"], dot["y"] - box["bottom"], 0)
            assert math.hypot(across, down) >= dot["radius"]


def test_opening_views_hold_the_pacific(reader):
    hilo, apia, rome, mumbai = (19.7, -155.1), (-13.8, -171.8), (41.9, 12.5), (19.1, 72.9)
    reader.open({"tab": "words", "word": "lava"})
    assert all(reader.sees(*point) for point in (hilo, rome, mumbai))
    reader.open({"tab": "books", "book": "pacific.txt"})
    assert all(reader.sees(*point) for point in (hilo, apia, mumbai))


def test_a_guess_is_never_a_solid_dot(reader):
    reader.open({"view": "-17.45,35.03,5"})
    bare = reader.colour_at(-17.45, 35.03)
    assert "within about 240 km" in reader.press("Senna")
    scene = reader.evaluate("map/panes", "it.panes[0].scene")
    assert "ringed" not in scene
    assert scene["labels"][0]["text"] == "Senna?"
    assert sum(dot["hollow"] for dot in scene["dots"]) == 1
    assert reader.colour_at(-18.5, 34.5) != bare
