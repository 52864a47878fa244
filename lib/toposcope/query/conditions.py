"""A user's SQL condition, taken apart with DuckDB's own parser."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from toposcope.core.errors import InputError
from toposcope.query.database import Database

_OPENING = "SELECT 1 WHERE "


@dataclass(frozen=True)
class Condition:
    """One of the conditions that are joined by AND, and the names in it, in lower case."""

    sql: str
    names: frozenset[str]


def split_conditions(db: Database, where: str) -> list[Condition]:
    """The parts of a condition. Each is printed from its parse, and so is one whole expression."""
    if not where.strip():
        return []
    tree = _parse(db, _OPENING + where)
    if tree["error"]:
        raise InputError(f"cannot read the condition {where!r}: {tree['error_message']}")
    node = tree["statements"][0]["node"]
    clauses = ("modifiers", "group_expressions", "having", "qualify")
    if len(tree["statements"]) > 1 or "where_clause" not in node or any(map(node.get, clauses)):
        raise InputError(f"{where!r} is more than a condition; `toposcope sql` takes whole queries")
    conditions = []
    for part in list(_conjuncts(node["where_clause"])):
        node["where_clause"] = part
        (row,) = db.rows("SELECT json_deserialize_sql($tree::JSON) AS sql", tree=json.dumps(tree))
        sql = row["sql"].removeprefix(_OPENING)
        conditions.append(Condition(f"({sql})", frozenset(_names(part))))
    return conditions


def _parse(db: Database, query: str) -> Any:
    return json.loads(db.rows("SELECT json_serialize_sql($query) AS tree", query=query)[0]["tree"])


def _conjuncts(node: Any) -> Iterator[Any]:
    if node["type"] == "CONJUNCTION_AND":
        for child in node["children"]:
            yield from _conjuncts(child)
    else:
        yield node


def _names(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        yield from (name.lower() for name in node.get("column_names", ()))
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from _names(child)
