import json

import pytest
from scipy import stats

from toposcope import words
from toposcope.cli import main
from toposcope.core.errors import InputError


def test_each_author_is_set_apart_by_their_own_word_for_a_place(news):
    rows = news.run.place("Kyoto", by="author").set_index("author")
    assert rows.word.to_dict() == {"=Ann": "temple", "O'Bob $x": "railway", "Cy": "lantern"}
    assert (
        rows.passages.to_dict()
        == news.plain.query("name == 'Kyoto'").author.value_counts().to_dict()
    )
    texts = news.documents.set_index("doc_id").text
    assert all(texts[r.doc_id].startswith(r.word, r.start_char) for r in rows.itertuples())


def test_a_country_is_compared_by_the_places_in_it(news):
    rows = news.run.place("United States", by="author")
    assert rows.query("word == 'harbour'").author.tolist() == ["O'Bob $x"]


def test_a_places_mentions_follow_the_filters(news):
    expected = news.plain.query("name == 'Topeka' and author == 'Cy'")
    assert (
        news.run.place("Topeka, Kansas", where="author = 'Cy'").doc_id.tolist()
        == expected.doc_id.tolist()
    )
    assert len(news.run.place("zorb")) == (news.every.text == "Zorb").sum()


def test_only_places_that_go_together_are_named_together(news):
    (row,) = news.run.named_with("Suva").itertuples()
    suva, apia = (
        {*map(tuple, news.plain[news.plain.name == name][["doc_id", "passage"]].values)}
        for name in ("Suva", "Apia")
    )
    total = len(news.run.table("passages"))
    assert (row.name, row.passages) == ("Apia", len(suva & apia))
    assert row.expected == pytest.approx(len(suva) * len(apia) / total)
    assert row.p == pytest.approx(
        stats.hypergeom.sf(row.passages - 1, total, len(suva), len(apia)), abs=0, rel=1e-9
    )
    assert news.run.named_with("Kyoto").empty


def test_a_words_geography_by_group(news):
    groups = {g["author"]: g for g in words.word(news.run, "harbour", by="author").groups}
    counts = news.documents.text.str.count("harbour").groupby(news.documents.author).sum()
    assert {author: group["count"] for author, group in groups.items()} == counts.to_dict()
    assert [groups[author]["label"] for author in ("Cy", "O'Bob $x")] == ["Suva", "Omaha"]
    assert groups["O'Bob $x"]["difference"] == pytest.approx(1)
    assert groups["Cy"]["difference"] < 0.7
    assert set(news.run.word("harbour", by="country").country) == {"FJ", "WS", "US"}


def test_a_word_follows_the_filters(news):
    report = words.word(news.run, "harbour", filters=words.Filters(near="Omaha", km=20))
    assert [region["label"] for region in report.regions] == ["Omaha"]
    assert {example["place"] for example in report.examples} == {"Omaha"}
    with pytest.raises(InputError, match="that the filters keep"):
        news.run.word("temple", where="author = 'Cy'")


@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_the_commands_print_the_groups(news, capsys, form):
    for command, name, expected in (("place", "Kyoto", "lantern"), ("word", "harbour", "Omaha")):
        assert main([command, news.folder, name, "--by", "author", "--format", form]) == 0
        printed = capsys.readouterr().out
        assert expected in printed
        assert "O'Bob $x" in printed
        assert form != "json" or len(json.loads(printed)["groups"]) == 3
