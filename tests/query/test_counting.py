import csv
import io

import numpy as np
import pytest
from scipy import stats

from toposcope.cli import main
from toposcope.core.errors import InputError
from toposcope.query.rates import rate_intervals


def test_counts_by_state_and_week_are_those_of_pandas(news):
    counted = news.run.count(["admin1", "date:week"]).fillna({"admin1": ""})
    weeks = news.plain.date.dt.strftime("%G-W%V")
    groups = news.plain.groupby([news.plain.admin1.fillna(""), weeks]).doc_id
    expected = {key: (len(own), own.nunique()) for key, own in groups}
    assert {(r[0], r[1]): (r[2], r[3]) for r in counted.values} == expected
    assert counted["date:week"].is_monotonic_increasing
    words = news.documents.groupby(news.documents.date.dt.strftime("%G-W%V")).words.sum()
    assert counted.words.tolist() == words[counted["date:week"]].tolist()
    assert np.allclose(counted.rate, 1e4 * counted.mentions / counted.words)


@pytest.mark.parametrize("column", ["Date", "dotted", "spelt"])
@pytest.mark.parametrize(
    ("period", "form"),
    [("day", "%Y-%m-%d"), ("month", "%Y-%m"), ("YEAR", "%Y"), ("decade", "2020")],
)
def test_periods_of_dates_and_of_text(news, column, period, form):
    counted = news.run.count(f"{column}:{period}")
    expected = news.plain.date.dt.strftime(form).value_counts().to_dict()
    assert dict(zip(counted.iloc[:, 0].map(str), counted.mentions, strict=True)) == expected


def test_a_date_without_a_day_has_a_month_and_no_week(news):
    months = news.run.count(["rough:month", "date:month"])
    assert months["rough:month"].tolist() == months["date:month"].tolist() == ["2025-12", "2026-01"]
    with pytest.raises(InputError, match="gives no week"):
        news.run.count("rough:week")


def test_only_conditions_on_documents_narrow_the_words_of_a_rate(news):
    (row,) = news.run.count(
        where="author = 'Cy' AND (name = 'Kyoto' AND confidence > 0.2)"
    ).itertuples()
    assert row.mentions == len(news.plain.query("author=='Cy' and name=='Kyoto' and confidence>.2"))
    assert row.words == news.documents.query("author == 'Cy'").words.sum()


def test_the_interval_is_a_bootstrap_over_documents(news):
    (row,) = news.run.count(where="country = 'US'").itertuples()
    counts = news.plain.query("country == 'US'").doc_id.value_counts()
    data = counts.reindex(news.documents.doc_id, fill_value=0), news.documents.words
    expected = stats.bootstrap(
        data,
        lambda n, words, axis: 1e4 * n.sum(axis) / words.sum(axis),
        paired=True,
        method="percentile",
        rng=0,
    ).confidence_interval
    assert (row.rate_low, row.rate_high) == pytest.approx(expected, rel=0.02)
    assert news.run.count("doc_id").rate_low.isna().all()


def test_very_many_documents_get_the_normal_interval():
    counts, docs = np.random.default_rng(0).poisson(2, 20_000), np.arange(20_000)
    ((low, high),) = rate_intervals(np.full(20_000, 10_000), 0 * docs, 0 * docs, docs, counts)
    assert high - low == pytest.approx(2 * 1.96 * stats.sem(counts), rel=0.1)


def test_the_command_prints_the_keys_first_and_text_stays_text(news, capsys):
    keys = ["--by", "author", "--by", 'a "b', "--by", "documents.country"]
    assert main(["count", news.folder, *keys, "--where", "author != '$x'", "--csv"]) == 0
    header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
    assert header[:5] == ["author", 'a "b', "documents.country", "mentions", "documents"]
    assert {row[0] for row in rows} == {"'=Ann", "O'Bob $x", "Cy"}
    assert sum(int(row[3]) for row in rows) == len(news.plain)


def test_nothing_to_count_gives_the_columns(news):
    assert list(news.run.count("author", where="false"))[:2] == ["author", "mentions"]
    assert news.run.count("author", where="confidence > 2").empty


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("autor", "no column 'autor'.*author"),
        ("author); DROP TABLE x", "no column"),
        ("date:hour", "no period"),
        ("author:month", "gives no month"),
        ("unclear:month", "day or the month first"),
    ],
)
def test_a_wrong_key_is_named(news, key, message):
    with pytest.raises(InputError, match=message):
        news.run.count(key)
