"""What answers are grouped by: a column, or the period in which a date lies."""

from collections.abc import Sequence
from dataclasses import dataclass

from toposcope.core.errors import InputError
from toposcope.query.database import Database, identifier, literal

PERIODS = {
    "day": "strftime({}, '%Y-%m-%d')",
    "week": "strftime({}, '%G-W%V')",
    "month": "strftime({}, '%Y-%m')",
    "year": "year({})",
    "decade": "year({}) // 10 * 10",
}

_SPELT = ["%d %B %Y", "%d %b %Y", "%B %d, %Y", "%b %d, %Y", "%B %d %Y", "%b %d %Y", "%Y%m%d"]
_MONTHS = ["%Y-%m", "%B %Y", "%b %Y"]
_NUMBERS = r"^(\d\d?)([./-])(\d\d?)[./-](\d{4})\b"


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
    numbers = f"regexp_extract({text}, {literal(_NUMBERS)}, ['a', 'sign', 'b', 'year'])"
    ((found, day_first, month_first),) = db.query(
        f"""SELECT count(*), bool_or(n.a::INT > 12 OR n.sign = '.'), bool_or(n.b::INT > 12)
        FROM (SELECT {numbers} AS n FROM {table}) WHERE n.a != ''"""
    ).fetchall()
    if found and day_first == month_first:
        raise InputError(
            f"the dates in {column} could have the day or the month first; write them as 1851-03-02"
        )
    order = r"\4-\3-\1" if day_first else r"\4-\1-\3"
    ordered = f"regexp_replace({text}, {literal(_NUMBERS + '.*')}, {literal(order)})"
    spellings = ", ".join(map(literal, _SPELT + _MONTHS * (period == "month")))
    is_whole = rf"regexp_matches({ordered}, '^\d{{4}}\D\d\d?\D\d')"
    exact = f"if({is_whole}, try_cast({ordered} AS DATE), NULL)"
    spelt = (
        rf"if(regexp_full_match({text}, '\d{{1,7}}'), NULL, try_strptime({text}, [{spellings}]))"
    )
    return f"coalesce({exact}, {spelt}::DATE)"
