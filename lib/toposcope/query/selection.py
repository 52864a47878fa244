"""What the filters keep of a run, as views that every question reads.

`kept_documents` has the ids that pass the conditions on documents alone, whether or not they have
a mention. `kept_mentions` passes every filter. `kept_passages` are those of the kept documents that
are set in the area, and that hold a kept mention if there is a condition on mentions.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from toposcope.query.areas import near_condition, within_condition
from toposcope.query.conditions import Condition, split_conditions
from toposcope.query.database import Database, Source, identifier, users_query
from toposcope.query.filters import Filters
from toposcope.query.keys import Key

_GUESS_KM = 161  # The radius of a guess in a run that states none.
_PASSAGE = "SELECT doc_id, passage FROM kept_mentions"


@dataclass(frozen=True)
class Selection:
    """`area` is the condition of `near` and `within`, or "true"."""

    db: Database
    area: str
    has_mention_conditions: bool

    def grouped(self, keys: Sequence[Key], rows: str = "kept_mentions") -> str:
        """A query for some rows that have a `doc_id`, with the keys as columns k0, k1 and so on."""
        own = "".join(f", {k.sql} AS k{at}" for at, k in enumerate(keys) if k.table == "mentions")
        return f"FROM (SELECT *{own} FROM {rows}) JOIN ({self.documents(keys)}) USING (doc_id)"

    def documents(self, keys: Sequence[Key]) -> str:
        """A query for the kept documents' ids, with those of the keys that are theirs."""
        own = "".join(f", {k.sql} AS k{at}" for at, k in enumerate(keys) if k.table == "documents")
        return f"SELECT doc_id{own} FROM documents SEMI JOIN kept_documents USING (doc_id)"


def key_columns(keys: Sequence[Key]) -> str:
    """The keys' columns in `Selection.grouped`, each with a comma after it."""
    return "".join(f"k{at}, " for at in range(len(keys)))


@contextmanager
def select(run: Source | Database, filters: Filters) -> Iterator[Selection]:
    """Make the views. Within the block, what DuckDB holds against the user's SQL is bad input."""
    db = run if isinstance(run, Database) else Database(run)
    with users_query(db, open_all=False):
        conditions = split_conditions(db, filters.where or "")
        on_documents = [part for part in conditions if _is_on_documents(db, part)]
        on_mentions = [part for part in conditions if part not in on_documents]
        _complete_views(db, filters.near is not None or filters.within is not None)
        area = _area(db, filters)
        db.query(
            "CREATE TEMP TABLE kept_documents AS SELECT doc_id "
            f"FROM ({_documents(db, on_documents)}) WHERE {_all(on_documents)}"
        )
        _keep_mentions(db, on_mentions, [area, *_defaults(filters, on_mentions)])
        held = f"(doc_id, passage) IN ({_PASSAGE})" if on_mentions else "true"
        db.query(
            f"""CREATE TEMP VIEW kept_passages AS FROM all_passages
            SEMI JOIN kept_documents USING (doc_id) WHERE {area} AND {held}"""
        )
        yield Selection(db, area, bool(on_mentions))


def _all(conditions: Sequence[Condition]) -> str:
    return " AND ".join(part.sql for part in conditions) or "true"


def _documents(db: Database, conditions: Sequence[Condition]) -> str:
    """The documents' columns that are named. One that mentions have too needs a prefix."""
    names = {name for part in conditions for name in part.names}
    shared = {column.lower() for column in db.columns("mentions")}
    named = [column for column in db.columns("documents") if column.lower() in names]
    columns = ["doc_id", *(identifier(column) for column in named if column.lower() not in shared)]
    if "documents" in names and named:
        columns.append(f"struct_pack({', '.join(map(identifier, named))}) AS documents")
    return f"SELECT {', '.join(columns)} FROM documents"


def _is_on_documents(db: Database, condition: Condition) -> bool:
    import duckdb

    try:
        db.query(f"DESCRIBE FROM ({_documents(db, [condition])}) WHERE {condition.sql}")
    except duckdb.BinderException:
        return False
    return True


def _defaults(filters: Filters, conditions: Sequence[Condition]) -> Iterator[str]:
    """What is left out unless it is asked for, by an option or by a condition on its column."""
    names = {name for part in conditions for name in part.names}
    for is_asked, column, sql in (
        (filters.demonyms, "demonym", "NOT demonym"),
        (filters.listed, "listed", "NOT listed"),
        (filters.guesses, "resolved_to", "resolved_to = 'place'"),
    ):
        if not is_asked and column not in names:
            yield sql


def _keep_mentions(db: Database, conditions: Sequence[Condition], ours: Sequence[str]) -> None:
    columns = ", ".join(map(identifier, db.columns("all_mentions")))
    db.query(
        f"""CREATE TEMP VIEW kept_mentions AS SELECT {columns} FROM (
            FROM (FROM all_mentions WHERE {" AND ".join(ours)})
            JOIN (FROM ({_documents(db, conditions)}) SEMI JOIN kept_documents USING (doc_id))
            USING (doc_id)
        ) AS mentions WHERE {_all(conditions)}"""
    )


def _area(db: Database, filters: Filters) -> str:
    conditions = []
    if filters.near is not None and filters.km is not None:
        conditions.append(near_condition(db, filters.near, filters.km))
    if filters.within is not None:
        spots = (
            f"SELECT lat, lon, radius_km, place_id, kind FROM {table}"
            for table in ("all_mentions", "all_passages")
        )
        conditions.append(within_condition(db, filters.within, " UNION ALL ".join(spots)))
    return " AND ".join(conditions) or "true"


def _complete_views(db: Database, needs_radii: bool) -> None:
    """`all_mentions`, `all_places` and `all_passages`, with the columns that older runs lack."""
    tables = {
        name: f"SELECT {', '.join(map(identifier, db.columns(name)))} FROM {name}"
        for name in ("mentions", "places", "passages")
    }
    if "passage" not in db.columns("passages"):
        number = "row_number() OVER (PARTITION BY doc_id ORDER BY start_char)::INT"
        tables["passages"] = f"SELECT *, {number} AS passage FROM ({tables['passages']})"
    if "passage" not in db.columns("mentions"):
        tables["mentions"] = f"""SELECT m.*, p.passage FROM ({tables["mentions"]}) AS m
            ASOF LEFT JOIN ({tables["passages"]}) AS p USING (doc_id, start_char)"""
    for name in ("mentions", "places"):
        if needs_radii and "radius_km" not in db.columns(name):
            _register_radii(db)
            radius = f"if(place_id IS NULL, {_GUESS_KM}, coalesce(radius, 0)) AS radius_km"
            tables[name] = f"""SELECT * EXCLUDE (radius), {radius}
                FROM ({tables[name]}) LEFT JOIN radii USING (place_id)"""
    if needs_radii:
        tables["passages"] = f"""SELECT p.*, a.kind, coalesce(a.radius_km, 0) AS radius_km
            FROM ({tables["passages"]}) AS p LEFT JOIN all_places AS a USING (place_id)"""
    for name, query in tables.items():
        db.query(f"CREATE TEMP VIEW all_{name} AS {query}")


def _register_radii(db: Database) -> None:
    from toposcope.gazetteer.embedded import entries

    radii = entries().select(["place_id", "radius_km"])
    db.register("radii", radii.rename_columns(["place_id", "radius"]))
