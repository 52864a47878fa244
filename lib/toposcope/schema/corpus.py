"""The tables about what was read."""

from toposcope.schema.table import INT, LONG, REAL, TEXT, Table

DOCUMENTS = Table(
    "documents",
    "One row for each document. Your own metadata columns follow these.",
    (
        ("doc_id", TEXT, "The document's id."),
        ("title", TEXT, "Its title, if it has one."),
        ("text", TEXT, "The text that all offsets refer to."),
        ("lang", TEXT, "The language that it was tagged in."),
        ("lat", REAL, "The latitude of the most central of its own places."),
        ("lon", REAL, "The longitude of that place."),
        ("cell", INT, "The cell of that place."),
        ("place_id", LONG, "The id of that place."),
    ),
)
REJECTS = Table(
    "rejects",
    "One row for each file or row that could not be read.",
    (
        ("source", TEXT, "The file, with `#` and the number of the row if only a row failed."),
        ("reason", TEXT, "What is wrong with it."),
    ),
)
CHANGES = Table(
    "changes",
    "One row for each document that differs from the run before, whose id is the manifest's "
    "`previous_run_id`.",
    (
        ("doc_id", TEXT, "The document."),
        (
            "change",
            TEXT,
            "The first that applies of `added`, `changed` (its text, title or metadata), "
            "`removed`, `renamed` (its file has another path, and it keeps its id) and `moved` "
            "(only its answers: a mention has come, gone, or has another place or point).",
        ),
    ),
)
TABLES = (DOCUMENTS, REJECTS, CHANGES)
