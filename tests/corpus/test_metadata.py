import datetime as dt
import decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from toposcope.corpus.dates import parse_date
from toposcope.corpus.metadata import column_types, encode_metadata, value_kinds

SPELLINGS = "%Y-%m-%d|%Y/%m/%d|%d.%m.%Y|%d/%m/%Y|%d-%m-%Y|%d %b %Y|%d-%b-%Y|%B %d, %Y|%A, %d %B %Y"


@given(st.dates(dt.date(1000, 1, 1), dt.date(2100, 1, 1)))
def test_a_date_is_read_back_from_any_usual_spelling(day):
    for spelling in SPELLINGS.split("|"):
        assert parse_date(day.strftime(spelling), True) == day, spelling
    assert parse_date(f"{day.month}/{day.day}/{day.year}", False) == day


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("February 21st, 1903", "1903-02-21"),
        ("21 de fevereiro de 1903", "1903-02-21"),
        ("1er août 1903", "1903-08-01"),
        ("3. 2. 1903", "1903-02-03"),
        ("2/21/1903 2:30 PM", "1903-02-21 14:30:00"),
        ("2026-01-05T10:00:00.5Z", "2026-01-05 10:00:00.500000+00:00"),
        ("2026-01-05 10:00:00 UTC", "2026-01-05 10:00:00+00:00"),
        ("Mon, 05 Jan 2026 10:00:00 EST", "2026-01-05 10:00:00-05:00"),
        ("Mon Jan 05 2026 10:00:00 GMT+0100", "2026-01-05 10:00:00+01:00"),
        ("Wed Oct 10 20:19:24 +0000 2018", "2018-10-10 20:19:24+00:00"),
    ],
)
def test_other_spellings(text, expected):
    assert str(parse_date(text, False)) == expected


@pytest.mark.parametrize(
    "text",
    "1903|1903-02|May 1903|c. 1903|21/02/03|19030221|1903-02-30|1903-21-02|1850-1851|3-5 May 1903|"
    "Letter of 3 May 1903|5 Jan 2026 10:00 IST|Monday May 1903".split("|"),
)
def test_what_is_no_whole_date_is_left_alone(text):
    assert parse_date(text, True) is parse_date(text, False) is None


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1903-02-21", "", "NA", None, dt.date(1903, 1, 1)], "date dmy"),
        (["03/02/1903", "21/02/1903"], "date dmy"),
        (["03/02/1903", "02/21/1903 14:30"], "timestamp_ntz mdy"),
        (["03/02/1903", "1903-02-21"], "string"),
        (["21/02/1903", "02/21/1903"], "string"),
        (["2026-01-05T10:00Z", "2026-01-05T10:00+01:00"], "timestamp dmy"),
        (["2026-01-05T10:00Z", "2026-01-05T10:00"], "string"),
        (["1903-02-21", "c. 1903"], "string"),
        (["1903-02-21", 1903], "string"),
        (["NA", ""], "string"),
        ([1903, None, float("nan"), decimal.Decimal(7)], "bigint"),
        ([1.5, 2, float("nan")], "double"),
    ],
)
def test_a_column_takes_the_type_that_holds_all_its_values(values, expected):
    kinds = [kind for value in values for kind in value_kinds(encode_metadata({"x": value}))]
    assert column_types(kinds) == {"x": expected}
