"""What goes into the atlas's data, and what stays out."""

import dataclasses
import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from toposcope.export import sample
from toposcope.export.atlas import quotations
from toposcope.export.atlas.chunks import atlas_chunks
from toposcope.export.atlas.metadata import describe_documents
from toposcope.query.filters import Filters
from toposcope.query.narrowing import narrowed
from toposcope.query.selection import select

RELEASED = {
    "mentions": "doc_id start_char end_char text resolved_to place_id name kind country lat lon "
    "cell confidence demonym listed page",
    "passages": "doc_id start_char end_char place_id place lat lon cell",
    "places": "place_id name kind country lat lon cell mentions documents",
}


def rewritten(run, folder, change):
    """A run whose tables are `change(name, table)`: a list of parts, which may be empty."""
    kept = []
    for name in run.tables:
        for number, part in enumerate(change(name, run.arrow(name))):
            (folder / name).mkdir(exist_ok=True)
            pq.write_table(part, folder / name / f"{number}.parquet")
            kept.append(name)
    manifest = run.manifest | {"tables": list(dict.fromkeys(kept))}
    shutil.copy(Path(run.folder, manifest["corrections"]), folder)
    return dataclasses.replace(run, folder=str(folder), manifest=manifest)


def mentions_of(chunks):
    places = chunks["index"]["places"]
    return dict(zip(places["name"], places["mentions"].tolist(), strict=True))


@pytest.mark.parametrize(("extent", "held"), [("excerpts", 1), ("passages", 2), ("whole", 3)])
def test_no_chunk_holds_more_text_than_was_asked_for(library, extent, held):
    everything = repr(dict(atlas_chunks(library, extent=extent)))
    samples = ["hired a camel", "It was hot", "secret"]
    assert [words for words in samples if words in everything] == samples[:held]


def test_over_the_limit_every_place_keeps_a_passage(library, monkeypatch):
    monkeypatch.setattr(quotations, "MAX_CHARS", 1)
    chunks = dict(atlas_chunks(library))
    assert set(chunks["mentions-0"]["place"]) == set(range(len(chunks["index"]["places"]["name"])))
    assert not chunks["index"]["text"]["complete"]


@pytest.mark.parametrize("documents", [1, 4])
def test_a_released_run_has_an_atlas_whose_counts_leave_demonyms_out(
    library, tmp_path, monkeypatch, documents
):
    def released(name, table):
        if name == "places":
            counts = np.add(table["mentions"], table["demonyms"])
            table = table.drop_columns("mentions").append_column("mentions", [counts])
        return (
            []
            if name == "stops"
            else [table.select(RELEASED.get(name, "").split() or table.column_names)]
        )

    monkeypatch.setattr(sample, "MAX_DOCUMENTS", documents)
    for run in (library, rewritten(library, tmp_path, released)):
        counts = mentions_of(dict(atlas_chunks(run)))
        assert [counts[name] for name in ("Egypt", "Cairo", "Rome")] == [0, 3, 4]


def test_the_atlas_is_the_same_however_the_rows_lie_in_files(library, tmp_path):
    def scattered(name, rows):
        rows = rows if name == "words" else rows[::-1]  # Equally good suggestions keep their order.
        return rows[:1], rows[:0], rows[1:]

    moved = rewritten(library, tmp_path, scattered)
    np.testing.assert_equal(dict(atlas_chunks(moved)), dict(atlas_chunks(library)))


@pytest.mark.parametrize(
    ("name", "values", "kind", "read"),
    [
        ("year", [1877.0, None], "year", [1877, None]),
        ("Published", ["1877", "1846"], "year", [1877, 1846]),
        ("written", ["1877-03-09 10:00", "1846"], "date", ["1877-03-09", "1846"]),
        ("shelf", ["1877", "1846"], "text", ["1877", "1846"]),
        ("date", ["1877", "Easter"], "text", ["1877", "Easter"]),
        ("pages", [1877, 12], "number", [1877, 12]),
    ],
)
def test_columns_of_dates_are_recognised(library, tmp_path, name, values, kind, read):
    def with_column(table, rows):
        return (
            [rows[:2].select(["doc_id", "title", "lang"]).append_column(name, [values])]
            if table == "documents"
            else []
        )

    run = rewritten(library, tmp_path, with_column)
    (field,) = describe_documents(run, pa.array(["nile.txt", "italy.txt"]))["fields"]
    assert (field["type"], field["values"]) == (kind, read)


def test_an_export_s_filters_leave_a_passage_its_place_in_the_book(library):
    with select(library, Filters(where="name = 'Luxor'")) as chosen, narrowed(chosen) as run:
        chunks = dict(atlas_chunks(run))
    assert chunks["index"]["places"]["name"] == ["Luxor"]
    assert chunks["text-0"]["passages"]["number"].tolist() == [4]
    assert chunks["documents"]["rows"]["passages"].tolist() == [5]
