"""Dates and times as people write them in a column."""

import re
from collections import Counter
from contextlib import suppress
from datetime import date, datetime
from functools import cache, lru_cache
from typing import Any

from toposcope import languages

_LONGEST = 60
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)")
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?")
_NUMERIC = re.compile(r"\d\d?([-/.]) ?\d\d?\1 ?\d{4}\b")
_YEAR_FIRST = re.compile(r"\d{4}([-/.])\d\d?\1\d\d?\b")
_TIME = re.compile(r"\d:\d\d")
_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-])")  # dateutil reads GMT+1 as west of Greenwich.
# Those that e-mail and RSS dates may use. Other abbreviations have several meanings.
_ZONE_HOURS = {
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
}
_ZONE_HOURS |= {"UT": 0, "CET": 1, "CEST": 2}


@lru_cache(4096)
def parse_date(text: str, day_first: bool) -> date | None:
    """A whole date with a year of four digits, as a `datetime` if it has a time, or else None.

    `day_first` decides `03/02/1903`. With dots, the day is always first.

    >>> [str(parse_date(text, True)) for text in ("03/02/1903", "3. März 1903", "March 1903")]
    ['1903-02-03', '1903-03-03', 'None']
    """
    text = text.strip()
    if len(text) > _LONGEST or not _YEAR.search(text):
        return None
    with suppress(ValueError):
        if _ISO.fullmatch(text):
            return (datetime if _TIME.search(text) else date).fromisoformat(text)
    numeric = _NUMERIC.match(text)
    if not (numeric or _YEAR_FIRST.match(text) or _month_name().search(text)):
        return None
    with suppress(ValueError, OverflowError):
        # What the text leaves out is taken from the default, so two defaults then differ.
        is_day_first = bool(numeric and (day_first or numeric[1] == "."))
        one, other = (_parse(text, is_day_first, datetime(n, n, n)) for n in (1, 12))
        leading = one.day if is_day_first else one.month
        if one == other and (not numeric or leading == int(text[: numeric.start(1)])):
            return one if _TIME.search(text) else _only_date(one)
    return None


def _only_date(moment: datetime) -> date | None:
    """None where a stray number was taken for a time."""
    return moment.date() if moment == datetime(moment.year, moment.month, moment.day) else None


def _parse(text: str, day_first: bool, default: datetime) -> datetime:
    text = _BEFORE_OFFSET.sub("", text)
    return _parser().parse(text, default=default, dayfirst=day_first, tzinfos=_offset)


def _offset(name: str | None, seconds: int | None) -> int | None:
    if seconds is None and name and name not in _ZONE_HOURS:
        raise ValueError(name)
    return 3600 * _ZONE_HOURS[name] if seconds is None and name else seconds


@cache
def _months() -> list[tuple[str, ...]]:
    """Each month's names, and those of their first three or four letters that are its own."""
    lists = (names.split() for names in languages.by_language("months").values())
    months = [
        {n[:end] for n in names for end in (3, 4, None)} for names in zip(*lists, strict=True)
    ]
    uses = Counter(name for names in months for name in names)
    return [tuple(name for name in sorted(names) if uses[name] == 1) for names in months]


@cache
def _month_name() -> re.Pattern[str]:
    names = "|".join(name for month in _months() for name in month)
    return re.compile(rf"(?<![^\W\d])(?:{names})(?![^\W\d])", re.IGNORECASE)


@cache
def _parser() -> Any:
    from dateutil import parser

    class Words(parser.parserinfo):  # type: ignore[misc]
        MONTHS = _months()
        JUMP = [*parser.parserinfo.JUMP, *languages.words("date_fillers")]  # noqa: RUF012

    return parser.parser(Words())
