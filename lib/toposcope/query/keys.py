"""What answers are grouped by: a column, or the period in which a date lies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from toposcope.core.errors import InputError
from toposcope.query.database import Database, identifier, literal

PERIODS = {
    "day": "strftime({}, '%Y-%m-%d')",
    "week": "strftime({}, '%G-W%V')",
    "month": "strftime({}, '%Y-%m')",
    "year": "year({})",
    "decade": "year({}) // 10 * 10",
}


@dataclass(frozen=True)
class Key:
    """`sql` is an expression on `table`, and `label` heads the key's column in an answer."""

    label: str
    table: str
    column: str
    period: str
    sql: str


def find_keys(db: Database, by: str | Sequence[str]) -> list[Key]:
    """The keys that were asked for, once each. Of two columns of one name, the mention's wins."""
    keys = [_key(db, typed.strip()) for typed in ([by] if isinstance(by, str) else by)]
    return list({key.label: key for key in keys}.values())


def _key(db: Database, typed: str) -> Key:
    columns = {
        name.lower(): (table, column)
        for table in ("documents", "mentions")
        for column in db.columns(table)
        for name in (column, f"{table}.{column}")
    }
    columns["doc_id"] = "documents", "doc_id"
    name, period = typed, ""
    if typed.lower() not in columns and ":" in typed:
        name, _, period = (part.strip() for part in typed.rpartition(":"))
        if (period := period.lower()) not in PERIODS:
            raise InputError(f"{period!r} is no period; there are: {', '.join(PERIODS)}")
    if name.lower() not in columns:
        known = ", ".join(dict.fromkeys([*db.columns("mentions"), *db.columns("documents")]))
        raise InputError(f"there is no column {name!r} to group by; there are: {known}")
    table, column = columns[name.lower()]
    label = name.lower() if name.lower() == f"{table}.{column}".lower() else column
    if period:
        return Key(f"{label}:{period}", table, column, period, _period(db, table, column, period))
    is_zoned = db.columns(table)[column] == "TIMESTAMP WITH TIME ZONE"
    sql = f"timezone('UTC', {identifier(column)})" if is_zoned else identifier(column)
    return Key(label, table, column, "", sql)


def _period(db: Database, table: str, column: str, period: str) -> str:
    kind, value = db.columns(table)[column], identifier(column)
    if kind == "TIMESTAMP WITH TIME ZONE":
        return PERIODS[period].format(f"timezone('UTC', {value})")
    if kind.startswith(("DATE", "TIMESTAMP")):
        return PERIODS[period].format(value)
    sql = PERIODS[period].format(_date_in_text(db, table, column, period))
    ((dated, example),) = db.query(f"SELECT count({sql}), min({value}) FROM {table}").fetchall()
    if not dated and example is not None:
        raise InputError(
            f"the column {column} gives no {period}: it has values such as {example!r}"
        )
    return sql


def _date_in_text(db: Database, table: str, column: str, period: str) -> str:
    """SQL for a date that stayed text, as "1851-03" and "c. 1851" do, as far as a period needs."""
    text = f"trim({identifier(column)}::VARCHAR)"
    if period in ("year", "decade"):
        year = rf"regexp_extract({text}, '(?:^|\D)(\d{{4}})(?:\D|$|\d{{4}}$)', 1)"
        return f"make_date(try_cast({year} AS INT), 1, 1)"
    is_iso = rf"regexp_matches({text}, '^\d{{4}}-\d\d-\d\d')"
    (others,) = db.arrays(f"SELECT DISTINCT {text} FROM {table} WHERE NOT {is_iso}")
    dates = _parse_dates(others.tolist(), column, period == "month")
    lookup = identifier(f"{table}.{column}:{period}")
    pairs = ", ".join(literal([typed, str(day)[:10]]) for typed, day in dates.items())
    db.query(f"CREATE OR REPLACE TEMP TABLE {lookup} AS VALUES {pairs or "('', '')"}")
    spelt = f"(SELECT _day FROM {lookup} AS _dates(_typed, _day) WHERE _typed = {text})"
    return f"try_cast(if({is_iso}, {text}[:10], {spelt}) AS DATE)"


def _parse_dates(texts: list[str], column: str, takes_months: bool) -> dict[str, date]:
    """The dates among some texts, with the day or the month first, as more of them allow."""
    from toposcope.corpus.dates import parse_date

    def parsed(text: str, day_first: bool) -> date | None:
        text = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
        whole = f"{text}-01" if re.fullmatch(r"\d{4}-\d\d?", text) else f"1 {text}"
        return parse_date(text, day_first) or (parse_date(whole, True) if takes_months else None)

    one, other = ({t: day for t in texts if (day := parsed(t, first))} for first in (True, False))
    if one != other and len(one) == len(other):
        raise InputError(
            f"the dates in {column} could have the day or the month first; write them as 1851-03-02"
        )
    return max(one, other, key=len)
