"""Searching, filtering and finding the way back."""

import json

import pytest

from toposcope.export import sample
from toposcope.export.atlas import vocabulary
from toposcope.export.files import export

pytestmark = pytest.mark.heavy

ENTER = "\ue007"


def test_search_knows_the_corpus_s_names_and_forgives_slips(reader):
    searches = {
        "places": {"bombay": "Mumbai", "Bombey": "Mumbai", "sea coral": "Coral Sea", "ro": "Rome"},
        "books": {"dickens italy": "Pictures from Italy", "twian": "Across the Pacific"},
        "regions": {"bombay": "Mumbai", "kairo": "Cairo"},
    }
    for tab, expected in searches.items():
        reader.open({"tab": tab})
        for typed, first in expected.items():
            reader.type("#search", typed)
            assert reader.names()[:1] == [first], typed
    reader.open()
    assert "“Bombay” · town, Maharashtra, India" in reader.type("#search", "bombay")


def test_search_puts_close_matches_first(reader):
    names = ["Bathurst", "Bath", "Hong Kong", "St. Paul", "São Tomé", "Perth", "東京都"]
    expected = {"bath": ["Bath", "Bathurst"], "hongkong": ["Hong Kong"], "saint paul": ["St. Paul"]}
    expected |= {
        "tome sao": ["São Tomé"],
        "perth scotland": ["Perth"],
        "京都": ["東京都"],
        "xq": [],
    }
    within = "(name) => name == 'Perth' ? 'Scotland' : ''"
    search = f"it.searchOf({json.dumps(names)}, (name) => [name], {within})"
    reader.open()
    found = reader.evaluate(
        "base/search", f"{json.dumps([*expected])}.map({search}).map((all) => all.flat())"
    )
    assert dict(zip(expected, found, strict=True)) == expected


def test_a_word_without_a_map_is_told_why(reader):
    reader.open({"tab": "words"})
    reasons = {"the": "function word", "1877": "numbers", "red camel": "only single words"}
    for word, reason in (reasons | {"cammel": "is not in the corpus."}).items():
        assert reason in reader.type("#word", word + ENTER)
    assert "10 uses" in reader.press("camel", "h3 + .chips button")


def test_whatever_is_left_out_is_said(reader, library, tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "MAX_DOCUMENTS", 3)
    monkeypatch.setattr(sample, "MAX_PLACES", 4)
    monkeypatch.setattr(sample, "MAX_ROUGH_PLACES", 0)
    monkeypatch.setattr(vocabulary, "MAX_WORDS", 2)
    export(library, file := tmp_path / "atlas.html")
    panel = reader.open(file=file)
    assert "the 4 most mentioned of 13 places" in panel
    assert "the 0 most mentioned of 1 roughly placed names" in panel
    assert "sample of 3 of the 4 documents" in reader.press("Books")
    assert "the 2 commonest of 3 words" in reader.open({"tab": "words", "word": "lava"}, file)


def test_the_first_view_leaves_demonyms_out_and_says_so(reader):
    assert "“Kenyan” and index entries are not counted" in reader.open()
    assert "Egypt" not in reader.names()
    reader.press("Count such words")
    assert "Egypt" in reader.names()


def test_filters_take_several_values_and_survive_in_a_copied_link(reader):
    reader.open()
    assert reader.texts("#summary") == ["4 documents · 12 places"]
    reader.press("Filters")
    reader.press("author")
    reader.press("Amelia Edwards")
    reader.press("Charles Dickens")
    reader.find("[name=confidence]").send_keys("\ue014" * 10)
    filtered = reader.panel()
    assert [name in reader.names() for name in ("Cairo", "Rome", "Luxor", "Hilo")] == [1, 1, 0, 0]
    assert reader.texts("#summary, #filter-count") == ["2 of 4 documents · 7 places", "(2 on)"]
    reader.press("Copy link")
    assert reader.visit(reader.copied()) == filtered
    for state in ({"is.=tags": "t1897"}, {"from.sailed": "1897-01-02", "to.sailed": "1900"}):
        reader.open(state)
        assert [name in reader.names() for name in ("Cairo", "Hilo")] == [False, True]


def test_inside_a_book_only_the_filters_that_work_are_on(reader):
    state = {"tab": "books", "book": "nile.txt", "is.author": "Mark Twain"}
    reader.open(state)
    assert (len(reader.names()), reader.texts("#filter-count")) == (3, [""])
    reader.open(state | {"confidence": 50})
    assert reader.names() == ["1. Cairo", "3. Khartoum"]
    assert reader.texts("#filter-count") == ["(1 on)"]


def test_back_keeps_the_search_the_scroll_and_what_was_opened(reader):
    reader.resize(1280, 380)
    reader.open()
    reader.type("#search", "rome")
    reader.press("Rome")
    reader.press("Show more")
    reader.run("document.getElementById('side').scrollTop = 100")
    assert reader.find("aside").get_property("scrollTop") == 100
    reader.run("arguments[0].click()", reader.find("figure:nth-child(2) button", "Read on"))
    assert "passage 2 of 3" in reader.panel()
    reader.back()
    assert len(reader.texts("figure")) == 4
    assert reader.find("aside").get_property("scrollTop") == 100
    reader.back()
    assert (reader.find("#search").get_property("value"), reader.names()) == ("rome", ["Rome"])


def test_the_title_leads_back_to_the_whole_map(reader):
    whole, view = reader.open(), reader.view()
    reader.open({"tab": "books", "book": "nile.txt", "confidence": 50})
    assert (reader.press("toposcope"), reader.view()) == (whole, view)


@pytest.mark.parametrize("size", [(360, 700), (700, 340)])
def test_a_phone_shows_the_map_and_some_rows(reader, size):
    reader.resize(*size)
    reader.open()
    box = "return document.querySelectorAll('.rows li')[1].getBoundingClientRect().bottom"
    assert reader.run(box) < size[1]
    assert min(reader.find(".map").size.values()) > 240
    assert reader.run("return document.documentElement.scrollWidth") == size[0]
    assert (
        reader.run(
            "return arguments[0].scrollWidth - arguments[0].clientWidth", reader.find("aside")
        )
        == 0
    )


def test_a_corpus_without_places_has_a_page(reader, placeless, tmp_path):
    export(placeless, tmp_path / "atlas.html")
    assert "No places were found" in reader.open(file=tmp_path / "atlas.html")
    assert "No text is set" in reader.press("Regions")
    assert "Choose what" in reader.press("Compare")
    assert "None is left" in reader.press("Corrections")
    reader.press("Books")
    assert "names no place" in reader.press("a.txt")
    assert "no passage of this document" in reader.press("Read")
