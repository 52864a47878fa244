"""Run a DuckDB query over the tables of a run."""

from argparse import ArgumentParser, Namespace
from itertools import chain

from toposcope.commands import answers
from toposcope.core.errors import InputError

_ROWS_AT_ONCE = 500


def add_arguments(parser: ArgumentParser) -> None:
    answers.add_query_arguments(parser)
    parser.add_argument("query", metavar="QUERY", help='such as "SELECT * FROM places LIMIT 5"')


def execute(arguments: Namespace) -> None:
    from toposcope.query.database import Database, names_of, users_query

    if not arguments.query.strip():
        raise InputError('the query is empty; "SHOW TABLES" lists the tables')
    db = Database(arguments.directory)
    with users_query(db):
        result = db.query(arguments.query)
        if names := names_of(result):
            rows = chain.from_iterable(iter(lambda: result.fetchmany(_ROWS_AT_ONCE), []))
            answers.print_columns(names, rows, arguments.format)
