"""The atlas, opened from the disk in headless Chromium with no network."""

import csv

import pytest

from toposcope.export import sample
from toposcope.export.files import export
from toposcope.stages.maps import write_exports

pytestmark = pytest.mark.heavy


class Reader:
    def __init__(self, page):
        self.page = page

    def open(self, file, fragment=""):
        self.page.goto("about:blank")
        self.page.goto(f"{file.as_uri()}#{fragment}")
        return self.panel()

    def panel(self):
        return self.page.locator("#panel[aria-busy=false]").inner_text()

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()
        return self.panel()

    def click_map(self, lat, lon):
        spot = self.page.evaluate("(point) => map.latLngToContainerPoint(point)", [lat, lon])
        self.page.locator("#map").click(position=spot)
        return self.panel()


@pytest.fixture
def reader(browser):
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("http") and faults.append(request))
    yield Reader(page)
    assert page.evaluate("window.hacked") is None
    context.close()
    assert not faults


@pytest.fixture(scope="module")
def atlas(voyages, tmp_path_factory):
    write_exports(voyages, folder := tmp_path_factory.mktemp("published"))
    return folder / "atlas" / "index.html"


def test_a_click_on_a_place_shows_its_passages_as_text(reader, atlas):
    reader.open(atlas, "view=28,31,5")
    assert "Mentions of a place" in reader.page.inner_text("#legend")
    panel = reader.click_map(30.06, 31.25)
    assert "3 mentions in 2 documents" in panel
    assert "Up the Nile" in panel
    assert "<script>window.hacked=1</script>" in panel
    assert reader.page.locator("mark").all_inner_texts() == ["Cairo"] * 3


def test_countries_and_seas_are_areas_on_both_sides_of_the_antimeridian(reader, atlas):
    reader.open(atlas, "view=28,31,5")
    assert "Egypt\n" in reader.click_map(23, 26)
    reader.open(atlas, "view=-18,-179,3")
    assert "Coral Sea\n" in reader.click_map(-24, 157 - 360)
    assert "Apia\n" in reader.click_map(-13.83, -171.77)


def test_a_word_leads_to_a_region_and_its_likes(reader, atlas):
    reader.open(atlas, "tab=words")
    reader.page.fill("#word", "Llama")
    assert "has no map" in reader.press("Map it")
    reader.page.fill("#word", " Camel")
    assert "70%" in reader.press("Map it")
    panel = reader.click_map(31, 31)
    assert all(text in panel for text in ("Cairo", "camel", "Luxor", "0.25"))


def test_a_route_is_followed_by_keyboard(reader, atlas):
    reader.open(atlas, "tab=books")
    reader.page.fill("#search", "nile")
    reader.page.keyboard.press("Enter")
    assert "3 stops" in reader.panel()
    reader.page.focus("#next")
    for stop in ("1. Cairo", "2. Luxor", "3. Khartoum"):
        reader.page.keyboard.press("Enter")
        reader.panel()
        assert reader.page.inner_text("article cite") == stop
        assert reader.page.locator("mark").first.inner_text() == stop.split()[1]


def test_filters_recount_and_survive_in_a_copied_link(reader, atlas):
    assert "Luxor" in reader.open(atlas)
    reader.page.click("summary")
    reader.page.fill("[name=confidence]", "50")
    reader.page.fill("[name='to.year']", "1880")
    filtered = reader.panel()
    assert [name in filtered for name in ("Cairo", "Luxor", "Suva")] == [True, False, False]
    reader.press("Copy link")
    link = reader.page.evaluate("navigator.clipboard.readText()")
    assert reader.open(atlas, link.partition("#")[2]) == filtered
    for fragment in ("is.%3Dtags=t1890", "from.sailed=1890-01-02&to.sailed=1900-01-01"):
        assert [name in reader.open(atlas, fragment) for name in ("Cairo", "Suva")] == [False, True]


def test_a_wrong_place_gives_a_line_for_the_corrections_file(reader, atlas):
    reader.open(atlas)
    reader.press("Senna")
    reader.press("Wrong place?")
    reader.page.select_option("#meaning", "")
    reader.page.fill("#typed", "-17.4, 35")
    reader.press("Copy the line")
    (line,) = csv.reader([reader.page.evaluate("navigator.clipboard.readText()")])
    assert line[:5] == ["Senna", "'=cmd.txt", "", "-17.4", "35"]


def test_one_file_works_alone_on_a_phone_and_says_that_it_is_a_sample(
    reader, voyages, tmp_path, monkeypatch
):
    monkeypatch.setattr(sample, "MAX_DOCUMENTS", 2)
    export(voyages, tmp_path / "atlas.html")
    reader.page.set_viewport_size({"width": 360, "height": 700})
    assert "sample of 2 of the 3 documents" in reader.open(tmp_path / "atlas.html", "tab=books")
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 360
    assert reader.page.locator("#map").bounding_box()["height"] > 300


def test_a_corpus_without_places_has_a_page(reader, placeless, tmp_path):
    export(placeless, tmp_path / "atlas.html")
    assert "No places were found" in reader.open(tmp_path / "atlas.html")
    assert "No text is set" in reader.press("Regions")
    assert "a.txt" in reader.press("Books")
    assert "None of its passages" in reader.press("a.txt")
