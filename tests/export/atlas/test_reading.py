"""Reading, citing and comparing, in browsers that open the atlas from the disk."""

import pytest

from toposcope.export.files import export

pytestmark = pytest.mark.heavy

ENTER = "\ue007"
CAIRO, KHARTOUM, LUXOR = (30.06, 31.25), (15.55, 32.53), (25.70, 32.64)


def test_a_place_is_quoted_in_whole_sentences_and_its_text_stays_text(reader):
    reader.open({"view": "28,31,5"})
    panel = reader.click_map(*CAIRO)
    assert "3 mentions in 2 documents" in panel
    assert "<script>window.hacked=1</script>" in panel
    assert reader.texts("mark") == ["Cairo"] * 3
    quoted = reader.texts("blockquote")[0]
    assert quoted.startswith("The wind blew")
    assert "from Mr. Salem. The wind" in quoted
    assert quoted.endswith("until night.")
    assert "hacked=1" in reader.press("<script>", "blockquote")


def test_a_passage_opens_in_its_book_with_a_link_and_a_citation(reader, library):
    last = library.table("passages").query("doc_id == 'nile.txt'").iloc[-1]
    reader.open()
    reader.press("Khartoum")
    panel = reader.press("At last", "blockquote")
    assert "CHAPTER II · p. 212 · 79% of the way through · passage 5 of 5" in panel
    assert reader.texts(".reader mark") == ["Luxor", "Khartoum", "Bombay", "Senna"]
    reader.press("Copy citation")
    assert reader.copied() == (
        "Amelia Edwards, Up the Nile (1877), CHAPTER II, p. 212, 98% of the way through "
        f"(nile.txt, characters {last.start_char:,} to {last.end_char:,})."
    )
    reader.press("Link", "#passage-link")
    assert "file on this computer" in reader.texts("#toast")[0]
    reader.visit(reader.copied())
    assert reader.texts("mark[aria-current=true]") == ["Khartoum"]


def test_the_map_follows_the_reader(reader):
    reader.open({"read": "nile.txt", "at": 0})
    assert (reader.sees(*CAIRO), reader.sees(*KHARTOUM)) == (True, False)
    panel = reader.press("Later")
    assert "1 passage left out" in panel
    assert "secret" not in panel
    assert reader.texts(".reader mark")[1:4] == ["Egyptian", "Cairo", "Suez"]  # After an emoji.
    reader.driver.execute_async_script(
        """const side = document.getElementById("side");
        side.addEventListener("scroll", () => arguments[0]()); side.scrollTop = 1e6;"""
    )
    assert "Set at Khartoum" in reader.panel()
    assert (reader.sees(*CAIRO), reader.sees(*KHARTOUM)) == (False, True)
    assert "Mumbai town, Maharashtra, India" in reader.press("Bombay")
    assert reader.sees(19.07, 72.88)
    assert "a guess, to within about 240 km" in reader.press("Senna")


@pytest.mark.parametrize(
    ("text", "held"),
    [("excerpts", []), ("passages", ["It was hot"]), ("whole", ["It was hot", "secret"])],
)
def test_the_user_chooses_how_much_text_is_quoted(reader, library, tmp_path, text, held):
    export(library, tmp_path / "atlas.html", text=text)
    panel = reader.open({"read": "nile.txt"}, tmp_path / "atlas.html")
    assert "hired a camel" in panel
    assert [words for words in ("It was hot", "secret") if words in panel] == held


def test_a_word_leads_to_its_passages_in_a_region(reader):
    reader.open({"tab": "words"})
    reader.type("#word", f" Camel{ENTER}")
    assert (reader.names(), reader.texts(".value")) == (["Luxor", "Cairo"], ["70%", "30%"])
    assert "adjusted" in reader.texts(".legend")[0]
    reader.press("Share of uses")
    assert (reader.names(), reader.texts(".value")) == (["Cairo", "Luxor"], ["80%", "20%"])
    panel = reader.click_map(31, 31)
    assert ("hired a camel" in panel, "ran away" in panel) == (True, False)
    assert reader.texts("mark") == ["camel"]
    reader.press("Read on")
    assert reader.texts("mark.word")[0] == "camel"
    reader.back()
    panel = reader.press("About this region")
    assert all(text in panel for text in ("Luxor", "0.25", "hired a camel"))


def test_a_route_is_followed_by_keyboard(reader):
    reader.open({"tab": "books"})
    assert "3 stops" in reader.type("#search", f"nile{ENTER}")
    reader.run("document.getElementById('next').focus()")
    for stop in ("1. Cairo", "2. Luxor", "3. Khartoum"):
        reader.driver.switch_to.active_element.send_keys(ENTER)
        reader.panel()
        assert reader.texts("article cite, mark") == [stop, stop.split()[1]]
    assert "finds no journey" in reader.open({"tab": "books", "book": "italy.txt"})


def test_two_authors_are_compared_on_one_scale(reader):
    reader.open({"tab": "compare", "by": "author"})
    for side, author in (("A:", "Amelia Edwards"), ("B:", "Mark Twain")):
        reader.press(side)
        reader.press(author, "details[open] label")
        reader.press(side)
    assert reader.texts(".title") == ["A: Amelia Edwards", "B: Mark Twain"]
    first, second = reader.texts(".legend")
    assert first == second
    assert reader.names()[0] == "Mumbai"
    assert reader.texts(".value")[:2] == ["1,429", "2,000"]  # One of 7 mentions, and one of 5.
    reader.press("More in A")
    reader.press("Counts")
    assert (reader.names()[0], reader.texts(".value")[:2]) == ("Cairo", ["2", "0"])
    reader.press("Mumbai")
    assert reader.texts("cite") == ["Up the Nile", "Across the Pacific"]


def test_two_periods_are_compared(reader):
    reader.open({"tab": "compare", "by": "sailed"})
    reader.type("[name='a.to.sailed']", "1877")
    panel = reader.type("[name='b.from.sailed']", "1877-02")
    assert "A has 13 mentions in 2 documents. B has 7 mentions in 2 documents." in panel


def test_the_timeline_counts_and_filters(reader):
    reader.open()
    reader.press("Mumbai")
    bars = reader.run(
        "return [...document.querySelectorAll('.bars button')].map((bar) => bar.title)"
    )
    assert len(bars) == 56
    assert [bar for bar in bars if ": 0" not in bar] == ["1877: 1 mention", "1897: 1 mention"]
    assert "1 mention in 1 document" in reader.press("", "[title^='1897']")
    assert reader.texts("cite") == ["Across the Pacific"]
    assert "2 mentions in 2 documents" in reader.press("Show all dates")
