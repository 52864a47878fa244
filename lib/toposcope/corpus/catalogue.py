"""The table given with `--metadata`, joined to the documents by id or by file name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from toposcope.core.errors import InputError
from toposcope.corpus.documents import Document
from toposcope.corpus.formats import holds_one_document
from toposcope.corpus.names import normal_name, short_names
from toposcope.corpus.rows import HEADINGS, label
from toposcope.corpus.source import Source
from toposcope.corpus.tabular import find_tables
from toposcope.files.spreadsheets.records import cell_text
from toposcope.files.spreadsheets.sheets import heading_key

_KEYS = "docid documentid file filename path filepath datei dateiname arquivo ficheiro".split()
_KEYS += ["id", "identifier", "document", "name"]


@dataclass(frozen=True)
class Catalogue:
    """Each row under its key, which is a `doc_id` or the end of a path, with or without suffix."""

    rows: Mapping[str, Mapping[str, Any]]
    # The `doc_id` of each document that is stored under another id, by its file and the id read.
    stored_ids: Mapping[tuple[str, str], str] = field(default_factory=dict)

    def key_of(self, name: str) -> str | None:
        """The most exact key that stands for a document or a file."""
        return next((key for key in short_names(name) if key in self.rows), None)

    def describe(self, document: Document, file_name: str) -> Document:
        """The document with its own row's values, or else its file's. They win over its own."""
        is_path = document.doc_id.startswith(file_name)
        stored = self.stored_ids.get((file_name, document.doc_id), document.doc_id)
        key = next((name for name in (stored, document.doc_id) if name in self.rows), None)
        names = [document.doc_id, file_name, stored] if is_path else [file_name]
        key = key or next(filter(None, map(self.key_of, names)), None)
        if not key:
            return document
        ours, metadata = {"title": document.title, "lang": document.lang}, dict(document.metadata)
        spelt = {name.lower(): name for name in metadata}
        for name, value in self.rows[key].items():
            role = next((role for role in ours if heading_key(name) in HEADINGS[role]), None)
            if role:
                ours[role] = label(value) or ours[role]
            if name.lower() != role:
                own = metadata.pop(spelt.get(name.lower(), name), None)
                metadata[name] = own if value is None else value
        return replace(document, title=ours["title"], lang=ours["lang"], metadata=metadata)


def read_catalogue(
    source: Source, file_names: Sequence[str], stored_ids: Sequence[str] = ()
) -> Catalogue:
    """Read the table, and check that it fits the corpus's files."""
    try:
        catalogue = Catalogue(_rows(source, [*file_names, *stored_ids]))
        _check_fit(catalogue, file_names, stored_ids)
    except InputError as error:
        raise InputError(f"the metadata table {source.name}: {error}") from None
    return catalogue


def _rows(source: Source, file_names: Sequence[str]) -> dict[str, dict[str, Any]]:
    named = source.settings.id_column
    known = [heading_key(named)] * bool(heading_key(named)) + _KEYS
    names = {key for name in file_names for key in short_names(name)}
    rows: dict[str, dict[str, Any]] = {}
    for table in find_tables(source, known):
        # The key is the column that names most files, or else the one that is called like an id.
        merits = {
            heading: (
                len(names.intersection(map(normal_name, table.sample(heading)))),
                -known.index(key) if (key := heading_key(heading)) in known else -len(known),
            )
            for heading in table.headings
        }
        column = max(merits, key=lambda heading: merits[heading])
        if table.sheet.hidden or merits[column] == (0, -len(known)):
            continue
        for record, row in table.rows([column]):
            key = normal_name(cell_text(row.pop(column, None)))
            if record.problem or not key or rows.setdefault(key, row) != row:
                problem = f"{key} has another row above" if key else f"its {column} is empty"
                raise InputError(f"{table.sheet.where(record)}: {record.problem or problem}")
    if not rows:
        raise InputError(
            "it has no rows under a column of ids or file names, such as doc_id or file"
        )
    return rows


def _check_fit(catalogue: Catalogue, file_names: Sequence[str], stored_ids: Sequence[str]) -> None:
    owners: dict[str, str] = {}
    for name in file_names:
        if (key := catalogue.key_of(name)) and owners.setdefault(key, name) != name:
            raise InputError(f"{key} could be {owners[key]} or {name}; give more of its path")
    is_used = owners or any(map(catalogue.key_of, stored_ids))
    if not is_used and file_names and all(map(holds_one_document, file_names)):
        example = next(iter(catalogue.rows))
        raise InputError(f"it names no file of the corpus: it has {example}, not {file_names[0]}")
